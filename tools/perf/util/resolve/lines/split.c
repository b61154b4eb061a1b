// SPDX-License-Identifier: GPL-2.0
#include "split.h"

#include <dwarf.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "package.h"
#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/elf-writer.h"
#include "resolve/object/object.h"
#include "stand-in.h"
#include "util/path.h"
#include "util/util.h"

/* The sections of a split unit, with their columns in a package's index (DWARF 5, 7.3.5.3). */
static const struct {
	const char *name;
	u32 column;
} unit_sections[] = {
	{ ".debug_info.dwo", 1 },     { ".debug_abbrev.dwo", 3 },   { ".debug_loc.dwo", 5 },
	{ ".debug_loclists.dwo", 5 }, { ".debug_rnglists.dwo", 8 }, { ".debug_str_offsets.dwo", 6 },
	{ ".debug_str.dwo", 0 },
};

struct request {
	struct dso *dso;
	struct split_package *package;
	const struct dwarf_file *binary;
	Dwarf_Die *skeleton;
	Dwarf_Half version;
	u64 id;
	struct dwarf_file *split;
	Dwarf_Die *die;
};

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

/* Just the unit, and plain. @share is set if @file is a package. */
static struct object_file *cut_unit(const struct request *request, struct object_file *file,
				    const struct package_unit *share)
{
	struct elf_writer strings = { .format.big_endian = file->big_endian };
	struct dwarf_section sections[ARRAY_SIZE(unit_sections)];
	struct object_file *image;
	size_t nr = 0;

	if (!share)
		hide_type_units(file->elf);
	for (size_t i = 0; i < ARRAY_SIZE(unit_sections); i++) {
		nr += dwarf_section__init(&sections[nr], file, unit_sections[i].name) &&
		      (!share || !unit_sections[i].column ||
		       package_unit__cut(share, unit_sections[i].column, &sections[nr]));
		if (!nr)
			return NULL;
	}
	if (share && nr > 2 && !strcmp(sections[nr - 2].name, ".debug_str_offsets.dwo"))
		package__cut_strings(&sections[nr - 1], &sections[nr - 2], request->version >= 5,
				     &strings);
	image = dwarf_image__new(file, sections, nr);
	free(strings.data);
	return image;
}

/* libdw does not say why it joined nothing. */
static enum object_fault find_fault(struct object_file *image, u64 wanted)
{
	Dwarf *dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	enum object_fault fault = OBJECT_FAULT__BAD_DWARF;
	Dwarf_CU *cu = NULL;
	u8 type;
	u64 id;

	while (dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, &type, NULL, NULL)) {
		if (type == DW_UT_split_compile &&
		    !dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &id, NULL, NULL) && id != wanted)
			fault = OBJECT_FAULT__UNIT_ID;
	}
	dwarf_end(dwarf);
	return fault;
}

/* Return: why it cannot be opened. */
static enum object_fault open_unit(struct request *request, struct object_file *file,
				   const struct package_unit *share)
{
	struct object_file *image = cut_unit(request, file, share);
	enum object_fault fault = OBJECT_FAULT__BAD_DWARF;
	int fd = image && image->elf ? object_file__fd(image) : -1;
	char path[32];

	if (fd >= 0) {
		scnprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		fault = stand_in__open(request->split, request->binary, request->skeleton, path,
				       request->die) ?
				OBJECT_FAULT__NONE :
				find_fault(image, request->id);
		/* libelf has mapped it. */
		close(fd);
	}
	object_file__delete(image);
	return fault;
}

static bool take_dwo(struct object_file *file, void *arg)
{
	struct request *request = arg;
	enum object_fault fault = file->elf ? open_unit(request, file, NULL) :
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
	struct package_unit share;
	enum object_fault fault;
	char name[PATH_MAX];

	if (!package->tried) {
		scnprintf(name, sizeof(name), "%s.dwp", perf_basename(dso__long_name(dso)));
		dso__find_beside(dso, request->binary->source, name, take_package, request);
		package->tried = true;
	}
	/* A package may leave out some units. */
	if (!package->plain || !package_unit__init(&share, package->plain, request->id))
		return false;
	fault = open_unit(request, package->plain, &share);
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

	if (dwarf_cu_info(skeleton->cu, &request.version, NULL, NULL, NULL, &request.id, NULL,
			  NULL))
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
