// SPDX-License-Identifier: GPL-2.0
#include "lines.h"

#include <dwarf.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "resolve/object/object.h"
#include "split.h"
#include "units.h"

/* Compilers chain three DIEs for one function. A damaged file may have a loop. */
#define MAX_ORIGINS 16

/* Less than what libdw allocates for any file. */
#define TINY_FILE_SIZE 4096

#define LOOK_AHEAD_DEPTH 32
#define BLOCKS_PER_CALL 8

/**
 * struct lines - The index of one dso.
 * @dso: Valid from dso__lines() until its lock is dropped.
 */
struct lines {
	struct dso *dso;
	struct dwarf_file file;
	struct split_package package;
	struct units units;
	struct ranges inliners;
};

static struct lines *find_index(struct lines **slot, struct dso *dso, bool whole)
{
	struct lines *lines = *slot;
	struct object_file *source;

	if (!lines) {
		source = dso__file(dso, OBJECT_DWARF);
		lines = source && source->elf ? zalloc(sizeof(*lines)) : NULL;
		if (!lines)
			return NULL;
		*slot = lines;
		if (dwarf_file__init(&lines->file, dso, source, whole))
			units__init(&lines->units, &lines->file);
	}
	lines->dso = dso;
	return lines->file.dwarf ? lines : NULL;
}

struct lines *dso__lines(struct dso *dso)
{
	return find_index(&dso__resolved(dso)->lines, dso, /*whole=*/false);
}

struct lines *dso__whole_lines(struct dso *dso)
{
	return find_index(&dso__resolved(dso)->whole_lines, dso, /*whole=*/true);
}

void lines__zdelete(struct lines **slot)
{
	struct lines *lines = *slot;

	if (!lines)
		return;
	units__exit(&lines->units);
	ranges__exit(&lines->inliners);
	split_package__exit(&lines->package);
	dwarf_file__exit(&lines->file);
	zfree(slot);
}

bool lines__are_tiny(const struct lines *lines)
{
	return lines->file.source->size <= TINY_FILE_SIZE;
}

struct ranges *lines__inliners(struct lines *lines)
{
	return &lines->inliners;
}

const struct dwarf_file *lines__file(const struct lines *lines)
{
	return &lines->file;
}

/* "Nothing here" is an answer only if everything on the way could be read. */
static int nothing(struct lines *lines, const struct unit *unit)
{
	if (!(unit ? unit->context.damaged : lines->units.damaged))
		return 0;
	object_file__blame(lines->file.source, OBJECT_FAULT__BAD_DWARF);
	return -EINVAL;
}

int lines__find(struct lines *lines, u64 vaddr, const char **file, unsigned int *line)
{
	struct unit *unit = units__at(&lines->units, vaddr);

	*file = unit ? rows__find(units__rows(&lines->units, unit), vaddr, line) : NULL;
	return *file ? 1 : nothing(lines, unit);
}

static struct scope *unit__functions(struct lines *lines, struct unit *unit)
{
	struct scope *root = &unit->functions;
	u8 type;

	if (unit->opened)
		return root;
	dwarf_cu_info(unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
	/* Without the other half, the skeleton may still list inlined calls. */
	if (type != DW_UT_skeleton || !split_unit__init(&unit->split, &root->die, &lines->package,
							lines->dso, &lines->file, &unit->die))
		root->die = unit->die;
	unit->opened = true;
	return root;
}

static bool unit__root(struct lines *lines, struct unit *unit, Dwarf_Die *die)
{
	if (unit)
		*die = unit__functions(lines, unit)->die;
	return unit;
}

bool lines__unit(struct lines *lines, size_t idx, Dwarf_Die *die)
{
	return unit__root(lines, units__nth(&lines->units, idx), die);
}

bool lines__unit_at(struct lines *lines, u64 vaddr, Dwarf_Die *die)
{
	return unit__root(lines, units__at(&lines->units, vaddr), die);
}

/* Move @die to the abstract instance or the declaration that it completes. */
static bool follow_origin(Dwarf_Die *die)
{
	Dwarf_Attribute attr;

	if (!dwarf_attr(die, DW_AT_abstract_origin, &attr) &&
	    !dwarf_attr(die, DW_AT_specification, &attr))
		return false;
	/* Older libdw looks for the target of dwz -5's form in the file that refers to it. */
	if (attr.form == DW_FORM_ref_sup4)
		attr.form = DW_FORM_GNU_ref_alt;
	return dwarf_formref_die(&attr, die);
}

static const char *function_name(struct unit *unit, Dwarf_Die die)
{
	const char *name = NULL;
	Dwarf_Attribute attr;
	int nr = 0;

	do {
		if (dwarf_attr(&die, DW_AT_linkage_name, &attr) ||
		    dwarf_attr(&die, DW_AT_MIPS_linkage_name, &attr))
			return dwarf_formstring(&attr);
		name = name ?: dwarf_formstring(dwarf_attr(&die, DW_AT_name, &attr));
	} while (++nr < MAX_ORIGINS && follow_origin(&die));
	unit->context.damaged |= nr == MAX_ORIGINS;
	return name;
}

/* An inlined call's own place is a place in its caller. */
static void read_call_site(struct unit *unit, Dwarf_Die *call, struct source_frame *caller)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;

	if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attr), &value))
		caller->line = value;
	if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attr), &value))
		caller->file = rows__file(&unit->rows, value);
}

/*
 * To list a scope's calls, libdw reads all that lies below them. So that a
 * million levels are not read once for each level up to the limit, look ahead.
 */
static bool is_too_deep(struct scope *scope, struct scope_context *context, int depth)
{
	if (depth == LOOK_AHEAD_DEPTH && scope->state == SCOPE__UNREAD &&
	    scope__height(scope, context) > BLOCKS_PER_CALL * LINES__MAX_DEPTH)
		scope->state = SCOPE__REFUSED;
	return depth == LINES__MAX_DEPTH || scope->state == SCOPE__REFUSED;
}

int lines__frames(struct lines *lines, u64 vaddr, bool with_lines, struct source_frame *frames)
{
	struct unit *unit = units__at(&lines->units, vaddr);
	struct scope *scope =
		unit ? scope__function_at(unit__functions(lines, unit), &unit->context, vaddr) :
		       NULL;
	unsigned int line = 0;
	const char *file = NULL;
	int nr = 0;

	if (!scope)
		return nothing(lines, unit);
	if (with_lines)
		file = rows__find(units__rows(&lines->units, unit), vaddr, &line);

	for (; scope; scope = scope__inlined_at(scope, &unit->context, vaddr)) {
		if (is_too_deep(scope, &unit->context, nr)) {
			object_file__blame(lines->file.source, OBJECT_FAULT__TOO_DEEP);
			return 0;
		}
		if (nr && with_lines)
			read_call_site(unit, &scope->die, &frames[nr - 1]);
		if (!scope->name)
			scope->name = function_name(unit, scope->die);
		frames[nr++] = (struct source_frame){ .name = scope->name };
	}
	frames[nr - 1].file = file;
	frames[nr - 1].line = line;
	nothing(lines, unit);
	return nr;
}
