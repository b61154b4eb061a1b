// SPDX-License-Identifier: GPL-2.0
#include "elf-index.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "elf-file.h"
#include "elf-symbols.h"
#include "module-map.h"
#include "module.h"
#include "object.h"
#include "plt.h"
#include "symbol-index.h"
#include "util/symbol.h"

/* A range's value is the entry's source, a flag, and its number in that source. */
enum source { SOURCE_SYMTAB, SOURCE_DYNSYM, SOURCE_PLT };
#define SOURCE_SHIFT 30
/* mold has symbols for its stubs, but "name@plt" is what every tool expects. */
_Static_assert((u32)SOURCE_PLT << SOURCE_SHIFT == SYMBOL_INDEX__PREFERRED, "stubs win");
#define UNSIZED (1U << 29)
#define ENTRY_MASK (UNSIZED - 1)

struct elf_index {
	struct symbol_index base;
	struct elf_symbols tables[SOURCE_PLT];
	struct plt *plt;
	const struct elf_layout *layout;
	bool is_module;
};

/* What the symbols of one section need to know about it. */
struct section {
	u64 end;
	u64 file_offset;
	bool loaded;
	bool takes_labels;
};

/* A module's debug file numbers its sections otherwise, so they go by name. */
static void place_module_section(struct section *section, const char *name,
				 const struct elf_layout *layout)
{
	const struct elf_segment *segment = elf_layout__section(layout, name);

	section->loaded = segment;
	if (segment)
		section->file_offset = segment->file_offset;
}

static struct section *read_sections(const struct elf_index *index, const struct object_file *file,
				     const struct object_file *image, size_t *nr)
{
	Elf *elf = file->elf;
	struct section *sections;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	if (elf_getshdrnum(elf, nr))
		*nr = 0;
	sections = calloc(*nr + 1, sizeof(*sections));
	if (!sections)
		return NULL;

	elf__for_each_section(elf, scn, &shdr) {
		const char *name = elf__section_name(elf, &shdr);
		struct section *section = &sections[elf_ndxscn(scn)];

		*section = (struct section){
			.end = shdr.sh_addr + shdr.sh_size,
			.loaded = shdr.sh_flags & SHF_ALLOC,
			.takes_labels = elf_section__takes_labels(name),
		};
		if (index->is_module)
			place_module_section(section, name, index->layout);
		else if (file->e_type == ET_REL)
			section->file_offset = module__section_offset(image, elf, scn);
	}
	return sections;
}

static int add_table(struct elf_index *index, enum source source, struct object_file *image)
{
	const struct elf_symbols *table = &index->tables[source];
	const struct object_file *file = table->file;
	const struct elf_segment *segment = NULL;
	struct section *sections;
	size_t nr_sections;
	GElf_Shdr opd;
	int err = 0;

	if (table->nr > ENTRY_MASK)
		return -E2BIG;
	sections = read_sections(index, file, image, &nr_sections);
	if (!sections)
		return -ENOMEM;
	if (!image || file->e_machine != EM_PPC64 || file->e_type == ET_REL ||
	    !elf__section(image->elf, ".opd", &opd))
		opd = (GElf_Shdr){ .sh_size = 0 };

	for (u32 i = 0; i < table->nr && !err; i++) {
		u32 value = source << SOURCE_SHIFT | i, section_idx;
		const struct section *section;
		u64 vaddr, start, limit;
		const char *name;
		GElf_Sym sym;

		name = elf_symbols__get(table, i, &sym, &section_idx);
		if (!section_idx || !elf_sym__is_wanted(&sym, name, file->e_machine))
			continue;
		section = section_idx < nr_sections ? &sections[section_idx] : NULL;
		if ((section && !section->loaded) ||
		    (index->is_module && is_ignored_kernel_symbol(name)))
			continue;
		if (GELF_ST_TYPE(sym.st_info) == STT_NOTYPE && !(section && section->takes_labels))
			continue;

		vaddr = elf_sym__code_address(&sym, file->e_machine, image, &opd);
		if (file->e_type == ET_REL) {
			/* A module, or an object file that some runtime maps as it is. */
			if (!section)
				continue;
			start = vaddr + section->file_offset;
			limit = section->end;
		} else {
			if (!segment || vaddr - segment->vaddr >= segment->size)
				segment = elf_layout__at_vaddr(index->layout, vaddr);
			if (!segment)
				continue;
			start = vaddr - segment->vaddr + segment->file_offset;
			limit = section && vaddr == sym.st_value ? section->end :
								   segment->vaddr + segment->size;
		}

		if (sym.st_size)
			err = ranges__add(&index->base.ranges, start, start + sym.st_size, value);
		else
			err = ranges__add(&index->base.ranges, start,
					  start + max(limit, vaddr) - vaddr, value | UNSIZED);
	}
	free(sections);
	return err;
}

static int add_plt(struct elf_index *index, struct object_file *image)
{
	const struct plt_stub *stub;
	int err = 0;
	u64 start;

	index->plt = plt__new(image);
	if (!index->plt)
		return -ENOMEM;
	for (u32 i = 0; !err && i <= ENTRY_MASK && (stub = plt__stub(index->plt, i)); i++) {
		if (elf_layout__file_offset(index->layout, stub->vaddr, &start))
			err = ranges__add(&index->base.ranges, start, start + stub->size,
					  (u32)SOURCE_PLT << SOURCE_SHIFT | i);
	}
	return err;
}

static int add_module_stubs(struct elf_index *index)
{
	const struct elf_segment *stubs = &index->layout->segments[index->layout->nr - 1];

	return ranges__add(&index->base.ranges, stubs->file_offset,
			   stubs->file_offset + stubs->size, (u32)SOURCE_PLT << SOURCE_SHIFT);
}

static enum source range__source(const struct range *range)
{
	return range->value >> SOURCE_SHIFT;
}

/*
 * A symbol without a size reaches to the next symbol, but not out of its
 * section. Of the aliases in one table only the last does, which decides
 * between their names as symbols__fixup_end() would.
 */
static void end_unsized_symbols(struct ranges *ranges)
{
	u64 next_start = UINT64_MAX;

	for (u32 i = ranges->nr; i-- > 0;) {
		struct range *range = &ranges->entries[i], *next = range + 1;
		bool has_alias = i + 1 < ranges->nr && next->start == range->start;

		if (i + 1 < ranges->nr && !has_alias)
			next_start = next->start;
		if (!(range->value & UNSIZED))
			continue;
		if (has_alias && range__source(next) == range__source(range))
			range->end = range->start;
		else
			range->end = min(range->end, next_start);
	}
}

static int elf_index__fill(struct elf_index *index, struct object_file *symbols,
			   struct object_file *image)
{
	bool has_symtab = elf_symbols__init(&index->tables[SOURCE_SYMTAB], symbols, SHT_SYMTAB);
	/* MiniDebugInfo leaves out what the image's dynamic table has. */
	bool needs_dynsym = !has_symtab || symbols->fault ||
			    symbols->origin == DSO_BINARY_TYPE__GNU_DEBUGDATA;
	int err = has_symtab ? add_table(index, SOURCE_SYMTAB, image) : 0;

	if (!err && elf_symbols__init(&index->tables[SOURCE_DYNSYM], needs_dynsym ? image : symbols,
				      SHT_DYNSYM))
		err = add_table(index, SOURCE_DYNSYM, image);
	if (!err && index->is_module)
		err = add_module_stubs(index);
	else if (!err && image)
		err = add_plt(index, image);
	if (!err)
		err = ranges__sort(&index->base.ranges);
	if (!err)
		end_unsized_symbols(&index->base.ranges);
	return err;
}

static struct symbol *make_elf_symbol(struct dso *dso, const struct elf_index *index,
				      const struct range *range)
{
	const struct elf_symbols *table = &index->tables[range__source(range)];
	struct symbol *symbol;
	const char *name;
	char *demangled;
	GElf_Sym sym;
	u32 section;

	name = elf_symbols__get(table, range->value & ENTRY_MASK, &sym, &section);
	if (!name[0])
		return NULL;
	demangled = dso__demangle_sym(dso, /*kmodule=*/0, name);
	symbol = symbol__new(range->start, range->end - range->start, GELF_ST_BIND(sym.st_info),
			     GELF_ST_TYPE(sym.st_info), demangled ?: name);
	free(demangled);
	if (symbol)
		symbol->arch_sym = sym.st_other;
	return symbol;
}

static const char *ifunc_name(struct dso *dso, struct elf_index *index, u64 resolver)
{
	const struct range *range;
	struct symbol *symbol;
	u64 start;

	if (!elf_layout__file_offset(index->layout, resolver, &start))
		return NULL;
	range = ranges__find(&index->base.ranges, start);
	if (!range || range->start != start || range__source(range) == SOURCE_PLT)
		return NULL;

	symbol = symbol_index__find(&index->base, dso, start);
	if (symbol && (symbol__type(symbol) == STT_GNU_IFUNC || symbol__ifunc_alias(symbol)))
		return symbol->name;
	return NULL;
}

static struct symbol *make_plt_symbol(struct dso *dso, struct elf_index *index,
				      const struct range *range)
{
	const struct plt_stub *stub = plt__stub(index->plt, range->value & ENTRY_MASK);
	char *demangled = NULL, *name;
	struct symbol *symbol;
	const char *target;
	u64 resolver;
	int len;

	if (!stub->got_slot)
		return symbol__new(range->start, stub->size, STB_GLOBAL, STT_FUNC, ".plt");

	target = plt__target(index->plt, stub, &resolver);
	if (target[0])
		demangled = dso__demangle_sym(dso, /*kmodule=*/0, target);
	else
		target = resolver ? ifunc_name(dso, index, resolver) : NULL;

	if (target)
		len = asprintf(&name, "%s@plt", demangled ?: target);
	else
		len = asprintf(&name, "offset_%#" PRIx64 "@plt", range->start);
	free(demangled);
	if (len < 0)
		return NULL;

	symbol = symbol__new(range->start, stub->size, STB_GLOBAL, STT_FUNC, name);
	free(name);
	return symbol;
}

static struct symbol *elf_index__make(struct symbol_index *base, struct dso *dso,
				      const struct range *range)
{
	struct elf_index *index = container_of(base, struct elf_index, base);

	if (range__source(range) != SOURCE_PLT)
		return make_elf_symbol(dso, index, range);
	if (!index->is_module)
		return make_plt_symbol(dso, index, range);
	return dso__new_module_stubs(dso, range->start, range->end - range->start);
}

static void elf_index__delete(struct symbol_index *base)
{
	struct elf_index *index = container_of(base, struct elf_index, base);

	plt__delete(index->plt);
	free(index);
}

int dso__index_elf_symbols(struct dso *dso, struct object_file *symbols, struct object_file *image)
{
	struct elf_index *index = zalloc(sizeof(*index));
	int err, nr;

	if (!index)
		return -ENOMEM;
	index->base.make = elf_index__make;
	index->base.delete = elf_index__delete;
	index->base.nested = true;
	index->layout = dso__layout(dso);
	index->is_module = dso__is_kmod(dso);

	err = elf_index__fill(index, symbols, image && image->elf ? image : NULL);
	if (err)
		ranges__exit(&index->base.ranges);
	nr = dso__set_symbol_index(dso, &index->base);
	return err ?: nr;
}
