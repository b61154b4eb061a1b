// SPDX-License-Identifier: GPL-2.0
#include "skeleton.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <unistd.h>

#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/elf-writer.h"

/* What the stand-in needs of the binary. */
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

/* The form is DWARF 4's with the GNU extension, or that of DWARF 5, section 7.5.1.2. */
static void stand_in__write(struct stand_in *unit, Dwarf_Die *skeleton, const char *path)
{
	const size_t length_end = sizeof(u32) + sizeof(u64);
	struct elf_writer *info = &unit->info;
	Dwarf_Attribute attr;
	Dwarf_Half version;
	Dwarf_Word value;
	u8 address_size;
	u64 id;

	dwarf_cu_info(skeleton->cu, &version, NULL, NULL, NULL, &id, &address_size, NULL);
	elf_writer__uint(info, DWARF3_LENGTH_64_BIT, sizeof(u32));
	elf_writer__uint(info, 0, sizeof(u64));
	elf_writer__uint(info, version, sizeof(u16));
	if (version >= 5) {
		elf_writer__bytes(info, (u8[]){ DW_UT_skeleton, address_size }, 2);
		elf_writer__uint(info, /*debug_abbrev_offset=*/0, sizeof(u64));
		elf_writer__uint(info, id, sizeof(u64));
	} else {
		elf_writer__uint(info, /*debug_abbrev_offset=*/0, sizeof(u64));
		elf_writer__uint(info, address_size, sizeof(u8));
	}

	elf_writer__uint(info, /*abbreviation=*/1, sizeof(u8));
	elf_writer__bytes(&unit->abbrev, (u8[]){ 1, dwarf_tag(skeleton), DW_CHILDREN_no }, 3);
	if (version < 5)
		add_number(unit, DW_AT_GNU_dwo_id, DW_FORM_data8, id, sizeof(u64));
	add_string(unit, version < 5 ? DW_AT_GNU_dwo_name : DW_AT_dwo_name, path);
	add_string(unit, DW_AT_comp_dir,
		   dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attr)));
	if (!dwarf_lowpc(skeleton, &value))
		add_number(unit, DW_AT_low_pc, DW_FORM_addr, value, address_size);
	for (size_t i = 0; i < ARRAY_SIZE(offset_attributes); i++) {
		if (!dwarf_formudata(dwarf_attr(skeleton, offset_attributes[i], &attr), &value))
			add_number(unit, offset_attributes[i], DW_FORM_sec_offset, value,
				   sizeof(u64));
	}
	/* The end of the attributes, and of the table. */
	elf_writer__uint(&unit->abbrev, 0, 3);
	elf_writer__uint_at(info, sizeof(u32), info->size - length_end, sizeof(u64));
}

/* Make the bytes of @from's section @name, not a copy of them, those of @image's. */
static void lend_section(struct object_file *image, Elf *from, const char *name)
{
	GElf_Shdr shdr;
	Elf_Scn *scn = elf__section(image->elf, name, &shdr);
	Elf_Data *views[] = { elf_rawdata(scn, NULL), elf_getdata(scn, NULL) };
	Elf_Data *bytes = elf__section_bytes(from, name);

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (views[i]) {
			views[i]->d_buf = bytes ? bytes->d_buf : NULL;
			views[i]->d_size = bytes ? bytes->d_size : 0;
		}
	}
}

static struct object_file *stand_in__image(Dwarf_Die *skeleton, struct object_file *model,
					   const char *path)
{
	struct stand_in unit = { .info.format.big_endian = model->big_endian };
	struct dwarf_section sections[ARRAY_SIZE(borrowed_sections) + 2];
	struct object_file *image = NULL;
	size_t nr;

	stand_in__write(&unit, skeleton, path);
	for (nr = 0; nr < ARRAY_SIZE(borrowed_sections); nr++)
		sections[nr] = dwarf_section__plain(borrowed_sections[nr], "", 1);
	sections[nr++] = dwarf_section__plain(".debug_info", unit.info.data, unit.info.size);
	sections[nr++] = dwarf_section__plain(".debug_abbrev", unit.abbrev.data, unit.abbrev.size);
	if (!unit.info.failed && !unit.abbrev.failed)
		image = dwarf_image__new(model, sections, nr);
	free(unit.info.data);
	free(unit.abbrev.data);

	for (nr = 0; image && image->elf && nr < ARRAY_SIZE(borrowed_sections); nr++)
		lend_section(image, dwarf_getelf(dwarf_cu_getdwarf(skeleton->cu)),
			     borrowed_sections[nr]);
	return image;
}

/* libdw does not say why it joined nothing. */
static enum object_fault find_fault(struct object_file *other_half, Dwarf_Die *skeleton)
{
	Dwarf *dwarf = dwarf_begin_elf(other_half->elf, DWARF_C_READ, NULL);
	enum object_fault fault = OBJECT_FAULT__BAD_DWARF;
	Dwarf_CU *cu = NULL;
	u64 id, wanted;
	u8 type;

	dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &wanted, NULL, NULL);
	while (dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, &type, NULL, NULL)) {
		if (type == DW_UT_split_compile &&
		    !dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &id, NULL, NULL) && id != wanted)
			fault = OBJECT_FAULT__UNIT_ID;
	}
	dwarf_end(dwarf);
	return fault;
}

enum object_fault skeleton__join(Dwarf_Die *skeleton, struct object_file *other_half,
				 struct dwarf_file *joined, Dwarf_Die *die)
{
	int fd = object_file__fd(other_half);
	char path[32];
	Dwarf_CU *cu;

	scnprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	*joined = (struct dwarf_file){ .plain = stand_in__image(skeleton, other_half, path) };
	if (joined->plain && joined->plain->elf)
		joined->dwarf = dwarf_begin_elf(joined->plain->elf, DWARF_C_READ, NULL);
	if (!joined->dwarf || dwarf_get_units(joined->dwarf, NULL, &cu, NULL, NULL, NULL, die))
		die->cu = NULL;
	/* libelf has mapped it. */
	if (fd >= 0)
		close(fd);
	if (die->cu)
		return OBJECT_FAULT__NONE;
	dwarf_file__exit(joined);
	return find_fault(other_half, skeleton);
}
