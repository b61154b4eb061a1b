/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_OVERLAY_H
#define __PERF_RESOLVE_OVERLAY_H

#include <linux/rbtree.h>
#include <linux/types.h>

/* Addresses [@start, @end), and the owner's @value for them. */
struct span {
	struct rb_node node;
	u64 start;
	u64 end;
	u32 value;
};

/* Spans that never overlap, because each new one covers what was there. Zeroed, it is empty. */
struct overlay {
	struct rb_root root;
};

int overlay__cover(struct overlay *overlay, u64 start, u64 end, u32 value);

/* The first span with an address in [@start, @end), or NULL. */
struct span *overlay__first(const struct overlay *overlay, u64 start, u64 end);

/* The span after @span, if it starts before @end. */
struct span *span__next(const struct span *span, u64 end);

#define overlay__for_each(overlay, span, from, to) \
	for (span = overlay__first(overlay, from, to); span; span = span__next(span, to))

static inline struct span *overlay__find(const struct overlay *overlay, u64 addr)
{
	return overlay__first(overlay, addr, addr + 1);
}

void overlay__exit(struct overlay *overlay);

#endif /* __PERF_RESOLVE_OVERLAY_H */
