// SPDX-License-Identifier: GPL-2.0
#include "elf-repair.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <stddef.h>
#include <string.h>

#include "elf-file.h"
#include "file.h"

#define ELF_SIZEOF(file, type) ((file)->is_64_bit ? sizeof(Elf64_##type) : sizeof(Elf32_##type))

#define READ_FIELD(file, type, field)                                               \
	read_uint((file)->data + offsetof(type, field), sizeof(((type *)0)->field), \
		  (file)->big_endian)

#define EHDR_FIELD(file, field)                                    \
	((file)->is_64_bit ? READ_FIELD(file, Elf64_Ehdr, field) : \
			     READ_FIELD(file, Elf32_Ehdr, field))

/*
 * The table comes last, so it is the first thing that a short copy loses, and
 * libelf then sees no sections at all. A header of zeros describes nothing.
 */
static void complete_section_table(struct object_file *file)
{
	u64 start = EHDR_FIELD(file, e_shoff);
	u64 size = (EHDR_FIELD(file, e_shnum) ?: 1) * ELF_SIZEOF(file, Shdr);

	if (!start || object_file__holds(file, start, size))
		return;
	object_file__blame(file, OBJECT_FAULT__TRUNCATED);
	if (start < file->size)
		object_file__pad(file, start + size);
}

void elf_file__repair_header(struct object_file *file)
{
	if (file->size < sizeof(Elf64_Ehdr))
		return;
	file->is_64_bit = file->data[EI_CLASS] == ELFCLASS64;
	file->big_endian = file->data[EI_DATA] == ELFDATA2MSB;

	if (file->data[EI_VERSION] != EV_CURRENT) {
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
		file->data[EI_VERSION] = EV_CURRENT;
	}
	complete_section_table(file);
}

static bool holds_section_names(Elf *elf, size_t idx)
{
	GElf_Shdr shdr;

	return gelf_getshdr(elf_getscn(elf, idx), &shdr) &&
	       !strcmp(elf_strptr(elf, idx, shdr.sh_name) ?: "", ".shstrtab");
}

static void find_section_names(struct object_file *file)
{
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;
	Elf_Scn *scn;
	size_t idx;

	if (!elf_getshdrstrndx(file->elf, &idx) && holds_section_names(file->elf, idx))
		return;

	/* LLVM's objects keep them in .strtab, so finding no other table is no fault. */
	elf__for_each_section(file->elf, scn, &shdr) {
		idx = elf_ndxscn(scn);
		if (shdr.sh_type != SHT_STRTAB || idx >= SHN_LORESERVE ||
		    !holds_section_names(file->elf, idx) || !gelf_getehdr(file->elf, &ehdr))
			continue;
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
		ehdr.e_shstrndx = idx;
		gelf_update_ehdr(file->elf, &ehdr);
		return;
	}
}

void elf_file__repair_sections(struct object_file *file)
{
	GElf_Shdr shdr;
	Elf_Scn *scn;

	find_section_names(file);
	elf__for_each_section(file->elf, scn, &shdr) {
		bool is_symbols = shdr.sh_type == SHT_SYMTAB || shdr.sh_type == SHT_DYNSYM;
		bool has_bytes = shdr.sh_type != SHT_NOBITS && shdr.sh_type != SHT_NULL &&
				 shdr.sh_size;

		if (has_bytes && !object_file__holds(file, shdr.sh_offset, shdr.sh_size))
			shdr = (GElf_Shdr){ .sh_type = SHT_NULL };
		else if (shdr.sh_name && !elf__section_name(file->elf, &shdr)[0])
			shdr.sh_name = 0;
		else if (is_symbols && shdr.sh_entsize != ELF_SIZEOF(file, Sym))
			shdr.sh_entsize = ELF_SIZEOF(file, Sym);
		else
			continue;
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
		gelf_update_shdr(scn, &shdr);
	}
}

bool elf_bytes__are_wiped(const void *bytes, size_t size)
{
	return size > sizeof(Elf64_Sym) && !memchr_inv(bytes, 0, size);
}

/* Or libdw would let the last string run on, past the end of the section or of the file. */
static bool terminate_strings(Elf_Data *strings)
{
	char *last = strings->d_buf + strings->d_size - 1;

	if (!*last)
		return true;
	*last = '\0';
	return false;
}

bool elf_file__repair_dwarf(struct object_file *plain)
{
	static const char *const names[] = { ".debug_str", ".debug_line_str", ".debug_rnglists" };
	bool sound = true;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		Elf_Data *data = elf__section_bytes(plain->elf, names[i]);

		if (!data)
			continue;
		sound &= !elf_bytes__are_wiped(data->d_buf, data->d_size);
		if (strstr(names[i], "_str"))
			sound &= terminate_strings(data);
	}
	return sound;
}
