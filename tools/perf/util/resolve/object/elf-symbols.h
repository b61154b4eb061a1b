/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ELF_SYMBOLS_H
#define __PERF_RESOLVE_ELF_SYMBOLS_H

#include <gelf.h>
#include <linux/types.h>
#include <stdbool.h>

struct object_file;

/**
 * struct elf_symbols - A raw symbol table, checked so that any entry is safe to read.
 * @xindex: SHT_SYMTAB_SHNDX, in a file with more sections than st_shndx can count.
 * @names_size: Counts up to the last terminator in @names.
 */
struct elf_symbols {
	struct object_file *file;
	Elf_Data *entries;
	Elf_Data *xindex;
	const char *names;
	size_t names_size;
	u32 nr;
};

/* Read the table in section @scn. On failure @table is empty, and @file is blamed. */
bool elf_symbols__from_section(struct elf_symbols *table, struct object_file *file, Elf_Scn *scn);

/**
 * elf_symbols__init - Find @file's table of type SHT_SYMTAB or SHT_DYNSYM.
 *
 * Without section headers, dynamic symbols are found as the loader finds them.
 */
bool elf_symbols__init(struct elf_symbols *table, struct object_file *file, GElf_Word type);

/**
 * elf_symbols__get - Read entry @idx.
 * @section: Set to its section's index, or to 0 if it is undefined, absolute or common.
 *
 * Return: its name, which is empty if there is none or no such entry.
 */
const char *elf_symbols__get(const struct elf_symbols *table, u32 idx, GElf_Sym *sym, u32 *section);

/* A function, a variable, or a label that others may refer to. Not a mapping symbol. */
bool elf_sym__is_wanted(const GElf_Sym *sym, const char *name, u16 e_machine);

/* Labels count only in sections that are named like code or data. */
bool elf_section__takes_labels(const char *name);

/**
 * elf_sym__code_address - Where the code of a symbol is, if not at its value.
 * @image: The runtime file, or NULL.
 * @opd: The header of the .opd section in @image, or one of size 0.
 *
 * A Thumb function has bit 0 set. A ppc64 ELFv1 function names its descriptor.
 */
u64 elf_sym__code_address(const GElf_Sym *sym, u16 e_machine, const struct object_file *image,
			  const GElf_Shdr *opd);

#endif /* __PERF_RESOLVE_ELF_SYMBOLS_H */
