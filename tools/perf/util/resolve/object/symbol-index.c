// SPDX-License-Identifier: GPL-2.0
#include "symbol-index.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "elf-file.h"
#include "elf-symbols.h"
#include "module-map.h"
#include "object.h"
#include "plt.h"
#include "resolve/ranges.h"
#include "util/mutex.h"
#include "util/symbol.h"

/* A range's value is the entry's source, a flag, and its number in that source. */
enum source { SOURCE_SYMTAB, SOURCE_DYNSYM, SOURCE_PLT };
#define SOURCE_SHIFT 30
#define UNSIZED (1U << 29)
#define ENTRY_MASK (UNSIZED - 1)

/**
 * struct symbol_index - Symbols by file offset.
 * @lock: perf top looks symbols up from two threads.
 * @made: For the first range of each start, its symbol once that is made. The
 *        dso's tree owns them.
 */
struct symbol_index {
	struct mutex lock;
	struct ranges ranges;
	struct symbol **made;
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
	section->loaded = false;
	for (size_t i = 0; i < layout->nr && !section->loaded; i++) {
		const struct elf_segment *segment = &layout->segments[i];

		section->loaded = segment->section && !strcmp(segment->section, name);
		section->file_offset = segment->file_offset;
	}
}

static struct section *read_sections(const struct symbol_index *index, Elf *elf, size_t *nr)
{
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
			.file_offset = shdr.sh_offset,
			.loaded = shdr.sh_flags & SHF_ALLOC,
			.takes_labels = elf_section__takes_labels(name),
		};
		if (index->is_module)
			place_module_section(section, name, index->layout);
	}
	return sections;
}

static int add_table(struct symbol_index *index, enum source source, struct object_file *image)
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
	sections = read_sections(index, file->elf, &nr_sections);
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
			err = ranges__add(&index->ranges, start, start + sym.st_size, value);
		else
			err = ranges__add(&index->ranges, start, start + max(limit, vaddr) - vaddr,
					  value | UNSIZED);
	}
	free(sections);
	return err;
}

static int add_plt(struct symbol_index *index, struct object_file *image)
{
	const struct plt_stub *stub;
	int err = 0;
	u64 start;

	index->plt = plt__new(image);
	if (!index->plt)
		return -ENOMEM;
	for (u32 i = 0; !err && i <= ENTRY_MASK && (stub = plt__stub(index->plt, i)); i++) {
		if (elf_layout__file_offset(index->layout, stub->vaddr, &start))
			err = ranges__add(&index->ranges, start, start + stub->size,
					  (u32)SOURCE_PLT << SOURCE_SHIFT | i);
	}
	return err;
}

static int add_module_stubs(struct symbol_index *index)
{
	const struct elf_segment *stubs = &index->layout->segments[index->layout->nr - 1];

	return ranges__add(&index->ranges, stubs->file_offset, stubs->file_offset + stubs->size,
			   (u32)SOURCE_PLT << SOURCE_SHIFT);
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

static int symbol_index__fill(struct symbol_index *index, struct object_file *symbols,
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
		err = ranges__sort(&index->ranges);
	if (err)
		return err;

	end_unsized_symbols(&index->ranges);
	ranges__index(&index->ranges);
	index->made = calloc(index->ranges.nr, sizeof(*index->made));
	return index->made || !index->ranges.nr ? 0 : -ENOMEM;
}

int dso__index_symbols(struct dso *dso, struct object_file *symbols, struct object_file *image)
{
	struct symbol_index *index = zalloc(sizeof(*index));
	int err;

	if (!index)
		return -ENOMEM;
	mutex_init(&index->lock);
	index->layout = dso__layout(dso);
	index->is_module = dso__is_kmod(dso);
	dso__resolved(dso)->symbol_index = index;

	err = symbol_index__fill(index, symbols, image && image->elf ? image : NULL);
	if (err || !index->ranges.nr) {
		dso__free_symbol_index(dso);
		return err;
	}
	dso__resolved(dso)->symbols_pending = true;
	return index->ranges.nr;
}

void dso__free_symbol_index(struct dso *dso)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;

	if (!index)
		return;
	dso__resolved(dso)->symbols_pending = false;
	plt__delete(index->plt);
	ranges__exit(&index->ranges);
	mutex_destroy(&index->lock);
	free(index->made);
	zfree(&dso__resolved(dso)->symbol_index);
}

static struct symbol *make_elf_symbol(struct dso *dso, const struct symbol_index *index,
				      const struct range *range)
{
	const struct elf_symbols *table = &index->tables[range__source(range)];
	struct symbol *symbol;
	const char *name;
	char *demangled;
	GElf_Sym sym;
	u32 section;

	name = elf_symbols__get(table, range->value & ENTRY_MASK, &sym, &section);
	demangled = dso__demangle_sym(dso, /*kmodule=*/0, name);
	symbol = symbol__new(range->start, range->end - range->start, GELF_ST_BIND(sym.st_info),
			     GELF_ST_TYPE(sym.st_info), demangled ?: name);
	free(demangled);
	if (symbol)
		symbol->arch_sym = sym.st_other;
	return symbol;
}

static struct symbol *find(struct dso *dso, struct symbol_index *index, u64 file_offset);

static const char *ifunc_name(struct dso *dso, struct symbol_index *index, u64 resolver)
{
	const struct range *range;
	struct symbol *symbol;
	u64 start;

	if (!elf_layout__file_offset(index->layout, resolver, &start))
		return NULL;
	range = ranges__find(&index->ranges, start);
	if (!range || range->start != start || range__source(range) == SOURCE_PLT)
		return NULL;

	symbol = find(dso, index, start);
	if (symbol && (symbol__type(symbol) == STT_GNU_IFUNC || symbol__ifunc_alias(symbol)))
		return symbol->name;
	return NULL;
}

static struct symbol *make_plt_symbol(struct dso *dso, struct symbol_index *index,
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

static struct symbol *make_one_symbol(struct dso *dso, struct symbol_index *index,
				      const struct range *range)
{
	char name[128];

	if (range__source(range) != SOURCE_PLT)
		return make_elf_symbol(dso, index, range);
	if (!index->is_module)
		return make_plt_symbol(dso, index, range);

	dso__module_stubs_name(dso, name, sizeof(name));
	return symbol__new(range->start, range->end - range->start, STB_GLOBAL, STT_FUNC, name);
}

/* Make the symbol for all the ranges that share the start of range @first. */
static void make_symbol(struct dso *dso, struct symbol_index *index, u32 first)
{
	const struct range *range = &index->ranges.entries[first];
	const struct range *end = index->ranges.entries + index->ranges.nr;
	struct rb_root_cached *tree = __dso__symbols(dso);
	struct symbol *best = NULL;

	for (u64 start = range->start; range < end && range->start == start; range++) {
		bool is_stub = range__source(range) == SOURCE_PLT;
		struct symbol *next = make_one_symbol(dso, index, range);
		struct symbol *loser = next;

		if (!next)
			continue;
		/* mold has symbols for its stubs, but "name@plt" is what every tool expects. */
		if (!best || is_stub || symbol__choose_best(best, next) == SYMBOL_B) {
			loser = best;
			best = next;
		}
		if (!loser)
			continue;

		if (symbol__type(loser) == STT_GNU_IFUNC || symbol__ifunc_alias(loser))
			symbol__set_ifunc_alias(best, true);
		if (symbol_conf.allow_aliases)
			symbols__insert(tree, loser);
		else
			symbol__delete(loser);
	}
	if (best)
		symbols__insert(tree, best);
	index->made[first] = best;
}

static struct symbol *find(struct dso *dso, struct symbol_index *index, u64 file_offset)
{
	const struct range *range = ranges__find(&index->ranges, file_offset);
	struct symbol *symbol;
	u32 first;

	if (!range)
		return NULL;
	first = range - index->ranges.entries;
	while (first && index->ranges.entries[first - 1].start == range->start)
		first--;

	if (!index->made[first])
		make_symbol(dso, index, first);
	symbol = index->made[first];
	/* The alias that won may be shorter than the one that was hit. */
	return symbol && file_offset < symbol->end ? symbol : NULL;
}

struct symbol *dso__find_indexed_symbol(struct dso *dso, u64 file_offset)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;
	struct symbol *symbol;

	mutex_lock(&index->lock);
	symbol = find(dso, index, file_offset);
	mutex_unlock(&index->lock);
	return symbol;
}

void dso__make_pending_symbols(struct dso *dso)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;
	const struct range *entries = index->ranges.entries;

	mutex_lock(&index->lock);
	for (u32 i = 0; i < index->ranges.nr; i++) {
		if (!index->made[i] && (!i || entries[i - 1].start != entries[i].start))
			make_symbol(dso, index, i);
	}
	dso__resolved(dso)->symbols_pending = false;
	mutex_unlock(&index->lock);
}
