// SPDX-License-Identifier: GPL-2.0
/* An ELF file: its headers, layout, symbols, PLT and MiniDebugInfo. */
#include "fuzz.h"
#include "resolve/object/module.h"
#include "util/map.h"
#include "util/symbol.h"

static void find_symbol(const struct fuzz_object *object, u64 file_offset)
{
	const struct elf_layout *layout = &object->file->layout;
	struct symbol *sym = map__find_symbol(object->map, file_offset);
	u64 vaddr;

	assert(!sym || (sym->start <= file_offset && file_offset < sym->end));
	if (elf_layout__vaddr(layout, file_offset, &vaddr))
		assert(elf_layout__at_vaddr(layout, vaddr));
}

void fuzz(const u8 *data, size_t size)
{
	struct elf_layout as_module = {}, anchored = {};
	struct fuzz_object object;

	if (!fuzz_object__init(&object, "/input", data, size))
		return;
	map__load(object.map);
	fuzz_object__visit_offsets(&object, find_symbol);
	map__find_symbol_by_name(object.map, "main");

	module__layout(object.file, &as_module);
	elf_layout__exit(&as_module);
	elf_layout__anchor(&anchored, &object.file->layout, 0x1000, 0x1000);
	elf_layout__exit(&anchored);
	fuzz_object__exit(&object);
}
