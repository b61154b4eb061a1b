// SPDX-License-Identifier: GPL-2.0
#include "cursor.h"

#include "calls.h"

/* @branch is counted once, with the first call. */
struct appending {
	struct callchain_cursor *cursor;
	u64 ip;
	const struct cursor_branch *branch;
};

static int append(struct map_symbol *ms, const char *srcline, void *arg)
{
	static const struct cursor_branch none;
	struct appending *to = arg;
	const struct cursor_branch *branch = to->branch ?: &none;

	to->branch = NULL;
	return callchain_cursor_append(to->cursor, to->ip, ms, branch->is_branch, branch->flags,
				       branch->nr_loop_iter, branch->iter_cycles, branch->from,
				       srcline);
}

int callchain_cursor__append_frame(struct callchain_cursor *cursor, u64 ip, struct map_symbol *ms,
				   struct frame *frame, const struct cursor_branch *branch)
{
	struct appending to = { cursor, ip, branch };
	struct callchain_cursor_node **node = cursor->last;
	int err;

	if (!cursor->folded)
		return map_symbol__walk_calls(ms, ip, frame, append, &to);

	err = append(ms, NULL, &to);
	if (!err)
		(*node)->frame = frame;
	return err;
}
