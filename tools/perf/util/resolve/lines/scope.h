/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SCOPE_H
#define __PERF_RESOLVE_SCOPE_H

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "resolve/ranges.h"

/**
 * struct scope_context - What reading the address ranges of a unit's DIEs takes.
 * @code: The vaddrs that hold code. A linker leaves the DWARF of discarded
 *        functions in place, at addresses such as 0.
 * @dead_end: The end of the longest range at 0 that has been passed over.
 * @functions: Set if gold linked the file. It leaves each function of a discarded
 *             section at its offset in that, so below @dead_end a function
 *             counts only if it is one of these.
 * @damaged: Set when a DIE cannot be decoded.
 */
struct scope_context {
	const struct ranges *code;
	u64 dead_end;
	const struct ranges *functions;
	bool damaged;
};

enum scope_state { SCOPE__UNREAD, SCOPE__SHALLOW, SCOPE__COMPLETE, SCOPE__REFUSED };

/**
 * struct scope - A unit, a function, or an inlined call.
 * @ranges: Address to index into @children.
 * @children: A unit's functions, or the calls inlined directly into this code.
 * @name: For whoever looks it up to remember.
 */
struct scope {
	Dwarf_Die die;
	struct ranges ranges;
	struct scope **children;
	size_t nr_children, allocated;
	enum scope_state state;
	const char *name;
};

/* Add the live address ranges of @die to @ranges, with @value. Return: how many. */
int scope_context__add_ranges(struct scope_context *context, Dwarf_Die *die, struct ranges *ranges,
			      u32 value);

/* The function of unit @unit that holds @vaddr, or NULL. */
struct scope *scope__function_at(struct scope *unit, struct scope_context *context, u64 vaddr);

/* The call inlined directly into @scope that holds @vaddr, or NULL. */
struct scope *scope__inlined_at(struct scope *scope, struct scope_context *context, u64 vaddr);

/* How deep blocks and inlined calls nest below @scope. */
long scope__height(const struct scope *scope, struct scope_context *context);

void scope__exit(struct scope *scope);

#endif /* __PERF_RESOLVE_SCOPE_H */
