/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_LAYOUT_H
#define __PERF_RESOLVE_LAYOUT_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * An address has three forms. A sample holds an ip. Its mapping turns that into
 * a file offset. Symbols, unwind tables and DWARF use the vaddr, the address
 * that the linker chose. This table is the only place that relates the last two.
 */

/**
 * struct elf_segment - A stretch over which offsets and vaddrs run in step.
 * @section: In a kernel module, the section's name. Otherwise NULL.
 * @zero_filled: The file has no bytes for it, as for .bss. Its offsets are
 *               made up, so that its symbols can be kept like all others.
 */
struct elf_segment {
	u64 file_offset;
	u64 vaddr;
	u64 size;
	const char *section;
	bool executable;
	bool zero_filled;
};

/* A zeroed struct is an empty layout, in which every conversion fails. */
struct elf_layout {
	struct elf_segment *segments;
	size_t nr;
	size_t allocated;
};

/* Linkers make a handful; a JIT object or module has one for each section. */
#define ELF_LAYOUT__MAX_SEGMENTS 4096

/**
 * elf_layout__add - Add what one PT_LOAD header or one section describes.
 * @mem_size: What exceeds @file_size is zero-filled.
 *
 * Call elf_layout__finish() after the last one.
 */
int elf_layout__add(struct elf_layout *layout, u64 file_offset, u64 vaddr, u64 file_size,
		    u64 mem_size, bool executable);
void elf_layout__finish(struct elf_layout *layout);
void elf_layout__exit(struct elf_layout *layout);

/* The segment that holds the address, or NULL. */
const struct elf_segment *elf_layout__at_offset(const struct elf_layout *layout, u64 file_offset);
const struct elf_segment *elf_layout__at_vaddr(const struct elf_layout *layout, u64 vaddr);

/* The segment of a module's section @name, or NULL. */
const struct elf_segment *elf_layout__section(const struct elf_layout *layout, const char *name);

/**
 * elf_layout__vaddr - The vaddr at which a file offset is loaded.
 * @layout: The runtime file's layout. A debug file's offsets mean nothing.
 *
 * Return: false if nothing loadable holds @file_offset.
 */
bool elf_layout__vaddr(const struct elf_layout *layout, u64 file_offset, u64 *vaddr);

/* The inverse of elf_layout__vaddr(). */
bool elf_layout__file_offset(const struct elf_layout *layout, u64 vaddr, u64 *file_offset);

/**
 * elf_layout__anchor - Recover file offsets from a mapping, without the runtime file.
 * @layout: Empty; gains the one segment that the mapping shows.
 * @debug: A separate debug file's layout, of which only vaddrs and sizes hold.
 * @pgoff: The file offset of an executable mapping of the runtime file.
 * @map_size: That mapping's size.
 *
 * Return: false unless exactly one executable segment fills the mapping.
 */
bool elf_layout__anchor(struct elf_layout *layout, const struct elf_layout *debug, u64 pgoff,
			u64 map_size);

#endif /* __PERF_RESOLVE_LAYOUT_H */
