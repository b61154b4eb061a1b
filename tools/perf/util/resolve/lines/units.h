/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_UNITS_H
#define __PERF_RESOLVE_UNITS_H

#include "rows.h"
#include "scope.h"

/**
 * struct unit - One compilation unit that has been looked into.
 * @die: Its DIE in the main file, which has the line table.
 * @addresses: Those that the DIE gives.
 * @functions: Once @opened, rooted at that DIE or, for a skeleton, at the one in @split.
 */
struct unit {
	Dwarf_Die die;
	struct ranges addresses;
	bool opened;
	bool rows_read;
	struct rows rows;
	struct scope_context context;
	struct scope functions;
	struct dwarf_file split;
};

/* What @by_address has been made from. Each is tried when the one before has no answer. */
enum units_source { UNITS__ARANGES, UNITS__DIES, UNITS__LINE_TABLES };

/**
 * struct units - The compilation units of one file, by number and by address.
 * @code: The vaddrs that hold code.
 * @functions: Those of each function symbol, if gold linked the file.
 * @by_address: Address to index into @slots.
 * @damaged: Some unit could not be read.
 */
struct units {
	struct dwarf_file *file;
	struct unit_slot *slots;
	size_t nr, allocated;
	struct ranges code;
	struct ranges functions;
	struct ranges by_address;
	enum units_source source;
	bool by_gold;
	bool damaged;
};

/* @units is zeroed, and @file outlives it. */
void units__init(struct units *units, struct dwarf_file *file);
void units__exit(struct units *units);

/* The @idx-th unit, or the one that holds @vaddr. NULL if there is none. */
struct unit *units__nth(struct units *units, size_t idx);
struct unit *units__at(struct units *units, u64 vaddr);

/* @unit's line table, which is empty if it cannot be read. */
const struct rows *units__rows(struct units *units, struct unit *unit);

#endif /* __PERF_RESOLVE_UNITS_H */
