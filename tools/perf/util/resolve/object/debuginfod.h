/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DEBUGINFOD_H
#define __PERF_RESOLVE_DEBUGINFOD_H

#include <stdbool.h>

struct build_id;

/**
 * debuginfod__fetch - Get a file from the servers in $DEBUGINFOD_URLS.
 * @executable: Ask for the binary, not for its debug file.
 * @name: What the progress line calls it.
 *
 * Once the servers fail to answer, they are not asked again. What earlier
 * runs downloaded is still found.
 *
 * Return: the file's path in the debuginfod cache, to be freed, or NULL.
 */
char *debuginfod__fetch(const struct build_id *bid, bool executable, const char *name);

#endif /* __PERF_RESOLVE_DEBUGINFOD_H */
