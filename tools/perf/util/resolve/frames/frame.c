// SPDX-License-Identifier: GPL-2.0
#include "frame.h"

#include <linux/hash.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "util/callchain.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"

#define FIRST_TABLE_BITS 2

struct slot {
	u64 file_offset;
	struct frame *frame;
};

/* A hash table with linear probing, at most half full. */
struct frames {
	size_t nr;
	unsigned int bits;
	struct slot slots[];
};

static struct slot *frames__slot(struct frames *frames, u64 file_offset)
{
	size_t mask = (1UL << frames->bits) - 1, i = hash_64(file_offset, frames->bits);

	while (frames->slots[i].frame && frames->slots[i].file_offset != file_offset)
		i = (i + 1) & mask;
	return &frames->slots[i];
}

static struct frames *frames__grow(struct frames *old)
{
	unsigned int bits = old ? old->bits + 1 : FIRST_TABLE_BITS;
	struct frames *frames = zalloc(sizeof(*frames) + (sizeof(struct slot) << bits));

	if (!frames)
		return NULL;
	frames->bits = bits;
	for (size_t i = 0; old && i < 1UL << old->bits; i++) {
		if (old->slots[i].frame) {
			*frames__slot(frames, old->slots[i].file_offset) = old->slots[i];
			frames->nr++;
		}
	}
	free(old);
	return frames;
}

static struct frame *add_frame(struct dso_resolved *resolved, u64 file_offset)
{
	struct frames *frames = resolved->frames;
	struct frame *frame;

	if (!frames || 2 * frames->nr >= 1UL << frames->bits) {
		frames = frames__grow(frames);
		if (!frames)
			return NULL;
		resolved->frames = frames;
	}

	frame = zalloc(sizeof(*frame));
	if (frame) {
		frame->file_offset = file_offset;
		*frames__slot(frames, file_offset) = (struct slot){ file_offset, frame };
		frames->nr++;
	}
	return frame;
}

struct frame *map__frame(struct map *map, u64 file_offset)
{
	struct dso_resolved *resolved = dso__resolved(map__dso(map));
	struct frame *frame =
		resolved->frames ? frames__slot(resolved->frames, file_offset)->frame : NULL;

	if (frame__is_current(frame, map__dso(map)))
		return frame;

	frame = frame ?: add_frame(resolved, file_offset);
	if (frame) {
		frame->sym = map__find_symbol(map, file_offset);
		frame->symbols_generation = resolved->symbols_generation;
	}
	return frame;
}

struct inline_node *frame__inlines(struct frame *frame, struct map *map)
{
	if (frame->inlines_known || !frame->sym)
		return frame->inlines;

	frame->inlines_known = true;
	frame->inlines = dso__parse_addr_inlines(map__dso(map),
						 map__rip_2objdump(map, frame->file_offset),
						 frame->sym);
	return frame->inlines;
}

const char *frame__key_srcline(struct frame *frame, struct map *map)
{
	if (callchain_param.key == CCKEY_FUNCTION)
		return NULL;

	if (!frame->key_srcline)
		frame->key_srcline = get_srcline(map__dso(map),
						 map__rip_2objdump(map, frame->file_offset),
						 frame->sym, /*show_sym=*/false,
						 /*show_addr=*/callchain_param.key == CCKEY_ADDRESS,
						 frame->file_offset);
	return frame->key_srcline;
}

const char *frame__srcline(struct frame *frame, struct map *map)
{
	if (!frame->srcline)
		frame->srcline = map__srcline(map, frame->file_offset, /*sym=*/NULL);
	return frame->srcline;
}

static void frame__delete(struct frame *frame)
{
	if (!frame)
		return;
	inline_node__delete(frame->inlines);
	zfree_srcline(&frame->key_srcline);
	zfree_srcline(&frame->srcline);
	free(frame);
}

void dso__free_frames(struct dso *dso)
{
	struct frames *frames = dso__resolved(dso)->frames;

	for (size_t i = 0; frames && i < 1UL << frames->bits; i++)
		frame__delete(frames->slots[i].frame);
	zfree(&dso__resolved(dso)->frames);
}
