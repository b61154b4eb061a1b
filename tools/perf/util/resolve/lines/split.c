// SPDX-License-Identifier: GPL-2.0
#include "split.h"

#include <dwarf.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/object.h"
#include "util/path.h"
#include "util/util.h"

#define INDEX_HEADER_SIZE 16

/* The sections of a split unit, with their columns in a package's index (DWARF 5, 7.3.5.3). */
static const struct {
	const char *name;
	u32 column;
} unit_sections[] = {
	{ ".debug_info.dwo", 1 },     { ".debug_abbrev.dwo", 3 }, { ".debug_str_offsets.dwo", 6 },
	{ ".debug_rnglists.dwo", 8 }, { ".debug_str.dwo", 0 },
};

struct request {
	struct dso *dso;
	struct split_package *package;
	const struct dwarf_file *binary;
	Dwarf_Die *skeleton;
	u64 id;
	struct dwarf_file *split;
	Dwarf_Die *die;
};

/* The fields of a package's .debug_cu_index. Reading past its end gives 0. */
struct unit_index {
	const Elf_Data *data;
	bool big_endian;
	u64 nr_columns, nr_units, nr_slots;
};

static u64 index_field(const struct unit_index *index, u64 offset, size_t size)
{
	if (offset + size > index->data->d_size)
		return 0;
	return read_uint(index->data->d_buf + offset, size, index->big_endian);
}

/* The row of unit @id, counted from 1, or 0. */
static u64 unit_index__row(const struct unit_index *index, u64 id)
{
	u64 mask = index->nr_slots - 1, slot = id & mask;

	for (u64 tries = 0; tries < index->nr_slots; tries++) {
		u64 row = index_field(index, INDEX_HEADER_SIZE + index->nr_slots * 8 + slot * 4, 4);

		if (!row || index_field(index, INDEX_HEADER_SIZE + slot * 8, 8) == id)
			return row;
		slot = (slot + ((id >> 32 & mask) | 1)) & mask;
	}
	return 0;
}

/* Narrow @section to the share of the unit in @row. */
static bool unit_index__cut(const struct unit_index *index, u64 row, u32 column_id,
			    struct dwarf_section *section)
{
	u64 ids = INDEX_HEADER_SIZE + index->nr_slots * 12, row_size = index->nr_columns * 4;

	for (u64 column = 0; column < row_size && ids + column < index->data->d_size; column += 4) {
		u64 offset = index_field(index, ids + row * row_size + column, 4);
		u64 size = index_field(index, ids + (index->nr_units + row) * row_size + column, 4);

		if (index_field(index, ids + column, 4) != column_id)
			continue;
		if (offset + size > section->size)
			return false;
		section->data += offset;
		section->size = size;
		return size;
	}
	return false;
}

/* The binary's section @from, from the unit's base on, under the name @name. */
static bool skeleton_share(const struct request *request, const char *from, const char *name,
			   Dwarf_Word base, Dwarf_Word limit, struct dwarf_section *section)
{
	Elf_Data *data = elf__section_bytes(dwarf_getelf(request->binary->dwarf), from);

	if (!data || base >= data->d_size)
		return false;
	*section = (struct dwarf_section){
		.name = name,
		.data = data->d_buf + base,
		.size = min_t(u64, data->d_size - base, limit),
	};
	return true;
}

static Dwarf_Word skeleton_value(const struct request *request, int name, int gnu_name)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;

	if (!dwarf_attr(request->skeleton, name, &attr) &&
	    !dwarf_attr(request->skeleton, gnu_name, &attr))
		return 0;
	return dwarf_formudata(&attr, &value) ? 0 : value;
}

/*
 * The address and range tables do not say where a unit's share ends. Nothing
 * in real code comes near this many bytes of them for each byte of DIEs.
 */
#define MAX_TABLE_RATIO 32

static size_t add_skeleton_shares(const struct request *request, struct dwarf_section *sections,
				  size_t info_size)
{
	Dwarf_Word limit = (u64)info_size * MAX_TABLE_RATIO;
	size_t nr = 0;

	nr += skeleton_share(request, ".debug_addr", ".debug_addr.dwo",
			     skeleton_value(request, DW_AT_addr_base, DW_AT_GNU_addr_base), limit,
			     &sections[nr]);
	nr += skeleton_share(request, ".debug_ranges", ".debug_ranges.dwo",
			     skeleton_value(request, DW_AT_GNU_ranges_base, DW_AT_GNU_ranges_base),
			     limit, &sections[nr]);
	return nr;
}

static enum object_fault find_unit(struct request *request)
{
	enum object_fault fault = OBJECT_FAULT__BAD_DWARF;
	Dwarf_CU *cu = NULL;
	u8 type;
	u64 id;

	while (!dwarf_get_units(request->split->dwarf, cu, &cu, NULL, &type, request->die, NULL)) {
		if (type != DW_UT_split_compile ||
		    dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &id, NULL, NULL))
			continue;
		if (id == request->id)
			return OBJECT_FAULT__NONE;
		fault = OBJECT_FAULT__UNIT_ID;
	}
	return fault;
}

/* gcc gives each type unit a section of this name too. The compile unit's is the last. */
static void hide_type_units(Elf *elf)
{
	const char *name = unit_sections[0].name;
	size_t nr = 0;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, &shdr)
		nr += !strcmp(elf__section_name(elf, &shdr), name);
	elf__for_each_section(elf, scn, &shdr) {
		if (nr > 1 && !strcmp(elf__section_name(elf, &shdr), name)) {
			shdr.sh_name = 0;
			gelf_update_shdr(scn, &shdr);
			nr--;
		}
	}
}

/* Make @image's section of that name @bytes, which are not copied and must outlive it. */
static void lend_section(struct object_file *image, const struct dwarf_section *bytes)
{
	GElf_Shdr shdr;
	Elf_Scn *scn = elf__section(image->elf, bytes->name, &shdr);
	Elf_Data *views[] = { elf_rawdata(scn, NULL), elf_getdata(scn, NULL) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (views[i]) {
			views[i]->d_buf = (void *)bytes->data;
			views[i]->d_size = bytes->size;
		}
	}
}

/* @index and @row are set if @file is a package. Return: why it cannot be opened. */
static enum object_fault open_unit(struct request *request, struct object_file *file,
				   const struct unit_index *index, u64 row)
{
	struct dwarf_section sections[ARRAY_SIZE(unit_sections) + 2], strings = {};
	struct dwarf_file *split = request->split;
	enum object_fault fault;
	size_t nr = 0;

	if (!index)
		hide_type_units(file->elf);
	for (size_t i = 0; i < ARRAY_SIZE(unit_sections); i++) {
		nr += dwarf_section__init(&sections[nr], file, unit_sections[i].name) &&
		      (!index || !unit_sections[i].column ||
		       unit_index__cut(index, row, unit_sections[i].column, &sections[nr]));
		if (!nr)
			return OBJECT_FAULT__BAD_DWARF;
	}
	/* All the units of a package share its strings, so none gets a copy. */
	if (index && !strcmp(sections[nr - 1].name, ".debug_str.dwo") && sections[nr - 1].size) {
		strings = sections[nr - 1];
		sections[nr - 1].size = 1;
	}
	nr += add_skeleton_shares(request, &sections[nr], sections[0].size);

	*split = (struct dwarf_file){ .plain = dwarf_image__new(file, sections, nr) };
	if (split->plain && split->plain->elf) {
		if (strings.size)
			lend_section(split->plain, &strings);
		split->dwarf = dwarf_begin_elf(split->plain->elf, DWARF_C_READ, NULL);
	}
	fault = split->dwarf ? find_unit(request) : OBJECT_FAULT__BAD_DWARF;
	if (fault)
		dwarf_file__exit(split);
	return fault;
}

static bool take_dwo(struct object_file *file, void *arg)
{
	struct request *request = arg;
	enum object_fault fault = file->elf ? open_unit(request, file, NULL, 0) :
					      OBJECT_FAULT__NOT_ELF;

	if (fault || file->fault) {
		object_file__reject(file, file->fault ?: fault);
		dso__keep_file(request->dso, file);
	} else {
		object_file__delete(file);
	}
	return !fault;
}

bool skeleton__cached_name(Dwarf_Die *skeleton, char *buf, size_t size)
{
	u64 id;

	if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL))
		return false;
	scnprintf(buf, size, "%016" PRIx64 ".dwo", id);
	return true;
}

bool skeleton__find_dwo(Dwarf_Die *skeleton, struct dso *dso, const struct object_file *binary,
			bool (*fn)(struct object_file *file, void *arg), void *arg)
{
	const char *name, *dir;
	Dwarf_Attribute attr;
	char path[PATH_MAX];

	name = dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attr) ?:
					dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attr));
	dir = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attr));
	if (!name)
		return false;

	if (name[0] != '/' && dir) {
		path__join(path, sizeof(path), dir, name);
		if (dso__find_beside(dso, binary, path, fn, arg))
			return true;
	}
	return dso__find_beside(dso, binary, name, fn, arg) ||
	       (skeleton__cached_name(skeleton, path, sizeof(path)) &&
		dso__find_beside(dso, binary, path, fn, arg));
}

static bool take_package(struct object_file *file, void *arg)
{
	const char *names[ARRAY_SIZE(unit_sections) + 2] = { ".debug_cu_index" };
	struct request *request = arg;
	struct split_package *package = request->package;

	file = dso__keep_file(request->dso, file);
	if (!file)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(unit_sections); i++)
		names[i + 1] = unit_sections[i].name;
	package->source = file;
	package->plain = file->elf ? dwarf_image__plain(file, names) : NULL;
	if (package->plain && package->plain->elf)
		return true;
	object_file__blame(file, OBJECT_FAULT__NOT_ELF);
	split_package__exit(package);
	return false;
}

static bool find_in_package(struct request *request)
{
	struct split_package *package = request->package;
	struct dso *dso = request->dso;
	struct unit_index index = {};
	enum object_fault fault;
	char name[PATH_MAX];
	u64 row;

	if (!package->tried) {
		scnprintf(name, sizeof(name), "%s.dwp", perf_basename(dso__long_name(dso)));
		dso__find_beside(dso, request->binary->source, name, take_package, request);
		package->tried = true;
	}
	index.data = package->plain ? elf__section_bytes(package->plain->elf, ".debug_cu_index") :
				      NULL;
	if (!index.data)
		return false;

	index.big_endian = package->plain->big_endian;
	index.nr_columns = index_field(&index, 4, 4);
	index.nr_units = index_field(&index, 8, 4);
	index.nr_slots = min_t(u64, index_field(&index, 12, 4), index.data->d_size);
	row = unit_index__row(&index, request->id);
	/* A package may leave out some units. */
	if (!row)
		return false;
	fault = open_unit(request, package->plain, &index, row);
	if (fault)
		object_file__blame(package->source, fault);
	return !fault;
}

bool split_unit__init(struct dwarf_file *split, Dwarf_Die *die, struct split_package *package,
		      struct dso *dso, const struct dwarf_file *binary, Dwarf_Die *skeleton)
{
	struct request request = {
		.dso = dso,
		.package = package,
		.binary = binary,
		.skeleton = skeleton,
		.split = split,
		.die = die,
	};

	if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &request.id, NULL, NULL))
		return false;
	return find_in_package(&request) ||
	       skeleton__find_dwo(skeleton, dso, binary->source, take_dwo, &request);
}

void split_package__exit(struct split_package *package)
{
	if (package->plain != package->source)
		object_file__delete(package->plain);
	package->plain = NULL;
	package->source = NULL;
}
