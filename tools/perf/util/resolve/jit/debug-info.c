// SPDX-License-Identifier: GPL-2.0
#include "debug-info.h"

#include <dwarf.h>
#include <string.h>

#define DWARF_VERSION 3
#define ARANGES_VERSION 2
#define UNIT_ABBREV 1

static void put_byte(struct elf_writer *out, u8 value)
{
	elf_writer__bytes(out, &value, 1);
}

/* A value that is not negative also reads right as an unsigned LEB128. */
static void put_leb128(struct elf_writer *out, s64 value)
{
	for (; value < -64 || value > 63; value >>= 7)
		put_byte(out, (value & 0x7f) | 0x80);
	put_byte(out, value & 0x7f);
}

/* Leave room for a count of the bytes that follow. */
static size_t begin_length(struct elf_writer *out)
{
	elf_writer__uint(out, 0, sizeof(u32));
	return out->size;
}

static void end_length(struct elf_writer *out, size_t start)
{
	elf_writer__uint_at(out, start - sizeof(u32), out->size - start, sizeof(u32));
}

static size_t begin_unit(struct elf_writer *out, const char *section, u16 version)
{
	size_t start;

	elf_writer__section(out, (struct new_section){ .name = section });
	start = begin_length(out);
	elf_writer__uint(out, version, sizeof(version));
	return start;
}

static bool changes_file(const struct jit_line *lines, size_t idx)
{
	return !idx || lines[idx].file_len != lines[idx - 1].file_len ||
	       (lines[idx].file != lines[idx - 1].file &&
		memcmp(lines[idx].file, lines[idx - 1].file, lines[idx].file_len));
}

static void put_line_header(struct elf_writer *out, const struct jit_line *lines, size_t nr)
{
	/* clang-format off */
	static const u8 fixed[] = {
		1, /* minimum_instruction_length */
		1, /* default_is_stmt */
		0, 1, /* line_base and line_range, which only special opcodes use */
		DW_LNS_set_isa + 1, /* opcode_base */
		0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, /* standard_opcode_lengths */
		0, /* no include_directories */
	};
	/* clang-format on */
	size_t start = begin_length(out);

	elf_writer__bytes(out, fixed, sizeof(fixed));
	for (size_t i = 0; i < nr; i++) {
		if (!changes_file(lines, i))
			continue;
		/* An empty name would end the table. */
		elf_writer__bytes(out, lines[i].file, lines[i].file_len);
		elf_writer__string(out, lines[i].file_len ? "" : "??");
		elf_writer__uint(out, 0, 3); /* directory, time and size */
	}
	put_byte(out, 0);
	end_length(out, start);
}

static void put_op(struct elf_writer *out, u8 op, s64 operand)
{
	put_byte(out, op);
	put_leb128(out, operand);
}

static void put_extended_op(struct elf_writer *out, u8 op, size_t operand_size)
{
	put_op(out, 0, 1 + operand_size);
	put_byte(out, op);
}

static void put_line_table(struct elf_writer *out, u64 vaddr, u32 size,
			   const struct jit_line *lines, size_t nr)
{
	size_t start = begin_unit(out, ".debug_line", DWARF_VERSION);
	u32 offset = 0, line = 1, file = 0;

	put_line_header(out, lines, nr);
	put_extended_op(out, DW_LNE_set_address, elf_writer__word_size(out));
	elf_writer__word(out, vaddr);

	for (size_t i = 0; i < nr; i++) {
		if (changes_file(lines, i))
			put_op(out, DW_LNS_set_file, ++file);
		put_op(out, DW_LNS_advance_pc, lines[i].offset - offset);
		put_op(out, DW_LNS_advance_line, (s64)lines[i].line - line);
		put_byte(out, DW_LNS_copy);
		offset = lines[i].offset;
		line = lines[i].line;
	}
	put_op(out, DW_LNS_advance_pc, size - offset);
	put_extended_op(out, DW_LNE_end_sequence, 0);
	end_length(out, start);
}

static void put_compile_unit(struct elf_writer *out, u64 vaddr, u32 size)
{
	/* clang-format off */
	static const u8 abbrevs[] = {
		UNIT_ABBREV, DW_TAG_compile_unit, DW_CHILDREN_no,
		DW_AT_stmt_list, DW_FORM_data4,
		DW_AT_low_pc, DW_FORM_addr,
		DW_AT_high_pc, DW_FORM_addr,
		0, 0,
		0,
	};
	/* clang-format on */
	size_t start = begin_unit(out, ".debug_info", DWARF_VERSION);

	elf_writer__uint(out, 0, sizeof(u32)); /* debug_abbrev_offset */
	put_byte(out, elf_writer__word_size(out));
	put_byte(out, UNIT_ABBREV);
	elf_writer__uint(out, 0, sizeof(u32));
	elf_writer__word(out, vaddr);
	elf_writer__word(out, vaddr + size);
	end_length(out, start);

	elf_writer__section(out, (struct new_section){ .name = ".debug_abbrev" });
	elf_writer__bytes(out, abbrevs, sizeof(abbrevs));
}

/* Before 0.191, libdw finds a unit by nothing else. */
static void put_aranges(struct elf_writer *out, u64 vaddr, u32 size)
{
	size_t start = begin_unit(out, ".debug_aranges", ARANGES_VERSION);

	elf_writer__uint(out, 0, sizeof(u32)); /* debug_info_offset */
	put_byte(out, elf_writer__word_size(out));
	elf_writer__uint(out, 0, 1 + 4); /* segment_size, and padding to 16 bytes */
	elf_writer__word(out, vaddr);
	elf_writer__word(out, size);
	elf_writer__word(out, 0);
	elf_writer__word(out, 0);
	end_length(out, start);
}

void elf_writer__debug_info(struct elf_writer *out, u64 vaddr, u32 size,
			    const struct jit_line *lines, size_t nr)
{
	put_line_table(out, vaddr, size, lines, nr);
	put_compile_unit(out, vaddr, size);
	put_aranges(out, vaddr, size);
}
