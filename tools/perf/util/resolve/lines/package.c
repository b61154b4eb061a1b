// SPDX-License-Identifier: GPL-2.0
#include "package.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <string.h>

#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/elf-writer.h"
#include "resolve/object/file.h"

#define INDEX_HEADER_SIZE 16

/* Reading past the end gives 0. */
static u64 index_field(const struct package_unit *unit, u64 offset, size_t size)
{
	if (offset + size > unit->index->d_size)
		return 0;
	return read_uint(unit->index->d_buf + offset, size, unit->big_endian);
}

static u64 find_row(const struct package_unit *unit, u64 id)
{
	u64 mask = unit->nr_slots - 1, slot = id & mask;

	for (u64 tries = 0; tries < unit->nr_slots; tries++) {
		u64 row = index_field(unit, INDEX_HEADER_SIZE + unit->nr_slots * 8 + slot * 4, 4);

		if (!row || index_field(unit, INDEX_HEADER_SIZE + slot * 8, 8) == id)
			return row;
		slot = (slot + ((id >> 32 & mask) | 1)) & mask;
	}
	return 0;
}

bool package_unit__init(struct package_unit *unit, struct object_file *package, u64 id)
{
	unit->index = elf__section_bytes(package->elf, ".debug_cu_index");
	if (!unit->index)
		return false;

	unit->big_endian = package->big_endian;
	unit->nr_columns = index_field(unit, 4, 4);
	unit->nr_units = index_field(unit, 8, 4);
	unit->nr_slots = min_t(u64, index_field(unit, 12, 4), unit->index->d_size);
	unit->row = find_row(unit, id);
	return unit->row;
}

bool package_unit__cut(const struct package_unit *unit, u32 column, struct dwarf_section *section)
{
	u64 ids = INDEX_HEADER_SIZE + unit->nr_slots * 12, row_size = unit->nr_columns * 4;
	u64 offsets = ids + unit->row * row_size, sizes = offsets + unit->nr_units * row_size;

	for (u64 cell = 0; cell < row_size && ids + cell < unit->index->d_size; cell += 4) {
		u64 offset = index_field(unit, offsets + cell, 4);
		u64 size = index_field(unit, sizes + cell, 4);

		if (index_field(unit, ids + cell, 4) != column)
			continue;
		if (offset + size > section->size)
			return false;
		section->data += offset;
		section->size = size;
		return size;
	}
	return false;
}

void package__cut_strings(struct dwarf_section *strings, struct dwarf_section *offsets,
			  bool has_header, struct elf_writer *buffer)
{
	bool big_endian = buffer->format.big_endian;
	bool is_64_bit = has_header && offsets->size >= sizeof(u32) &&
			 read_uint(offsets->data, sizeof(u32), big_endian) == DWARF3_LENGTH_64_BIT;
	size_t entry = is_64_bit ? sizeof(u64) : sizeof(u32);

	elf_writer__bytes(buffer, offsets->data, offsets->size);
	for (size_t pos = has_header ? 2 * entry : 0; pos + entry <= offsets->size; pos += entry) {
		u64 from = read_uint(offsets->data + pos, entry, big_endian);
		size_t to = buffer->size - offsets->size;

		/* A damaged table may name one long string a million times. It stays as it is. */
		if (from >= strings->size || to > strings->size)
			return;
		elf_writer__uint_at(buffer, pos, to, entry);
		elf_writer__bytes(buffer, strings->data + from,
				  strnlen((char *)strings->data + from, strings->size - from));
		elf_writer__uint(buffer, 0, 1);
	}
	if (buffer->failed)
		return;
	offsets->data = buffer->data;
	strings->data = buffer->data + offsets->size;
	strings->size = buffer->size - offsets->size;
}
