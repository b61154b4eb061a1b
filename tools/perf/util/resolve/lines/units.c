// SPDX-License-Identifier: GPL-2.0
#include "units.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "resolve/object/elf-file.h"
#include "resolve/object/file.h"
#include "util/util.h"

/* What is kept of each of the thousands of units that a file may have. */
struct unit_slot {
	Dwarf_Die die;
	struct unit *unit;
};

static int compare_offset(const void *offset, const void *slot)
{
	Dwarf_Off left = *(const Dwarf_Off *)offset;
	Dwarf_Off right = dwarf_dieoffset(&((struct unit_slot *)slot)->die);

	return (left > right) - (left < right);
}

/* It may leave out some units or all, but saves decoding the abbreviations of each. */
static void index_by_aranges(struct units *units)
{
	struct ranges *ranges = &units->by_address;
	Dwarf_Aranges *aranges;
	size_t nr;

	if (!units->nr || dwarf_getaranges(units->file->dwarf, &aranges, &nr))
		return;
	for (size_t i = 0; i < nr; i++) {
		struct range *last = ranges->nr ? &ranges->entries[ranges->nr - 1] : NULL;
		const struct unit_slot *slot;
		Dwarf_Addr start;
		Dwarf_Word size;
		Dwarf_Off offset;

		if (dwarf_getarangeinfo(dwarf_onearange(aranges, i), &start, &size, &offset) ||
		    !size || !ranges__find(&units->code, start))
			continue;
		slot = bsearch(&offset, units->slots, units->nr, sizeof(*slot), compare_offset);
		if (!slot)
			continue;
		/* They come sorted. Of the copies of an inline function, the first was kept. */
		if (last && last->start == start) {
			if (last->value < slot - units->slots)
				continue;
			ranges->nr--;
		}
		ranges__add(ranges, start, start + size, slot - units->slots);
	}
	ranges__finish(ranges);
}

static void index_by_dies(struct units *units)
{
	struct scope_context context = { .code = &units->code };

	units->source = UNITS__DIES;
	ranges__exit(&units->by_address);
	for (size_t i = 0; i < units->nr; i++) {
		struct unit_slot *slot = &units->slots[i];

		context.damaged |= dwarf_tag(&slot->die) == DW_TAG_invalid;
		scope_context__add_ranges(&context, &slot->die, &units->by_address, i);
	}
	if (units->by_gold && context.dead_end)
		dwarf_file__find_functions(units->file, context.dead_end, &units->functions);
	/* ld keeps the first copy of an inline function, and points each unit's DWARF at it. */
	ranges__reverse(&units->by_address);
	ranges__finish(&units->by_address);
	units->damaged |= context.damaged;
}

static bool has_addresses(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_ranges) || dwarf_hasattr(die, DW_AT_high_pc);
}

/* Older perf gave a JIT object's unit no addresses. Its line table has them. */
static void index_by_line_tables(struct units *units)
{
	units->source = UNITS__LINE_TABLES;
	for (size_t i = 0; i < units->nr; i++) {
		struct unit *unit = has_addresses(&units->slots[i].die) ? NULL :
									  units__nth(units, i);
		const struct range *code;
		u64 start;

		if (!unit || !units__rows(units, unit)->nr)
			continue;
		start = rows__start(&unit->rows);
		code = ranges__find(&units->code, start);
		if (code)
			ranges__add(&units->by_address, start, code->end, i);
	}
	ranges__finish(&units->by_address);
}

void units__init(struct units *units, struct dwarf_file *file)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	u8 type;
	int ret;

	units->file = file;
	dwarf_file__find_code(file, &units->code);
	while (!(ret = dwarf_get_units(file->dwarf, cu, &cu, NULL, &type, &die, NULL))) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		if (realloc_array_as_needed(units->slots, units->allocated, units->nr, NULL))
			break;
		units->slots[units->nr++] = (struct unit_slot){ .die = die };
	}
	units->damaged = ret != 1;

	/* Only the DIEs tell what gold has discarded. */
	units->by_gold = elf__section_bytes(file->source->elf, ".note.gnu.gold-version");
	if (units->by_gold)
		index_by_dies(units);
	else
		index_by_aranges(units);
}

void units__exit(struct units *units)
{
	for (size_t i = 0; i < units->nr; i++) {
		struct unit *unit = units->slots[i].unit;

		if (!unit)
			continue;
		ranges__exit(&unit->addresses);
		rows__exit(&unit->rows);
		scope__exit(&unit->functions);
		dwarf_file__exit(&unit->split);
		free(unit);
	}
	free(units->slots);
	ranges__exit(&units->by_address);
	ranges__exit(&units->code);
	ranges__exit(&units->functions);
}

struct unit *units__nth(struct units *units, size_t idx)
{
	struct unit_slot *slot = idx < units->nr ? &units->slots[idx] : NULL;

	if (!slot || slot->unit)
		return slot ? slot->unit : NULL;
	slot->unit = zalloc(sizeof(*slot->unit));
	if (slot->unit) {
		slot->unit->die = slot->die;
		slot->unit->context = (struct scope_context){
			.code = &units->code,
			.functions = units->by_gold ? &units->functions : NULL,
			.damaged = dwarf_tag(&slot->die) == DW_TAG_invalid,
		};
		scope_context__add_ranges(&slot->unit->context, &slot->die, &slot->unit->addresses,
					  0);
		ranges__finish(&slot->unit->addresses);
	}
	return slot->unit;
}

struct unit *units__at(struct units *units, u64 vaddr)
{
	const struct range *range = ranges__find(&units->by_address, vaddr);
	struct unit *unit = range ? units__nth(units, range->value) : NULL;

	/* A damaged .debug_aranges may name the wrong unit. */
	if (unit && (units->source != UNITS__ARANGES || ranges__find(&unit->addresses, vaddr)))
		return unit;
	if (units->source == UNITS__ARANGES)
		index_by_dies(units);
	if (units->source == UNITS__DIES && !units->by_address.nr)
		index_by_line_tables(units);

	range = ranges__find(&units->by_address, vaddr);
	return range ? units__nth(units, range->value) : NULL;
}

const struct rows *units__rows(struct units *units, struct unit *unit)
{
	if (!unit->rows_read && dwarf_hasattr(&unit->die, DW_AT_stmt_list) &&
	    !rows__read(&unit->rows, units->file, &unit->die, !ranges__find(&units->code, 0)))
		unit->context.damaged = true;
	unit->rows_read = true;
	return &unit->rows;
}
