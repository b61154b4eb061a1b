// SPDX-License-Identifier: GPL-2.0
#include "rows.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "resolve/object/elf-file.h"
#include "resolve/object/file.h"
#include "stand-in.h"

/* libdw may keep the tables of a .debug_line up to this size. */
#define SMALL_SECTION 4096

#define NO_FILE UINT32_MAX

/* It lasts until the next. The end of a sequence has NO_FILE. */
struct row {
	u64 vaddr;
	u32 file;
	u32 line;
};

/* The opcodes of the line table at @offset, which end at @end (DWARF 5, section 6.2.4). */
static u8 *line_program(const Elf_Data *lines, u64 offset, bool big_endian, u8 **end)
{
	const size_t longest_start = 24;
	u8 *pos = lines->d_buf;
	size_t width = sizeof(u32);
	u64 size;

	if (offset > lines->d_size || lines->d_size - offset < longest_start)
		return NULL;
	*end = pos + lines->d_size;
	pos += offset;
	if (read_uint(pos, width, big_endian) == DWARF3_LENGTH_64_BIT) {
		pos += width;
		width = sizeof(u64);
	}
	size = read_uint(pos, width, big_endian);
	pos += width;
	*end = pos + min(size, (u64)(*end - pos));

	/* The version and, from 5 on, the sizes of an address and of a segment selector. */
	pos += read_uint(pos, sizeof(u16), big_endian) >= 5 ? 4 : 2;
	size = read_uint(pos, width, big_endian);
	pos += width;
	return pos < *end && size < (u64)(*end - pos) ? pos + size : NULL;
}

/*
 * libdw sorts all of a unit's rows by address and forgets their sequences, so
 * rows that start at 0 end up among those of live code. No run of valid opcodes
 * looks like "DW_LNE_set_address 0" but that one, so it can be found unparsed.
 */
static void drop_discarded(Elf_Data *lines, const struct object_file *source, Dwarf_Die *unit)
{
	size_t word = source->is_64_bit ? sizeof(u64) : sizeof(u32);
	u8 pattern[3 + sizeof(u64)] = { 0, 1 + word, DW_LNE_set_address };
	u8 *pos, *end;
	u64 offset;

	if (!unit_die__offset(unit, DW_AT_stmt_list, &offset))
		return;

	pos = line_program(lines, offset, source->big_endian, &end);
	while (pos && (pos = memmem(pos, end - pos, pattern, 3 + word))) {
		pos += 3;
		pos[source->big_endian ? 0 : word - 1] = 0xfe;
	}
}

static bool copy_files(struct rows *rows, Dwarf_Die *unit)
{
	Dwarf_Files *files;
	size_t nr;

	if (dwarf_getsrcfiles(unit, &files, &nr))
		return false;
	rows->files = calloc(nr + 1, sizeof(*rows->files));
	for (; rows->files && rows->nr_files < nr; rows->nr_files++) {
		const char *name = dwarf_filesrc(files, rows->nr_files, NULL, NULL);

		rows->files[rows->nr_files] = name ? strdup(name) : NULL;
	}
	return rows->files;
}

static struct row read_row(Dwarf_Line *line)
{
	Dwarf_Addr vaddr = 0;
	Dwarf_Files *files;
	bool ends = true;
	int number = 0;
	size_t file;

	dwarf_lineaddr(line, &vaddr);
	dwarf_lineno(line, &number);
	dwarf_lineendsequence(line, &ends);
	if (ends || dwarf_line_file(line, &files, &file))
		file = NO_FILE;
	return (struct row){ vaddr, file, number };
}

/* Of the rows at one address the last counts, and most differ only in their column. */
static bool copy_rows(struct rows *rows, Dwarf_Die *unit)
{
	struct row *entries;
	Dwarf_Lines *lines;
	size_t nr, kept = 0;

	if (dwarf_getsrclines(unit, &lines, &nr) || !copy_files(rows, unit))
		return false;
	entries = reallocarray(NULL, nr + 1, sizeof(*entries));
	if (!entries)
		return false;

	for (size_t i = 0; i < nr; i++) {
		struct row row = read_row(dwarf_onesrcline(lines, i));

		kept -= kept && entries[kept - 1].vaddr == row.vaddr;
		if (!kept || entries[kept - 1].file != row.file ||
		    entries[kept - 1].line != row.line)
			entries[kept++] = row;
	}
	rows->entries = reallocarray(entries, kept + 1, sizeof(*entries)) ?: entries;
	rows->nr = kept;
	return true;
}

bool rows__read(struct rows *rows, struct dwarf_file *file, Dwarf_Die *unit, bool has_discarded)
{
	Elf_Data *section = dwarf_file__line_tables(file);
	struct dwarf_file stand_in;
	Dwarf_Die die;
	bool ok;

	if (!section)
		return false;
	if (has_discarded && file->plain)
		drop_discarded(section, file->source, unit);
	if (section->d_size <= SMALL_SECTION)
		return copy_rows(rows, unit);

	if (!stand_in__open(&stand_in, file, unit, /*dwo_path=*/NULL, &die))
		return false;
	ok = copy_rows(rows, &die);
	dwarf_file__exit(&stand_in);
	return ok;
}

void rows__exit(struct rows *rows)
{
	for (size_t i = 0; i < rows->nr_files; i++)
		free(rows->files[i]);
	free(rows->files);
	free(rows->entries);
}

u64 rows__start(const struct rows *rows)
{
	return rows->entries[0].vaddr;
}

const char *rows__file(const struct rows *rows, u64 number)
{
	return number < rows->nr_files ? rows->files[number] : NULL;
}

const char *rows__find(const struct rows *rows, u64 vaddr, unsigned int *line)
{
	size_t low = 0, high = rows->nr;
	const char *file;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (rows->entries[middle].vaddr <= vaddr)
			low = middle + 1;
		else
			high = middle;
	}
	file = low ? rows__file(rows, rows->entries[low - 1].file) : NULL;
	if (file)
		*line = rows->entries[low - 1].line;
	return file;
}
