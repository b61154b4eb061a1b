// SPDX-License-Identifier: GPL-2.0
#include "cursor.h"

#include "frame.h"
#include "util/callchain.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"

static int append(struct callchain_cursor *cursor, u64 ip, struct map_symbol *ms,
		  const struct cursor_branch *branch, const char *srcline)
{
	if (!branch)
		return callchain_cursor_append(cursor, ip, ms, false, NULL, 0, 0, 0, srcline);
	return callchain_cursor_append(cursor, ip, ms, branch->is_branch, branch->flags,
				       branch->nr_loop_iter, branch->iter_cycles, branch->from,
				       srcline);
}

int callchain_cursor__append_frame(struct callchain_cursor *cursor, u64 ip, struct map_symbol *ms,
				   struct frame *frame, const struct cursor_branch *branch)
{
	bool with_inlines = symbol_conf.inline_name && ms->sym;
	struct map_symbol inlined = *ms;
	struct inline_node *inlines;
	struct inline_list *entry;

	if (!frame && ms->map && (with_inlines || callchain_param.key != CCKEY_FUNCTION))
		frame = map__frame(ms->map, map__map_ip(ms->map, ip));
	if (!frame)
		return append(cursor, ip, ms, branch, NULL);

	inlines = with_inlines ? frame__inlines(frame, ms->map) : NULL;
	if (!inlines)
		return append(cursor, ip, ms, branch, frame__key_srcline(frame, ms->map));

	list_for_each_entry(entry, &inlines->val, list) {
		int err;

		inlined.sym = entry->symbol;
		err = append(cursor, ip, &inlined, branch, entry->srcline);
		if (err)
			return err;
		/* The branch is counted once. */
		branch = NULL;
	}
	return 0;
}
