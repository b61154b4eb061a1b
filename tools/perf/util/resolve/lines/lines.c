// SPDX-License-Identifier: GPL-2.0
#include "lines.h"

#include <dwarf.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "dwarf-file.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/object.h"
#include "rows.h"
#include "scope.h"
#include "split.h"
#include "util/util.h"

/* Compilers chain three DIEs for one function. A damaged file may have a loop. */
#define MAX_ORIGINS 16

/* Less than what libdw allocates for any file. */
#define TINY_FILE_SIZE 4096

#define LOOK_AHEAD_DEPTH 32
#define BLOCKS_PER_CALL 8

/**
 * struct unit - One compilation unit that has been looked into.
 * @die: Its DIE in the main file, which has the line table.
 * @functions: Rooted at that DIE or, for a skeleton, at the one in @split.
 */
struct unit {
	Dwarf_Die die;
	bool opened;
	bool rows_read;
	struct rows rows;
	struct scope_context context;
	struct scope functions;
	struct dwarf_file split;
};

/* What is kept of each of the thousands of units that a file may have. */
struct unit_slot {
	Dwarf_CU *cu;
	u64 dead_end;
	struct unit *unit;
};

/**
 * struct lines - The index of one dso.
 * @dso: Valid from dso__lines() until its lock is dropped.
 * @by_address: Address to index into @units.
 * @rangeless_tried: Units whose DIE gives no addresses have been looked into.
 */
struct lines {
	struct dso *dso;
	struct dwarf_file file;
	struct split_package package;
	struct ranges code;
	struct ranges functions;
	struct ranges by_address;
	struct unit_slot *units;
	size_t nr_units, allocated;
	bool by_gold;
	bool rangeless_tried;
	bool damaged;
};

static bool has_addresses(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_ranges) || dwarf_hasattr(die, DW_AT_high_pc);
}

static void read_units(struct lines *lines)
{
	struct scope_context context = { .code = &lines->code };
	Dwarf_CU *cu = NULL;
	u64 dead_end = 0;
	Dwarf_Die die;
	u8 type;
	int ret;

	/* Not .debug_aranges: clang omits it, and a mixed binary has it for some units only. */
	while (!(ret = dwarf_get_units(lines->file.dwarf, cu, &cu, NULL, &type, &die, NULL))) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		if (realloc_array_as_needed(lines->units, lines->allocated, lines->nr_units, NULL))
			break;
		context.damaged |= dwarf_tag(&die) == DW_TAG_invalid;
		context.dead_end = 0;
		scope_context__add_ranges(&context, &die, &lines->by_address, lines->nr_units);
		dead_end = max(dead_end, context.dead_end);
		lines->units[lines->nr_units++] =
			(struct unit_slot){ .cu = cu, .dead_end = context.dead_end };
	}
	lines->by_gold = elf__section_bytes(lines->file.source->elf, ".note.gnu.gold-version");
	if (lines->by_gold && dead_end)
		dwarf_file__find_functions(&lines->file, dead_end, &lines->functions);
	/* ld keeps the first copy of an inline function, and points each unit's DWARF at it. */
	ranges__reverse(&lines->by_address);
	ranges__finish(&lines->by_address);
	lines->damaged = ret < 0 || context.damaged;
}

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
		if (dwarf_file__init(&lines->file, dso, source, whole)) {
			dwarf_file__find_code(&lines->file, &lines->code);
			read_units(lines);
		}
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
	for (size_t i = 0; i < lines->nr_units; i++) {
		struct unit *unit = lines->units[i].unit;

		if (!unit)
			continue;
		rows__exit(&unit->rows);
		scope__exit(&unit->functions);
		dwarf_file__exit(&unit->split);
		free(unit);
	}
	free(lines->units);
	ranges__exit(&lines->by_address);
	ranges__exit(&lines->code);
	ranges__exit(&lines->functions);
	split_package__exit(&lines->package);
	dwarf_file__exit(&lines->file);
	zfree(slot);
}

bool lines__are_tiny(const struct lines *lines)
{
	return lines->file.source->size <= TINY_FILE_SIZE;
}

const struct dwarf_file *lines__file(const struct lines *lines)
{
	return &lines->file;
}

/* NULL if memory runs out. */
static struct unit *nth_unit(struct lines *lines, size_t idx)
{
	struct unit_slot *slot = &lines->units[idx];

	if (slot->unit)
		return slot->unit;
	slot->unit = zalloc(sizeof(*slot->unit));
	if (slot->unit) {
		dwarf_cu_info(slot->cu, NULL, NULL, &slot->unit->die, NULL, NULL, NULL, NULL);
		slot->unit->context = (struct scope_context){
			.code = &lines->code,
			.dead_end = slot->dead_end,
			.functions = lines->by_gold ? &lines->functions : NULL,
		};
	}
	return slot->unit;
}

static const struct rows *unit__rows(struct lines *lines, struct unit *unit)
{
	if (!unit->rows_read && dwarf_hasattr(&unit->die, DW_AT_stmt_list) &&
	    !rows__read(&unit->rows, &lines->file, &unit->die, !ranges__find(&lines->code, 0)))
		unit->context.damaged = true;
	unit->rows_read = true;
	return &unit->rows;
}

/* Older perf gave a JIT object's unit no addresses. Its line table has them. */
static void add_rangeless_units(struct lines *lines)
{
	for (size_t i = 0; i < lines->nr_units; i++) {
		struct unit *unit = nth_unit(lines, i);
		const struct range *code;
		u64 start;

		if (!unit || has_addresses(&unit->die) || !unit__rows(lines, unit)->nr)
			continue;
		start = rows__start(&unit->rows);
		code = ranges__find(&lines->code, start);
		if (code)
			ranges__add(&lines->by_address, start, code->end, i);
	}
	ranges__finish(&lines->by_address);
}

static struct unit *unit_at(struct lines *lines, u64 vaddr)
{
	const struct range *range;

	if (!lines->by_address.nr && !lines->rangeless_tried) {
		lines->rangeless_tried = true;
		add_rangeless_units(lines);
	}
	range = ranges__find(&lines->by_address, vaddr);
	return range ? nth_unit(lines, range->value) : NULL;
}

/* "Nothing here" is an answer only if everything on the way could be read. */
static int nothing(struct lines *lines, const struct unit *unit)
{
	if (!(unit ? unit->context.damaged : lines->damaged))
		return 0;
	object_file__blame(lines->file.source, OBJECT_FAULT__BAD_DWARF);
	return -EINVAL;
}

int lines__find(struct lines *lines, u64 vaddr, const char **file, unsigned int *line)
{
	struct unit *unit = unit_at(lines, vaddr);

	*file = unit ? rows__find(unit__rows(lines, unit), vaddr, line) : NULL;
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
	return idx < lines->nr_units && unit__root(lines, nth_unit(lines, idx), die);
}

bool lines__unit_at(struct lines *lines, u64 vaddr, Dwarf_Die *die)
{
	return unit__root(lines, unit_at(lines, vaddr), die);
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
	struct unit *unit = unit_at(lines, vaddr);
	struct scope *scope =
		unit ? scope__function_at(unit__functions(lines, unit), &unit->context, vaddr) :
		       NULL;
	unsigned int line = 0;
	const char *file = NULL;
	int nr = 0;

	if (!scope)
		return nothing(lines, unit);
	if (with_lines)
		file = rows__find(unit__rows(lines, unit), vaddr, &line);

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
