/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ELF_REPAIR_H
#define __PERF_RESOLVE_ELF_REPAIR_H

#include <stdbool.h>
#include <stddef.h>

struct object_file;

/*
 * libelf and libdw give up a whole file for one bad header. These blame the
 * file and mend our private copy of it, so that the rest can still be read.
 */

/* Mend the ELF header, and complete a section table that is cut short. Call it before libelf. */
void elf_file__repair_header(struct object_file *file);

/* Find lost section names, empty each section that is out of bounds, and mend symbol sizes. */
void elf_file__repair_sections(struct object_file *file);

/* All zeros, as a crash or an unfinished download leaves it, and more than a table's null entry. */
bool elf_bytes__are_wiped(const void *bytes, size_t size);

/**
 * elf_file__repair_dwarf - See to the sections that libdw takes on trust.
 * @plain: A file whose DWARF is not compressed.
 *
 * Return: false if they were damaged.
 */
bool elf_file__repair_dwarf(struct object_file *plain);

#endif /* __PERF_RESOLVE_ELF_REPAIR_H */
