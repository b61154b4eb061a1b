/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_CALLS_H
#define __PERF_RESOLVE_CALLS_H

#include "frame.h"
#include "util/callchain.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"

typedef int (*call_fn_t)(struct map_symbol *ms, const char *srcline, void *arg);

/**
 * map_symbol__walk_calls - Give @fn the function at @ip, and each call inlined there.
 * @frame: That of @ip, or NULL if the caller has not looked it up.
 *
 * They come in callchain_param.order. Return: the first result of @fn that is not 0.
 */
static __always_inline int map_symbol__walk_calls(struct map_symbol *ms, u64 ip,
						  struct frame *frame, call_fn_t fn, void *arg)
{
	bool with_inlines = symbol_conf.inline_name && ms->sym;
	struct map_symbol inlined = *ms;
	struct inline_node *inlines;
	struct inline_list *entry;

	if (!frame && ms->map && (with_inlines || callchain_param.key != CCKEY_FUNCTION))
		frame = map__frame(ms->map, map__map_ip(ms->map, ip));

	inlines = frame && with_inlines ? frame__inlines(frame, ms->map) : NULL;
	if (!inlines)
		return fn(ms, frame ? frame__key_srcline(frame, ms->map) : NULL, arg);

	list_for_each_entry(entry, &inlines->val, list) {
		int ret;

		inlined.sym = entry->symbol;
		ret = fn(&inlined, entry->srcline, arg);
		if (ret)
			return ret;
	}
	return 0;
}

#endif /* __PERF_RESOLVE_CALLS_H */
