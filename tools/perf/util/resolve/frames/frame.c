// SPDX-License-Identifier: GPL-2.0
#include "frame.h"

#include "util/callchain.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"

struct frame *map__frame(struct map *map, u64 file_offset)
{
	struct dso_resolved *resolved = dso__resolved(map__dso(map));
	struct frame *frame = set__find(&resolved->frames, file_offset, NULL, NULL);

	if (frame__is_current(frame, map__dso(map)))
		return frame;

	frame = frame ?:
			set__add_copy(&resolved->frames, file_offset,
				      &(struct frame){ .file_offset = file_offset },
				      sizeof(*frame));
	if (frame) {
		frame->sym = map__find_symbol(map, file_offset);
		frame->symbols_generation = resolved->symbols_generation;
		frame->printed = 0;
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

static void frame__exit(void *item)
{
	struct frame *frame = item;

	inline_node__delete(frame->inlines);
	zfree_srcline(&frame->key_srcline);
	zfree_srcline(&frame->srcline);
}

void dso__free_frames(struct dso *dso)
{
	set__exit(&dso__resolved(dso)->frames, frame__exit);
}
