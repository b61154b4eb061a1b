/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PACKAGE_H
#define __PERF_RESOLVE_PACKAGE_H

#include <libelf.h>
#include <linux/types.h>
#include <stdbool.h>

struct dwarf_section;
struct elf_writer;
struct object_file;

/* One unit's share of the sections of a .dwp package (DWARF 5, section 7.3.5). */

/**
 * struct package_unit - The fields of .debug_cu_index, and the unit's place in it.
 * @row: Counted from 1.
 */
struct package_unit {
	const Elf_Data *index;
	bool big_endian;
	u64 nr_columns, nr_units, nr_slots;
	u64 row;
};

/* False if @package, whose sections are plain, has no unit @id. */
bool package_unit__init(struct package_unit *unit, struct object_file *package, u64 id);

/* Narrow @section, whose DW_SECT_* number is @column, to the unit's share. False if it has none. */
bool package_unit__cut(const struct package_unit *unit, u32 column, struct dwarf_section *section);

/**
 * package__cut_strings - Narrow @strings, which all units share, to those that @offsets names.
 * @has_header: @offsets is of DWARF 5.
 * @buffer: Empty. It gains the new bytes of both sections.
 */
void package__cut_strings(struct dwarf_section *strings, struct dwarf_section *offsets,
			  bool has_header, struct elf_writer *buffer);

#endif /* __PERF_RESOLVE_PACKAGE_H */
