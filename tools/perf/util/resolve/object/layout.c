// SPDX-License-Identifier: GPL-2.0
#include "layout.h"

#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

#define MIN_PAGE_SIZE 0x1000ULL
#define MAX_PAGE_SIZE 0x10000ULL

static int add_segment(struct elf_layout *layout, struct elf_segment segment)
{
	if (!segment.size)
		return 0;
	if (segment.file_offset + segment.size < segment.size ||
	    segment.vaddr + segment.size < segment.size)
		return -EINVAL;
	if (layout->nr == ELF_LAYOUT__MAX_SEGMENTS)
		return -E2BIG;
	if (realloc_array_as_needed(layout->segments, layout->allocated, layout->nr, NULL))
		return -ENOMEM;
	layout->segments[layout->nr++] = segment;
	return 0;
}

int elf_layout__add(struct elf_layout *layout, u64 file_offset, u64 vaddr, u64 file_size,
		    u64 mem_size, bool executable)
{
	struct elf_segment segment = {
		.file_offset = file_offset,
		.vaddr = vaddr,
		.size = file_size,
		.executable = executable,
	};
	int err = add_segment(layout, segment);

	if (err || mem_size <= file_size)
		return err;

	segment.file_offset += file_size;
	segment.vaddr += file_size;
	segment.size = mem_size - file_size;
	segment.zero_filled = true;
	return add_segment(layout, segment);
}

static bool shares_offsets(const struct elf_layout *layout, const struct elf_segment *segment)
{
	for (size_t i = 0; i < layout->nr; i++) {
		const struct elf_segment *other = &layout->segments[i];

		if (!other->zero_filled &&
		    other->file_offset < segment->file_offset + segment->size &&
		    segment->file_offset < other->file_offset + other->size)
			return true;
	}
	return false;
}

/*
 * The offsets of .bss normally run on from those of .data, as the mapping of
 * their common page does. BOLT and patchelf put segments after it, though, and
 * a variable must not cover their code.
 */
void elf_layout__finish(struct elf_layout *layout)
{
	u64 end = 0;

	for (size_t i = 0; i < layout->nr; i++)
		end = max(end, layout->segments[i].file_offset + layout->segments[i].size);

	for (size_t i = 0; i < layout->nr; i++) {
		struct elf_segment *segment = &layout->segments[i];

		if (segment->zero_filled && shares_offsets(layout, segment)) {
			segment->file_offset = round_up(end, MAX_PAGE_SIZE);
			end = segment->file_offset + segment->size;
		}
	}
}

void elf_layout__exit(struct elf_layout *layout)
{
	free(layout->segments);
	memset(layout, 0, sizeof(*layout));
}

const struct elf_segment *elf_layout__at_offset(const struct elf_layout *layout, u64 file_offset)
{
	const struct elf_segment *found = NULL;

	/* A linker script can load the same bytes twice. Samples fall in the copy that runs. */
	for (size_t i = 0; i < layout->nr; i++) {
		const struct elf_segment *segment = &layout->segments[i];

		if (file_offset - segment->file_offset >= segment->size)
			continue;
		if (segment->executable)
			return segment;
		found = found ?: segment;
	}
	return found;
}

const struct elf_segment *elf_layout__at_vaddr(const struct elf_layout *layout, u64 vaddr)
{
	for (size_t i = 0; i < layout->nr; i++) {
		if (vaddr - layout->segments[i].vaddr < layout->segments[i].size)
			return &layout->segments[i];
	}
	return NULL;
}

const struct elf_segment *elf_layout__section(const struct elf_layout *layout, const char *name)
{
	for (size_t i = 0; i < layout->nr; i++) {
		if (layout->segments[i].section && !strcmp(layout->segments[i].section, name))
			return &layout->segments[i];
	}
	return NULL;
}

bool elf_layout__vaddr(const struct elf_layout *layout, u64 file_offset, u64 *vaddr)
{
	const struct elf_segment *segment = elf_layout__at_offset(layout, file_offset);

	if (segment)
		*vaddr = file_offset - segment->file_offset + segment->vaddr;
	return segment;
}

bool elf_layout__file_offset(const struct elf_layout *layout, u64 vaddr, u64 *file_offset)
{
	const struct elf_segment *segment = elf_layout__at_vaddr(layout, vaddr);

	if (segment)
		*file_offset = vaddr - segment->vaddr + segment->file_offset;
	return segment;
}

bool elf_layout__anchor(struct elf_layout *layout, const struct elf_layout *debug, u64 pgoff,
			u64 map_size)
{
	struct elf_segment found = { .size = 0 };

	for (size_t i = 0; i < debug->nr; i++) {
		struct elf_segment whole = debug->segments[i];

		if (!whole.executable)
			continue;
		/* Notes keep their bytes in a debug file, which splits their segment in two. */
		if (!whole.zero_filled && i + 1 < debug->nr && debug->segments[i + 1].zero_filled &&
		    debug->segments[i + 1].vaddr == whole.vaddr + whole.size)
			whole.size += debug->segments[++i].size;

		/* A recording does not say its page size: take the smallest that fits. */
		for (u64 page = MIN_PAGE_SIZE; page <= MAX_PAGE_SIZE; page *= 2) {
			u64 in_page = whole.vaddr % page;

			if (pgoff % page || round_up(in_page + whole.size, page) != map_size)
				continue;
			if (found.size)
				return false;
			found = whole;
			found.file_offset = pgoff + in_page;
			found.zero_filled = false;
			break;
		}
	}
	return found.size && !add_segment(layout, found);
}
