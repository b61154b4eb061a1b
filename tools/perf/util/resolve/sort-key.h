/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SORT_KEY_H
#define __PERF_RESOLVE_SORT_KEY_H

#include <stdbool.h>

struct hist_entry;

/**
 * hist_entry__cmp_source - Order two entries by source file, or by file and line.
 *
 * With --children, a sample counts once for each entry of its stack that differs
 * from the others. Addresses cannot tell that: inlined calls share one, and a
 * line or a file has many. Only the thread that adds samples may call this.
 */
int hist_entry__cmp_source(const struct hist_entry *left, const struct hist_entry *right,
			   bool with_line);

/* The name of @he's source file, from malloc(), or NULL. */
char *hist_entry__source_file(const struct hist_entry *he);

#endif /* __PERF_RESOLVE_SORT_KEY_H */
