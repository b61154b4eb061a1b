// SPDX-License-Identifier: GPL-2.0
#include "stand-in.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <stdlib.h>

#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/elf-writer.h"
#include "resolve/object/file.h"

/* What the stand-in needs of the binary. The first may be in a file of its own. */
static const char *const borrowed_sections[] = {
	".debug_line", ".debug_line_str", ".debug_str", ".debug_addr", ".debug_ranges",
};

/* Its attributes that are offsets into those. */
static const u16 offset_attributes[] = {
	DW_AT_stmt_list,
	DW_AT_addr_base,
	DW_AT_GNU_addr_base,
	DW_AT_GNU_ranges_base,
};

/* A unit of one DIE, in 64-bit DWARF so that any offset fits. */
struct stand_in {
	struct elf_writer info, abbrev;
};

static void add_attribute(struct stand_in *unit, u16 name, u8 form)
{
	/* A LEB128 of two bytes. */
	const u8 spec[] = { name | 0x80, name >> 7, form };

	elf_writer__bytes(&unit->abbrev, spec, sizeof(spec));
}

static void add_number(struct stand_in *unit, u16 name, u8 form, u64 value, size_t size)
{
	add_attribute(unit, name, form);
	elf_writer__uint(&unit->info, value, size);
}

static void add_string(struct stand_in *unit, u16 name, const char *value)
{
	if (!value)
		return;
	add_attribute(unit, name, DW_FORM_string);
	elf_writer__string(&unit->info, value);
}

/* It is of DWARF 4, unless it is the skeleton of a unit of DWARF 5 (section 7.5.1.2). */
static void stand_in__write(struct stand_in *unit, Dwarf_Die *real, const char *path)
{
	const size_t length_end = sizeof(u32) + sizeof(u64);
	struct elf_writer *info = &unit->info;
	Dwarf_Attribute attr;
	Dwarf_Half version;
	Dwarf_Word value;
	u8 address_size;
	bool is_v5;
	u64 id;

	dwarf_cu_info(real->cu, &version, NULL, NULL, NULL, &id, &address_size, NULL);
	is_v5 = path && version >= 5;
	elf_writer__uint(info, DWARF3_LENGTH_64_BIT, sizeof(u32));
	elf_writer__uint(info, 0, sizeof(u64));
	elf_writer__uint(info, is_v5 ? 5 : 4, sizeof(u16));
	if (is_v5) {
		elf_writer__bytes(info, (u8[]){ DW_UT_skeleton, address_size }, 2);
		elf_writer__uint(info, 0, sizeof(u64)); /* debug_abbrev_offset */
		elf_writer__uint(info, id, sizeof(u64));
	} else {
		elf_writer__uint(info, 0, sizeof(u64)); /* debug_abbrev_offset */
		elf_writer__uint(info, address_size, sizeof(u8));
	}

	elf_writer__uint(info, 1, sizeof(u8)); /* The abbreviation code. */
	elf_writer__bytes(&unit->abbrev,
			  (u8[]){ 1, is_v5 ? DW_TAG_skeleton_unit : DW_TAG_compile_unit,
				  DW_CHILDREN_no },
			  3);
	if (path && !is_v5)
		add_number(unit, DW_AT_GNU_dwo_id, DW_FORM_data8, id, sizeof(u64));
	add_string(unit, is_v5 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name, path);
	add_string(unit, DW_AT_comp_dir, dwarf_formstring(dwarf_attr(real, DW_AT_comp_dir, &attr)));
	if (!dwarf_lowpc(real, &value))
		add_number(unit, DW_AT_low_pc, DW_FORM_addr, value, address_size);
	for (size_t i = 0; i < ARRAY_SIZE(offset_attributes); i++) {
		if (unit_die__offset(real, offset_attributes[i], &value))
			add_number(unit, offset_attributes[i], DW_FORM_sec_offset, value,
				   sizeof(u64));
	}
	/* The end of the attributes, and of the table. */
	elf_writer__uint(&unit->abbrev, 0, 3);
	elf_writer__uint_at(info, sizeof(u32), info->size - length_end, sizeof(u64));
}

/* Make @bytes, not a copy of them, those of @image's section @name. */
static void lend_section(struct object_file *image, const char *name, const Elf_Data *bytes)
{
	GElf_Shdr shdr;
	Elf_Scn *scn = elf__section(image->elf, name, &shdr);
	Elf_Data *views[] = { elf_rawdata(scn, NULL), elf_getdata(scn, NULL) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (views[i]) {
			views[i]->d_buf = bytes ? bytes->d_buf : NULL;
			views[i]->d_size = bytes ? bytes->d_size : 0;
		}
	}
}

static struct object_file *stand_in__image(Dwarf_Die *real, struct object_file *model,
					   const char *path)
{
	struct stand_in unit = { .info.format.big_endian = model->big_endian };
	struct dwarf_section sections[ARRAY_SIZE(borrowed_sections) + 2];
	struct object_file *image = NULL;
	size_t nr;

	stand_in__write(&unit, real, path);
	for (nr = 0; nr < ARRAY_SIZE(borrowed_sections); nr++)
		sections[nr] = dwarf_section__plain(borrowed_sections[nr], "", 1);
	sections[nr++] = dwarf_section__plain(".debug_info", unit.info.data, unit.info.size);
	sections[nr++] = dwarf_section__plain(".debug_abbrev", unit.abbrev.data, unit.abbrev.size);
	if (!unit.info.failed && !unit.abbrev.failed)
		image = dwarf_image__new(model, sections, nr);
	free(unit.info.data);
	free(unit.abbrev.data);
	return image;
}

bool stand_in__open(struct dwarf_file *file, const struct dwarf_file *of, Dwarf_Die *unit,
		    const char *dwo_path, Dwarf_Die *die)
{
	Elf *elf = dwarf_getelf(of->dwarf), *lines = of->line_tables ? of->line_tables->elf : elf;
	Dwarf_CU *cu;

	*file = (struct dwarf_file){ .plain = stand_in__image(unit, of->source, dwo_path) };
	if (file->plain && file->plain->elf) {
		for (size_t i = 0; i < ARRAY_SIZE(borrowed_sections); i++)
			lend_section(file->plain, borrowed_sections[i],
				     elf__section_bytes(i ? elf : lines, borrowed_sections[i]));
		file->dwarf = dwarf_begin_elf(file->plain->elf, DWARF_C_READ, NULL);
	}
	if (file->dwarf &&
	    !dwarf_get_units(file->dwarf, NULL, &cu, NULL, NULL, dwo_path ? NULL : die,
			     dwo_path ? die : NULL) &&
	    die->cu)
		return true;
	dwarf_file__exit(file);
	return false;
}
