// SPDX-License-Identifier: GPL-2.0
#include "whole.h"

#include <dwarf.h>

#include "lines.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/module.h"
#include "resolve/object/object.h"
#include "util/dwarf-aux.h"
#include "util/dso.h"

const struct dwarf_file *dso__whole_dwarf(struct dso *dso)
{
	struct lines *lines;

	mutex_lock(dso__lock(dso));
	lines = dso__whole_lines(dso);
	mutex_unlock(dso__lock(dso));
	return lines ? lines__file(lines) : NULL;
}

bool dso__dwarf_unit(struct dso *dso, size_t idx, Dwarf_Die *unit)
{
	bool found;

	mutex_lock(dso__lock(dso));
	found = lines__unit(dso__whole_lines(dso), idx, unit);
	mutex_unlock(dso__lock(dso));
	return found;
}

bool dso__dwarf_unit_at(struct dso *dso, u64 address, Dwarf_Die *unit)
{
	bool found;

	mutex_lock(dso__lock(dso));
	found = lines__unit_at(dso__whole_lines(dso), address, unit);
	mutex_unlock(dso__lock(dso));
	return found;
}

struct inliner_search {
	struct ranges *inliners;
	u32 unit;
};

static int add_inliner(Dwarf_Die *die, void *arg)
{
	struct inliner_search *search = arg;
	Dwarf_Attribute attr;
	Dwarf_Die origin;

	if (dwarf_tag(die) == DW_TAG_inlined_subroutine &&
	    dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attr), &origin) &&
	    origin.cu != die->cu)
		ranges__add(search->inliners, (uintptr_t)origin.addr, (uintptr_t)origin.addr + 1,
			    search->unit);
	return DIE_FIND_CB_CONTINUE;
}

bool dso__next_inliner(struct dso *dso, Dwarf_Die *function, u32 *pos, Dwarf_Die *unit)
{
	struct ranges *inliners = lines__inliners(dso__resolved(dso)->whole_lines);
	struct inliner_search search = { .inliners = inliners };
	u64 key = (uintptr_t)function->addr;
	const struct range *found;
	Dwarf_Die die;

	if (!inliners->nr) {
		/* This one is no function's. It says that the search has been made. */
		ranges__add(inliners, 0, 0, 0);
		for (; dso__dwarf_unit(dso, search.unit, unit); search.unit++)
			die_find_child(unit, add_inliner, &search, &die);
		ranges__finish(inliners);
	}

	*pos = *pos ?: ranges__count_up_to(inliners, key - 1);
	if (*pos >= inliners->nr || inliners->entries[*pos].start != key)
		return false;
	found = &inliners->entries[*pos];
	while (*pos < inliners->nr && inliners->entries[*pos].start == key &&
	       inliners->entries[*pos].value == found->value)
		++*pos;
	return dso__dwarf_unit(dso, found->value, unit);
}

Dwarf_CFI *dso__dwarf_eh_frame(struct dso *dso)
{
	const struct dwarf_file *file = dso__whole_dwarf(dso);
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	/* A module's addresses are those of libdw's copy. */
	Elf *elf = image && image->e_type != ET_REL ? image->elf : dwarf_getelf(file->dwarf);

	return elf && elf__section_bytes(elf, ".eh_frame") ? dwarf_getcfi_elf(elf) : NULL;
}

/* The file offset of a module's section. Only a module that is loaded has a layout. */
static bool section_offset(struct dso *dso, Elf *elf, Elf_Scn *scn, const GElf_Shdr *shdr,
			   u64 *file_offset)
{
	const struct elf_segment *segment;

	if (!dso__is_kmod(dso)) {
		*file_offset = module__section_offset(dso__file(dso, OBJECT_IMAGE), elf, scn);
		return true;
	}
	segment = elf_layout__section(dso__layout(dso), elf__section_name(elf, shdr));
	if (segment)
		*file_offset = segment->file_offset;
	return segment;
}

bool dso__dwarf_to_file_offset(struct dso *dso, u64 address, u64 *file_offset)
{
	const struct dwarf_file *file = dso__whole_dwarf(dso);
	Elf *elf = dwarf_file__placed_elf(file);
	GElf_Shdr shdr;
	Elf_Scn *scn;

	if (file->source->e_type != ET_REL)
		return elf_layout__file_offset(dso__layout(dso), address, file_offset);

	scn = elf_getscn(elf, elf__section_at(elf, address));
	if (!gelf_getshdr(scn, &shdr) || !shdr.sh_size ||
	    !section_offset(dso, elf, scn, &shdr, file_offset))
		return false;
	*file_offset += address - shdr.sh_addr;
	return true;
}

bool dso__file_offset_to_dwarf(struct dso *dso, u64 file_offset, u64 *address)
{
	const struct dwarf_file *file = dso__whole_dwarf(dso);
	Elf *elf = dwarf_file__placed_elf(file);
	GElf_Shdr shdr;
	Elf_Scn *scn;
	u64 start;

	if (file->source->e_type != ET_REL)
		return elf_layout__vaddr(dso__layout(dso), file_offset, address);

	elf__for_each_section(elf, scn, &shdr) {
		if ((shdr.sh_flags & SHF_EXECINSTR) &&
		    section_offset(dso, elf, scn, &shdr, &start) &&
		    file_offset - start < shdr.sh_size) {
			*address = shdr.sh_addr + file_offset - start;
			return true;
		}
	}
	return false;
}
