// SPDX-License-Identifier: GPL-2.0
/* The symbols of a kernel that has one module, "[extra]". */
#include "resolve/kernel/kallsyms.h"

#include "fuzz.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/symbol.h"

#define KERNEL_START 0xffffffff81000000ULL
#define MODULE_START 0xffffffffc0000000ULL
#define MAP_SIZE 0x100000

static struct map *add_map(struct machine *machine, const char *name, u64 start)
{
	struct dso *dso = machine__findnew_dso(machine, name);
	struct map *map;

	dso__set_kernel(dso, DSO_SPACE__KERNEL);
	if (start == MODULE_START)
		dso__set_is_kmod(dso);
	dso__set_loaded(dso);
	map = map__new2(start, dso);
	map__set_end(map, start + MAP_SIZE);
	maps__insert(machine__kernel_maps(machine), map);
	dso__put(dso);
	return map;
}

static void find_symbols(struct map *map, u64 addr)
{
	struct symbol *sym = map__find_symbol(map, addr);

	assert(!sym || sym->start <= addr);
	map__find_symbol_by_name(map, "schedule");
	map__put(map);
}

void fuzz(const u8 *data, size_t size)
{
	struct kallsyms *kallsyms = kallsyms__read(fuzz__file(data, size));
	struct map *kernel, *module;
	struct machine machine;
	u64 text = KERNEL_START;

	if (!kallsyms)
		return;
	machine__init(&machine, "", HOST_KERNEL_ID);
	kernel = add_map(&machine, "[kernel.kallsyms]", KERNEL_START);
	module = add_map(&machine, "[extra]", MODULE_START);

	kallsyms__address(kallsyms, "_text", &text);
	kallsyms__load(kallsyms, kernel, text - KERNEL_START);
	kallsyms__put(kallsyms);
	find_symbols(kernel, KERNEL_START + 0x20);
	find_symbols(module, 0x20);
	machine__exit(&machine);
}
