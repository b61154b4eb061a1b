// SPDX-License-Identifier: GPL-2.0
#include "elf-writer.h"

#include <elf.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_ALLOCATION 2048

u8 *elf_writer__room(struct elf_writer *out, size_t size)
{
	if (out->failed)
		return NULL;
	if (size > out->allocated - out->size) {
		size_t wanted = max(out->size + size + FIRST_ALLOCATION, out->size + out->size / 2);
		u8 *data = wanted > size ? realloc(out->data, wanted) : NULL;

		out->failed = !data;
		if (!data)
			return NULL;
		out->data = data;
		out->allocated = wanted;
	}
	out->size += size;
	return out->data + out->size - size;
}

void elf_writer__bytes(struct elf_writer *out, const void *bytes, size_t size)
{
	u8 *room = elf_writer__room(out, size);

	if (room)
		memcpy(room, bytes, size);
}

void elf_writer__string(struct elf_writer *out, const char *str)
{
	elf_writer__bytes(out, str, strlen(str) + 1);
}

void elf_writer__uint_at(struct elf_writer *out, size_t offset, u64 value, size_t size)
{
	for (size_t i = 0; i < size && !out->failed; i++)
		out->data[offset + (out->format.big_endian ? size - 1 - i : i)] = value >> (8 * i);
}

void elf_writer__uint(struct elf_writer *out, u64 value, size_t size)
{
	if (elf_writer__room(out, size))
		elf_writer__uint_at(out, out->size - size, value, size);
}

static void put_zeros(struct elf_writer *out, size_t size)
{
	u8 *room = elf_writer__room(out, size);

	if (room)
		memset(room, 0, size);
}

void elf_writer__init(struct elf_writer *out, const struct elf_format *format)
{
	*out = (struct elf_writer){ .format = *format, .nr_sections = 1 };
	put_zeros(out, ELF_WRITER__FIRST_OFFSET);
}

static void end_section(struct elf_writer *out, size_t next_align)
{
	struct new_section *last = &out->sections[out->nr_sections - 1];

	if (last->name)
		last->size = out->size - last->offset;
	put_zeros(out, -out->size % next_align);
}

unsigned int elf_writer__section(struct elf_writer *out, struct new_section section)
{
	section.align = section.align ?: 1;
	section.type = section.type ?: SHT_PROGBITS;
	end_section(out, section.align);
	section.offset = out->size;
	out->sections[out->nr_sections] = section;
	return out->nr_sections++;
}

static void put_shdr(struct elf_writer *out, const struct new_section *section, size_t name)
{
	elf_writer__uint(out, name, 4);
	elf_writer__uint(out, section->type, 4);
	elf_writer__word(out, section->flags);
	elf_writer__word(out, section->flags & SHF_ALLOC ? section->offset : 0);
	elf_writer__word(out, section->offset);
	elf_writer__word(out, section->size);
	elf_writer__uint(out, section->link, 4);
	elf_writer__uint(out, section->info, 4);
	elf_writer__word(out, section->align);
	elf_writer__word(out, section->entsize);
}

static void put_phdr(struct elf_writer *out, const struct new_section *code)
{
	elf_writer__uint(out, PT_LOAD, 4);
	if (out->format.is_64_bit)
		elf_writer__uint(out, PF_R | PF_X, 4);
	elf_writer__word(out, code->offset); /* p_offset */
	elf_writer__word(out, code->offset); /* p_vaddr */
	elf_writer__word(out, code->offset); /* p_paddr */
	elf_writer__word(out, code->size); /* p_filesz */
	elf_writer__word(out, code->size); /* p_memsz */
	if (!out->format.is_64_bit)
		elf_writer__uint(out, PF_R | PF_X, 4);
	/*
	 * p_align. Dwfl takes p_vaddr, rounded down to this, for the start of the module,
	 * and hotspot puts that where offset 0 would be mapped.
	 */
	elf_writer__word(out, 4096);
}

static void put_ehdr(struct elf_writer *out, size_t shoff, bool has_segment)
{
	bool wide = out->format.is_64_bit;
	size_t size = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);

	elf_writer__bytes(out, ELFMAG, SELFMAG);
	elf_writer__uint(out, wide ? ELFCLASS64 : ELFCLASS32, 1);
	elf_writer__uint(out, out->format.big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
	elf_writer__uint(out, EV_CURRENT, 1);
	put_zeros(out, EI_NIDENT - EI_OSABI);
	elf_writer__uint(out, ET_DYN, 2);
	elf_writer__uint(out, out->format.e_machine, 2);
	elf_writer__uint(out, EV_CURRENT, 4);
	elf_writer__word(out, 0); /* e_entry */
	elf_writer__word(out, has_segment ? size : 0); /* e_phoff */
	elf_writer__word(out, shoff);
	elf_writer__uint(out, out->format.e_flags, 4);
	elf_writer__uint(out, size, 2);
	elf_writer__uint(out, wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr), 2);
	elf_writer__uint(out, has_segment, 2); /* e_phnum */
	elf_writer__uint(out, wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
	elf_writer__uint(out, out->nr_sections, 2);
	elf_writer__uint(out, out->nr_sections - 1, 2); /* e_shstrndx */
}

u8 *elf_writer__finish(struct elf_writer *out)
{
	bool has_segment = out->sections[1].flags & SHF_EXECINSTR;
	size_t name = 0, shoff, end;

	elf_writer__section(out, (struct new_section){ .name = ".shstrtab", .type = SHT_STRTAB });
	for (unsigned int i = 0; i < out->nr_sections; i++)
		elf_writer__string(out, out->sections[i].name ?: "");
	end_section(out, sizeof(u64));

	shoff = out->size;
	for (unsigned int i = 0; i < out->nr_sections; i++) {
		put_shdr(out, &out->sections[i], name);
		name += strlen(out->sections[i].name ?: "") + 1;
	}

	end = out->size;
	out->size = 0;
	put_ehdr(out, shoff, has_segment);
	if (has_segment)
		put_phdr(out, &out->sections[1]);
	out->size = end;

	if (out->failed)
		zfree(&out->data);
	return out->data ? realloc(out->data, end) ?: out->data : NULL;
}
