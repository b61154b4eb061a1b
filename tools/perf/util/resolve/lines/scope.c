// SPDX-License-Identifier: GPL-2.0
#include "scope.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "util/util.h"

static bool is_live(struct scope_context *context, Dwarf_Die *die, u64 start, u64 end)
{
	const struct range *function;

	if (!ranges__find(context->code, start)) {
		if (!start)
			context->dead_end = max(context->dead_end, end);
		return false;
	}
	if (!context->functions || start >= context->dead_end ||
	    dwarf_tag(die) != DW_TAG_subprogram)
		return true;
	function = ranges__find(context->functions, start);
	return function && function->start == start && function->end == end;
}

int scope_context__add_ranges(struct scope_context *context, Dwarf_Die *die, struct ranges *ranges,
			      u32 value)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t pos = 0;
	int nr = 0;

	/* dwarf_ranges() is slow to find that there are none. */
	if (!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges))
		return 0;

	while ((pos = dwarf_ranges(die, pos, &base, &start, &end)) > 0) {
		if (start < end && is_live(context, die, start, end) &&
		    !ranges__add(ranges, start, end, value))
			nr++;
	}
	context->damaged |= pos < 0;
	return nr;
}

static void add_child(struct scope *scope, struct scope_context *context, Dwarf_Die *die)
{
	u32 nr_ranges = scope->ranges.nr;
	struct scope *child;

	if (!scope_context__add_ranges(context, die, &scope->ranges, scope->nr_children))
		return;

	child = zalloc(sizeof(*child));
	if (!child ||
	    realloc_array_as_needed(scope->children, scope->allocated, scope->nr_children, NULL)) {
		scope->ranges.nr = nr_ranges;
		free(child);
		return;
	}
	child->die = *die;
	scope->children[scope->nr_children++] = child;
}

/* What one pass over a scope's DIEs looks for, and under which DIEs. */
struct pass {
	int wanted_tag;
	bool (*descend)(int tag);
	/* Only what the shallow pass could not see. */
	bool only_hidden;
};

static bool is_namespace(int tag)
{
	return tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static bool is_block(int tag)
{
	return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static bool is_block_or_call(int tag)
{
	return is_block(tag) || tag == DW_TAG_inlined_subroutine;
}

static bool may_hold_function(int tag)
{
	return is_namespace(tag) || is_block(tag) || tag == DW_TAG_subprogram ||
	       tag == DW_TAG_inlined_subroutine || tag == DW_TAG_structure_type ||
	       tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_enumeration_type || tag == DW_TAG_interface_type;
}

/*
 * Move @die past its children, to its sibling or to that of an ancestor.
 * Asking libdw for the ancestor's sibling would read all its children again.
 * Instead this goes on from the null entry that libdw stopped at.
 *
 * Return: how many lists of children ended, or -1 at the end of the unit.
 */
static int skip_children(Dwarf_Die *die, const u8 *unit_end, bool *damaged)
{
	Dwarf_Die next = {};
	int ret = dwarf_siblingof(die, &next);
	const u8 *pos = next.addr;

	*damaged |= ret < 0;
	if (ret < 0 || !pos)
		return -1;

	while (pos < unit_end && !*pos)
		pos++;
	if (pos >= unit_end || pos <= (u8 *)die->addr)
		return -1;
	*die = (Dwarf_Die){ .addr = (void *)pos, .cu = die->cu };
	return pos - (u8 *)next.addr;
}

static const u8 *unit_end(Dwarf_Die *die)
{
	Dwarf_Off start = dwarf_dieoffset(die) - dwarf_cuoffset(die), next;
	Dwarf *dwarf = dwarf_cu_getdwarf(die->cu);
	const u8 *section = (u8 *)die->addr - dwarf_dieoffset(die);
	Dwarf_Die last;

	if (dwarf_nextcu(dwarf, start, &next, NULL, NULL, NULL, NULL) ||
	    !dwarf_offdie(dwarf, next - 1, &last))
		return NULL;
	return section + next;
}

/* Return: the depth of the deepest DIE seen. */
static long read_children(struct scope *scope, struct scope_context *context,
			  const struct pass *pass)
{
	/* The depth below which everything is hidden from the shallow pass, if any. */
	long depth = 1, deepest = 0, hidden_below = LONG_MAX;
	const u8 *end = unit_end(&scope->die);
	Dwarf_Die die, child;
	int ret = dwarf_child(&scope->die, &die);

	context->damaged |= ret < 0 || !end;
	while (!ret && end && depth > 0) {
		int tag = dwarf_tag(&die), ended;

		deepest = max(deepest, depth);
		if (depth <= hidden_below)
			hidden_below = LONG_MAX;
		if (tag == pass->wanted_tag && (!pass->only_hidden || depth > hidden_below))
			add_child(scope, context, &die);

		if (pass->descend(tag) && !dwarf_child(&die, &child)) {
			if (!is_namespace(tag) && hidden_below == LONG_MAX)
				hidden_below = depth;
			die = child;
			depth++;
			continue;
		}
		ended = skip_children(&die, end, &context->damaged);
		if (ended < 0)
			break;
		depth -= ended;
	}
	ranges__finish(&scope->ranges);
	return deepest;
}

static struct scope *child_at(const struct scope *scope, u64 vaddr)
{
	const struct range *range = ranges__find(&scope->ranges, vaddr);

	return range ? scope->children[range->value] : NULL;
}

struct scope *scope__function_at(struct scope *unit, struct scope_context *context, u64 vaddr)
{
	static const struct pass shallow = { DW_TAG_subprogram, is_namespace, false };
	static const struct pass deep = { DW_TAG_subprogram, may_hold_function, true };

	if (unit->state == SCOPE__UNREAD) {
		read_children(unit, context, &shallow);
		unit->state = SCOPE__SHALLOW;
	}
	/* A lambda or a nested function can be anywhere, but most of a unit is never needed. */
	if (unit->state == SCOPE__SHALLOW && !child_at(unit, vaddr)) {
		read_children(unit, context, &deep);
		unit->state = SCOPE__COMPLETE;
	}
	return child_at(unit, vaddr);
}

struct scope *scope__inlined_at(struct scope *scope, struct scope_context *context, u64 vaddr)
{
	static const struct pass calls = { DW_TAG_inlined_subroutine, is_block, false };

	if (scope->state == SCOPE__UNREAD) {
		read_children(scope, context, &calls);
		scope->state = SCOPE__COMPLETE;
	}
	return child_at(scope, vaddr);
}

long scope__height(const struct scope *scope, struct scope_context *context)
{
	static const struct pass nothing = { -1, is_block_or_call, false };
	struct scope copy = { .die = scope->die };

	return read_children(&copy, context, &nothing);
}

void scope__exit(struct scope *scope)
{
	for (size_t i = 0; i < scope->nr_children; i++) {
		scope__exit(scope->children[i]);
		free(scope->children[i]);
	}
	free(scope->children);
	ranges__exit(&scope->ranges);
}
