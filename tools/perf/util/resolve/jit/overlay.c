// SPDX-License-Identifier: GPL-2.0
#include "overlay.h"

#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>

struct span *overlay__first(const struct overlay *overlay, u64 start, u64 end)
{
	struct rb_node *node = overlay->root.rb_node;
	struct span *first = NULL;

	while (node) {
		struct span *span = rb_entry(node, struct span, node);

		if (span->end > start)
			first = span;
		node = span->end > start ? node->rb_left : node->rb_right;
	}
	return first && first->start < end ? first : NULL;
}

struct span *span__next(const struct span *span, u64 end)
{
	struct span *next = rb_entry_safe(rb_next(&span->node), struct span, node);

	return next && next->start < end ? next : NULL;
}

static bool is_before(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct span, node)->start < rb_entry(b, struct span, node)->start;
}

static int insert(struct overlay *overlay, u64 start, u64 end, u32 value)
{
	struct span *span = malloc(sizeof(*span));

	if (!span)
		return -ENOMEM;
	*span = (struct span){ .start = start, .end = end, .value = value };
	rb_add(&span->node, &overlay->root, is_before);
	return 0;
}

int overlay__cover(struct overlay *overlay, u64 start, u64 end, u32 value)
{
	struct span *span, *next;

	if (start >= end)
		return 0;

	for (span = overlay__first(overlay, start, end); span; span = next) {
		u64 old_end = span->end;

		next = span__next(span, end);
		if (span->start < start) {
			span->end = start;
			if (old_end > end && insert(overlay, end, old_end, span->value))
				return -ENOMEM;
		} else if (old_end > end) {
			span->start = end;
		} else {
			rb_erase(&span->node, &overlay->root);
			free(span);
		}
	}
	return insert(overlay, start, end, value);
}

void overlay__exit(struct overlay *overlay)
{
	struct span *span, *next;

	rbtree_postorder_for_each_entry_safe(span, next, &overlay->root, node)
		free(span);
	overlay->root = RB_ROOT;
}
