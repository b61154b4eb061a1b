// SPDX-License-Identifier: GPL-2.0
#include "module-map.h"

#include <dwarf-regs.h>
#include <elf.h>
#include <linux/kernel.h>
#include <string.h>

#include "module.h"
#include "object.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/symbol.h"

#define S390_PAGE_SIZE 4096

/* What no section covers has the made-up offsets of the stubs, which lie past the file. */
static u64 made_up_base(const struct elf_layout *layout)
{
	const struct elf_segment *stubs = &layout->segments[layout->nr - 1];

	return stubs->file_offset - stubs->vaddr;
}

u64 map__module_map_ip(const struct map *map, u64 ip)
{
	const struct elf_layout *layout = dso__layout(map__dso(map));
	u64 vaddr = ip - map__start(map), file_offset;

	return elf_layout__file_offset(layout, vaddr, &file_offset) ? file_offset :
								      made_up_base(layout) + vaddr;
}

u64 map__module_unmap_ip(const struct map *map, u64 file_offset)
{
	const struct elf_layout *layout = dso__layout(map__dso(map));
	u64 vaddr;

	if (elf_layout__vaddr(layout, file_offset, &vaddr))
		return map__start(map) + vaddr;
	/* The end of a symbol can be the end of its section. */
	if (elf_layout__vaddr(layout, file_offset - 1, &vaddr))
		return map__start(map) + vaddr + 1;
	return map__start(map) + file_offset - made_up_base(layout);
}

struct symbol *dso__new_module_stubs(const struct dso *dso, u64 start, u64 size)
{
	const char *module = dso__short_name(dso);
	char name[128];

	module += module[0] == '[';
	scnprintf(name, sizeof(name), "%.*s" MODULE_STUBS_SUFFIX, (int)strcspn(module, "]"),
		  module);
	return symbol__new(start, size, STB_GLOBAL, STT_FUNC, name);
}

static u16 kmaps__e_machine(struct maps *kmaps)
{
	return perf_env__e_machine(maps__machine(kmaps)->env, /*e_flags=*/NULL);
}

bool map__has_stubs_after_text(struct map *map)
{
	u16 family = e_machine__family(kmaps__e_machine(map__kmaps(map)));

	return family == EM_AARCH64 || family == EM_PPC64 || family == EM_RISCV ||
	       family == EM_LOONGARCH;
}

struct neighbours {
	u64 ip;
	u64 end_below;
	struct map *above;
};

static int find_neighbours(struct map *map, void *data)
{
	struct neighbours *found = data;

	if (map__start(map) > found->ip) {
		found->above = map__get(map);
		return 1;
	}
	found->end_below = max(found->end_below, map__end(map));
	return 0;
}

static struct map *new_stubs_map(const struct map *module, u64 start)
{
	u64 size = map__start(module) - start;
	struct dso *dso = dso__new(dso__name(map__dso(module)));
	struct symbol *sym;
	struct map *map;

	if (!dso)
		return NULL;
	/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the dso takes the copies. */
	dso__set_short_name(dso, strdup(dso__short_name(map__dso(module))), true);
	dso__set_long_name(dso, strdup(dso__long_name(map__dso(module))), true);
	dso__set_kernel(dso, dso__kernel(map__dso(module)));
	/* NOLINTEND(clang-analyzer-unix.Malloc) */
	dso__set_binary_type(dso, DSO_BINARY_TYPE__OOL);
	dso__set_loaded(dso);

	sym = dso__new_module_stubs(dso, 0, size);
	if (sym)
		dso__insert_symbol(dso, sym);
	map = map__new2(start, dso);
	if (map)
		map__set_end(map, start + size);
	dso__put(dso);
	return map;
}

struct map *maps__find_module_stubs(struct maps *kmaps, u64 ip)
{
	struct neighbours found = { .ip = ip };
	struct map *stubs = NULL;
	u64 start;

	if (kmaps__e_machine(kmaps) != EM_S390)
		return NULL;
	maps__for_each_map(kmaps, find_neighbours, &found);

	if (found.above && dso__is_kmod(map__dso(found.above))) {
		/* The stubs are far smaller than the module, which starts on a page. */
		start = round_down(map__start(found.above) - map__size(found.above) / 4,
				   S390_PAGE_SIZE);
		start = max(start, found.end_below);
		stubs = start <= ip ? new_stubs_map(found.above, start) : NULL;
	}
	if (stubs && maps__insert(kmaps, stubs))
		map__zput(stubs);
	map__put(found.above);
	return stubs;
}
