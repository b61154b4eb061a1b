/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ROWS_H
#define __PERF_RESOLVE_ROWS_H

#include "dwarf-file.h"

/* One unit's line table, in a tenth of the memory that libdw keeps it in. Zeroed, it is empty. */
struct rows {
	struct row *entries;
	size_t nr;
	char **files;
	size_t nr_files;
};

/**
 * rows__read - Fill empty @rows from @unit, one of @file's.
 * @has_discarded: No code is at address 0, so what starts there was discarded.
 *
 * Return: false if the table cannot be decoded.
 */
bool rows__read(struct rows *rows, struct dwarf_file *file, Dwarf_Die *unit, bool has_discarded);
void rows__exit(struct rows *rows);

/* The lowest address. There must be some rows. */
u64 rows__start(const struct rows *rows);

/* The file of @vaddr, with its @line, or NULL. */
const char *rows__find(const struct rows *rows, u64 vaddr, unsigned int *line);

/* The file with that number, as DW_AT_call_file gives it, or NULL. */
const char *rows__file(const struct rows *rows, u64 number);

#endif /* __PERF_RESOLVE_ROWS_H */
