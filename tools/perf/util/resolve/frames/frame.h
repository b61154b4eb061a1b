/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_FRAME_H
#define __PERF_RESOLVE_FRAME_H

#include <linux/types.h>
#include <stdbool.h>

#include "util/dso.h"

struct map;
struct unwind_abi;

/**
 * struct frame - All that has been worked out about one file offset of one dso.
 * @sym: Its symbol, or NULL.
 * @printed: Where printed.c keeps its text, or 0.
 *
 * The rest is private, and filled in by the functions below on first use. A
 * frame lives as long as its dso, and serves every process that maps it. Only
 * the thread that processes samples may use frames.
 */
struct frame {
	struct symbol *sym;
	u64 printed;
	u64 file_offset;
	struct inline_node *inlines;
	const struct unwind_rule *rule;
	char *key_srcline;
	char *srcline;
	u32 symbols_generation;
	bool inlines_known;
	bool rule_known;
	bool in_code_segment;
};

/* Whether @frame, which may be NULL, was found among the symbols that @dso has now. */
static inline bool frame__is_current(const struct frame *frame, struct dso *dso)
{
	return frame && frame->symbols_generation == dso__resolved(dso)->symbols_generation;
}

/* The frame at @file_offset in @map's dso. NULL if memory runs out. */
struct frame *map__frame(struct map *map, u64 file_offset);

/* The function and the calls inlined there, in callchain_param.order. NULL if unknown. */
struct inline_node *frame__inlines(struct frame *frame, struct map *map);

/* What callchain_param.key compares frames by, or NULL if that is their function. */
const char *frame__key_srcline(struct frame *frame, struct map *map);

/* As map__srcline() without a symbol. */
const char *frame__srcline(struct frame *frame, struct map *map);

/* How to step to the caller, or NULL if that takes a guess. */
const struct unwind_rule *__frame__rule(struct frame *frame, struct map *map,
					const struct unwind_abi *abi);

static inline const struct unwind_rule *frame__rule(struct frame *frame, struct map *map,
						    const struct unwind_abi *abi)
{
	return frame->rule_known ? frame->rule : __frame__rule(frame, map, abi);
}

void dso__free_frames(struct dso *dso);

#endif /* __PERF_RESOLVE_FRAME_H */
