/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_CURSOR_H
#define __PERF_RESOLVE_CURSOR_H

#include <linux/types.h>
#include <stdbool.h>

struct branch_flags;
struct callchain_cursor;
struct frame;
struct map_symbol;

/* The branch of a --branch-history chain that an address is one end of. */
struct cursor_branch {
	struct branch_flags *flags;
	int nr_loop_iter;
	u64 iter_cycles;
	u64 from;
	bool is_branch;
};

/**
 * callchain_cursor__append_frame - Append the function at @ip, and the calls inlined there.
 * @frame: The frame of @ip in @ms->map, or NULL to look it up.
 * @branch: May be NULL.
 */
int callchain_cursor__append_frame(struct callchain_cursor *cursor, u64 ip, struct map_symbol *ms,
				   struct frame *frame, const struct cursor_branch *branch);

#endif /* __PERF_RESOLVE_CURSOR_H */
