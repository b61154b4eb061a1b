// SPDX-License-Identifier: GPL-2.0
#include "resolve/object/layout.h"

#include <errno.h>

#include "expect.h"
#include "suites.h"

#define NONE (~0ULL)
#define CODE true
#define DATA false

static u64 vaddr_of(const struct elf_layout *layout, u64 file_offset)
{
	u64 vaddr;

	return elf_layout__vaddr(layout, file_offset, &vaddr) ? vaddr : NONE;
}

static u64 offset_of(const struct elf_layout *layout, u64 vaddr)
{
	u64 file_offset;

	return elf_layout__file_offset(layout, vaddr, &file_offset) ? file_offset : NONE;
}

DEFINE_CASE(empty)
{
	struct elf_layout layout = {};

	EXPECT(elf_layout__add(&layout, 0, 0, 0, 0, CODE), 0);
	elf_layout__finish(&layout);
	EXPECT(vaddr_of(&layout, 0), NONE);
	EXPECT(offset_of(&layout, 0), NONE);
	elf_layout__exit(&layout);
}

/* lld packs segments in the file, and moves each one a page further in memory. */
DEFINE_CASE(distances)
{
	struct elf_layout layout = {};

	elf_layout__add(&layout, 0, 0, 0x5f4, 0x5f4, DATA);
	elf_layout__add(&layout, 0x600, 0x1600, 0x200, 0x200, CODE);
	elf_layout__add(&layout, 0x800, 0x2800, 0x100, 0x100, DATA);
	elf_layout__add(&layout, 0x1000, 0x900000, 0x20, 0x20, CODE);
	elf_layout__finish(&layout);

	EXPECT(vaddr_of(&layout, 0x5f3), 0x5f3);
	EXPECT(vaddr_of(&layout, 0x5f4), NONE);
	EXPECT(vaddr_of(&layout, 0x600), 0x1600);
	EXPECT(vaddr_of(&layout, 0x7ff), 0x17ff);
	EXPECT(vaddr_of(&layout, 0x800), 0x2800);
	EXPECT(vaddr_of(&layout, 0x101f), 0x90001f);
	EXPECT(vaddr_of(&layout, 0x1020), NONE);

	EXPECT(offset_of(&layout, 0x600), NONE);
	EXPECT(offset_of(&layout, 0x1600), 0x600);
	EXPECT(offset_of(&layout, 0x1800), NONE);
	EXPECT(offset_of(&layout, 0x900000), 0x1000);
	elf_layout__exit(&layout);
}

DEFINE_CASE(loaded_twice)
{
	struct elf_layout layout = {};

	elf_layout__add(&layout, 0, 0x10000, 0x2000, 0x2000, DATA);
	elf_layout__add(&layout, 0x1000, 0x40000, 0x800, 0x800, CODE);
	elf_layout__finish(&layout);

	EXPECT(vaddr_of(&layout, 0x1010), 0x40010);
	EXPECT(vaddr_of(&layout, 0x1800), 0x11800);
	EXPECT(offset_of(&layout, 0x11010), 0x1010);
	elf_layout__exit(&layout);
}

DEFINE_CASE(bss)
{
	struct elf_layout layout = {};

	elf_layout__add(&layout, 0x2000, 0x3000, 0x10, 0x8000, DATA);
	elf_layout__finish(&layout);

	EXPECT(offset_of(&layout, 0x3010), 0x2010);
	EXPECT(vaddr_of(&layout, 0x9fff), 0xafff);
	EXPECT(offset_of(&layout, 0xb000), NONE);
	EXPECT(elf_layout__at_vaddr(&layout, 0x300f)->zero_filled, false);
	EXPECT(elf_layout__at_vaddr(&layout, 0x3010)->zero_filled, true);
	elf_layout__exit(&layout);
}

/* As BOLT leaves it: new code in the file where the offsets of .bss would run on. */
DEFINE_CASE(code_after_bss)
{
	struct elf_layout layout = {};

	elf_layout__add(&layout, 0x2000, 0x403000, 0x10, 0x8000, DATA);
	elf_layout__add(&layout, 0x3000, 0x800000, 0x1000, 0x1000, CODE);
	elf_layout__finish(&layout);

	EXPECT(vaddr_of(&layout, 0x3000), 0x800000);
	EXPECT(offset_of(&layout, 0x404000) >= 0x4000, true);
	EXPECT(vaddr_of(&layout, offset_of(&layout, 0x404000)), 0x404000);
	elf_layout__exit(&layout);
}

DEFINE_CASE(bad_headers)
{
	struct elf_layout layout = {};

	EXPECT(elf_layout__add(&layout, -0x10ULL, 0, 0x20, 0x20, CODE), -EINVAL);
	EXPECT(elf_layout__add(&layout, 0, -0x10ULL, 0x20, 0x20, CODE), -EINVAL);
	EXPECT(layout.nr, 0);

	for (u64 i = 0; i < ELF_LAYOUT__MAX_SEGMENTS; i++)
		EXPECT(elf_layout__add(&layout, i, 2 * i, 1, 1, CODE), 0);
	EXPECT(elf_layout__add(&layout, 0x10000, 0x10000, 1, 1, CODE), -E2BIG);
	EXPECT(vaddr_of(&layout, 7), 14);
	elf_layout__exit(&layout);
}

/* The offset of @vaddr, given the debug file and one mapping of the runtime file. */
static u64 anchored(const struct elf_layout *debug, u64 pgoff, u64 map_size, u64 vaddr)
{
	struct elf_layout layout = {};
	u64 file_offset = NONE;

	if (elf_layout__anchor(&layout, debug, pgoff, map_size))
		file_offset = offset_of(&layout, vaddr);
	elf_layout__exit(&layout);
	return file_offset;
}

DEFINE_CASE(anchor)
{
	struct elf_layout debug = {};

	elf_layout__add(&debug, 0, 0, 0x300, 0x600, DATA);
	elf_layout__add(&debug, 0, 0x13600, 0, 0x1000, CODE);
	elf_layout__finish(&debug);

	EXPECT(anchored(&debug, 0x2000, 0x2000, 0x13600), 0x2600);
	/* Pages of 64 KiB. */
	EXPECT(anchored(&debug, 0, 0x10000, 0x13600), 0x3600);
	/* A part of the segment could be any part. */
	EXPECT(anchored(&debug, 0x2000, 0x1000, 0x13600), NONE);

	/* And either of two could fill the mapping. */
	elf_layout__add(&debug, 0, 0x900000, 0, 0x1800, CODE);
	EXPECT(anchored(&debug, 0x2000, 0x2000, 0x13600), NONE);
	elf_layout__exit(&debug);
}

DEFINE_CASE(anchor_with_notes)
{
	struct elf_layout debug = {};

	elf_layout__add(&debug, 0, 0x400000, 0x300, 0x2800, CODE);
	elf_layout__finish(&debug);

	EXPECT(anchored(&debug, 0, 0x3000, 0x402700), 0x2700);
	elf_layout__exit(&debug);
}

static struct test_case cases[] = {
	TEST_CASE("An empty layout converts nothing", empty),
	TEST_CASE("Each segment has its own distance", distances),
	TEST_CASE("Bytes that are loaded twice belong to the code", loaded_twice),
	TEST_CASE("The offsets of .bss run on from .data", bss),
	TEST_CASE("Code after .bss keeps its offsets", code_after_bss),
	TEST_CASE("Headers that wrap or never end are refused", bad_headers),
	TEST_CASE("A mapping anchors a debug file, if only one way fits", anchor),
	TEST_CASE("Notes do not split a debug file's code", anchor_with_notes),
	{},
};

struct test_suite suite__resolve_layout = {
	.desc = "Resolver: the layout table",
	.test_cases = cases,
};
