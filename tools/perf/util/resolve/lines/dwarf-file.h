/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DWARF_FILE_H
#define __PERF_RESOLVE_DWARF_FILE_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>

#include "resolve/ranges.h"

struct dso;
struct object_file;

/**
 * struct dwarf_file - libdw's view of one file.
 * @source: The file that was found.
 * @plain: What libdw reads: @source, or an uncompressed copy that belongs here.
 * @dwfl: Only for a whole file, and for a kernel module, whose DWARF must be relocated.
 * @line_tables: .debug_line, if @plain was made without it and it has been wanted since.
 * @supplementary: Its dwz file, if it has one and that was found.
 */
struct dwarf_file {
	struct object_file *source;
	struct object_file *plain;
	Dwarf *dwarf;
	Dwfl *dwfl;
	Dwfl_Module *module;
	struct object_file *line_tables;
	bool line_tables_tried;
	struct dwarf_file *supplementary;
};

/**
 * dwarf_file__init - Open @source, one of @dso's files.
 * @whole: Also the sections that say where variables are, which can be half of it.
 *
 * On failure it is blamed, and nothing is left to free.
 */
bool dwarf_file__init(struct dwarf_file *file, struct dso *dso, struct object_file *source,
		      bool whole);
void dwarf_file__exit(struct dwarf_file *file);

/* The dwz file of @source, or NULL. @path is set to what @source calls it. */
struct object_file *dwarf_file__find_supplementary(struct dso *dso, struct object_file *source,
						   const char **path);

/* The file, with the addresses that its DWARF uses in its section headers. */
Elf *dwarf_file__placed_elf(const struct dwarf_file *file);

/* Add the vaddrs that hold code to @code. */
void dwarf_file__find_code(const struct dwarf_file *file, struct ranges *code);

/* Add the vaddrs of each function symbol that starts below @limit to @functions. */
void dwarf_file__find_functions(const struct dwarf_file *file, u64 limit, struct ranges *functions);

/* The vaddr of section @name. A module's sections have none until they are placed here. */
bool dwarf_file__section_address(const struct dwarf_file *file, const char *name, u64 *vaddr);

/* The plain bytes of .debug_line, or NULL. */
Elf_Data *dwarf_file__line_tables(struct dwarf_file *file);

/* The value of @unit's attribute @name, which is an offset into some section. */
bool unit_die__offset(Dwarf_Die *unit, unsigned int name, u64 *offset);

#endif /* __PERF_RESOLVE_DWARF_FILE_H */
