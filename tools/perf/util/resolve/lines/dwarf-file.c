// SPDX-License-Identifier: GPL-2.0
#include "dwarf-file.h"

#include <dwarf.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/elf-symbols.h"
#include "resolve/object/elf-repair.h"
#include "resolve/object/object.h"

#define DEBUG_SUP_NAME_OFFSET 3

/* A larger .debug_line is inflated when a line is first wanted, which may be never. */
#define EAGER_LINES_SIZE (256 << 10)

/* Not the locations of variables, nor macros: they can be half of the whole. */
static const char *const wanted_sections[] = {
	".debug_line",
	".debug_info",
	".debug_abbrev",
	".debug_str",
	".debug_str_offsets",
	".debug_line_str",
	".debug_rnglists",
	".debug_addr",
	".debug_ranges",
	".debug_aranges",
	NULL,
};

/*
 * The unit of a JIT object from older perf has no DW_AT_comp_dir, and libdw 0.192
 * then crashes on its DW_LNE_define_file. Return: a copy that has one, or NULL.
 */
static struct object_file *old_jit_image(struct object_file *source)
{
	static const u8 abbrev[] = { 1,
				     DW_TAG_compile_unit,
				     DW_CHILDREN_yes,
				     DW_AT_stmt_list,
				     DW_FORM_data4,
				     DW_AT_comp_dir,
				     DW_FORM_string,
				     0,
				     0,
				     0 };
	const size_t old_abbrev_size = 5, old_info_size = 16;
	struct dwarf_section sections[3];
	u8 info[18];

	if (!dwarf_section__init(&sections[0], source, ".debug_abbrev") ||
	    !dwarf_section__init(&sections[1], source, ".debug_info") ||
	    !dwarf_section__init(&sections[2], source, ".debug_line") || sections[0].compression ||
	    sections[0].size != sizeof(abbrev) - 2 ||
	    memcmp(sections[0].data, abbrev, old_abbrev_size) || sections[1].compression ||
	    sections[1].size != old_info_size)
		return NULL;

	memcpy(info, sections[1].data, old_info_size);
	memcpy(info + old_info_size, ".", sizeof("."));
	/* The unit starts with its length. */
	info[source->big_endian ? 3 : 0] += sizeof(".");
	sections[0].data = abbrev;
	sections[0].size = sizeof(abbrev);
	sections[1].data = info;
	sections[1].size = sizeof(info);
	return dwarf_image__new(source, sections, ARRAY_SIZE(sections));
}

static struct object_file *plain_image(struct object_file *source, bool may_defer_lines)
{
	struct dwarf_section sections[2] = {
		{ .name = ".debug_line", .data = (u8 *)"", .size = 1 }
	};
	bool defers_lines;

	/* dwz may find only strings to share, and libdw refuses a file of those alone. */
	if (!dwarf_section__init(&sections[1], source, ".debug_info") &&
	    !dwarf_section__init(&sections[1], source, ".debug_line") &&
	    dwarf_section__init(&sections[1], source, ".debug_str"))
		return dwarf_image__new(source, sections, ARRAY_SIZE(sections));

	defers_lines = may_defer_lines &&
		       dwarf_section__init(&sections[0], source, ".debug_line") &&
		       sections[0].compression && sections[0].size > EAGER_LINES_SIZE;
	return old_jit_image(source) ?: dwarf_image__plain(source, wanted_sections + defers_lines);
}

static bool open_linked(struct dwarf_file *file, bool may_defer_lines)
{
	file->plain = plain_image(file->source, may_defer_lines);
	if (!file->plain || !file->plain->elf)
		return false;
	if (!elf_file__repair_dwarf(file->plain))
		object_file__blame(file->source, OBJECT_FAULT__BAD_DWARF);
	file->dwarf = dwarf_begin_elf(file->plain->elf, DWARF_C_READ, NULL);
	return file->dwarf;
}

static int no_debuginfo(Dwfl_Module *mod __maybe_unused, void **userdata __maybe_unused,
			const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
			const char *path __maybe_unused, const char *link __maybe_unused,
			GElf_Word crc __maybe_unused, char **found __maybe_unused)
{
	return -1;
}

static bool open_whole(struct dwarf_file *file)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	int fd = dwarf_image__whole_fd(file->source);
	Dwarf_Addr bias;

	file->dwfl = fd < 0 ? NULL : dwfl_begin(&callbacks);
	file->module = file->dwfl ? dwfl_report_offline(file->dwfl, "", file->source->path, fd) :
				    NULL;
	if (!file->module && fd >= 0)
		close(fd);
	if (!file->module || dwfl_report_end(file->dwfl, NULL, NULL))
		return false;
	/* As find_supplementary() does in the other view of the file. */
	elf__hide_section(dwfl_module_getelf(file->module, &bias), ".gnu_debugaltlink");
	file->dwarf = dwfl_module_getdwarf(file->module, &bias);
	return file->dwarf;
}

/* The id that follows a file name in .debug_sup (DWARF 5, section 7.3.6). */
static bool read_debug_sup(struct object_file *source, const char **name, struct build_id *id)
{
	Elf_Data *data = elf__section_bytes(source->elf, ".debug_sup");
	const u8 *pos, *end;

	if (!data || data->d_size <= DEBUG_SUP_NAME_OFFSET)
		return false;
	end = data->d_buf + data->d_size;
	*name = data->d_buf + DEBUG_SUP_NAME_OFFSET;
	pos = (u8 *)*name + strnlen(*name, end - (u8 *)*name) + 1;
	if (pos >= end || *pos > end - pos - 1 || *pos > sizeof(id->data))
		return false;
	build_id__init(id, pos + 1, *pos);
	return true;
}

static struct object_file *find_supplementary(struct dso *dso, struct object_file *source,
					      const char **path)
{
	Elf_Data *link = elf__section_bytes(source->elf, ".gnu_debugaltlink");
	struct build_id id = {}, none = {}, found_id = {};
	struct object_file *found;
	const char *name;
	size_t name_size;

	if (link) {
		name_size = strnlen(link->d_buf, link->d_size) + 1;
		if (name_size >= link->d_size)
			return NULL;
		build_id__init(&id, link->d_buf + name_size,
			       min(link->d_size - name_size, sizeof(id.data)));
		/* Or libdw would open whatever is at that path, unchecked. */
		elf__hide_section(source->elf, ".gnu_debugaltlink");
		*path = link->d_buf;
		return dso__supplementary_file(dso, source, *path, &id);
	}

	if (!read_debug_sup(source, &name, &id) || !name[0])
		return NULL;
	*path = name;
	found = dso__supplementary_file(dso, source, name, &none);
	if (!found ||
	    (read_debug_sup(found, &name, &found_id) && !memcmp(&id, &found_id, sizeof(id))))
		return found;
	object_file__reject(found, OBJECT_FAULT__BUILD_ID);
	return NULL;
}

struct object_file *dwarf_file__find_supplementary(struct dso *dso, struct object_file *source,
						   const char **path)
{
	if (!source->supplementary_path)
		source->supplementary =
			find_supplementary(dso, source, &source->supplementary_path);
	*path = source->supplementary_path;
	return source->supplementary;
}

bool dwarf_file__init(struct dwarf_file *file, struct dso *dso, struct object_file *source,
		      bool whole)
{
	const char *path;
	struct object_file *supplementary = dwarf_file__find_supplementary(dso, source, &path);

	*file = (struct dwarf_file){ .source = source };
	if (!(whole || source->e_type == ET_REL ? open_whole(file) :
						  open_linked(file, /*may_defer_lines=*/true))) {
		object_file__blame(source, OBJECT_FAULT__BAD_DWARF);
		dwarf_file__exit(file);
		return false;
	}

	file->supplementary = supplementary ? zalloc(sizeof(*file)) : NULL;
	if (file->supplementary) {
		file->supplementary->source = supplementary;
		if (open_linked(file->supplementary, /*may_defer_lines=*/!whole))
			dwarf_setalt(file->dwarf, file->supplementary->dwarf);
		else if (elf__section_bytes(supplementary->elf, ".debug_info"))
			object_file__blame(supplementary, OBJECT_FAULT__BAD_DWARF);
	}
	return true;
}

void dwarf_file__exit(struct dwarf_file *file)
{
	if (file->dwfl)
		dwfl_end(file->dwfl);
	else
		dwarf_end(file->dwarf);
	if (file->plain != file->source)
		object_file__delete(file->plain);
	object_file__delete(file->line_tables);
	if (file->supplementary)
		dwarf_file__exit(file->supplementary);
	free(file->supplementary);
	memset(file, 0, sizeof(*file));
}

/* Dwfl writes the addresses that it chose for a module into its own section headers. */
Elf *dwarf_file__placed_elf(const struct dwarf_file *file)
{
	Dwarf_Addr bias;

	return file->source->e_type == ET_REL ? dwfl_module_getelf(file->module, &bias) :
						file->source->elf;
}

void dwarf_file__find_functions(const struct dwarf_file *file, u64 limit, struct ranges *functions)
{
	struct elf_symbols symbols;

	elf_symbols__init(&symbols, file->source, SHT_SYMTAB);
	for (u32 i = 0; i < symbols.nr; i++) {
		const GElf_Shdr no_opd = {};
		GElf_Sym sym;
		u32 section;
		u64 start;

		elf_symbols__get(&symbols, i, &sym, &section);
		start = elf_sym__code_address(&sym, file->source->e_machine, NULL, &no_opd);
		if (section && GELF_ST_TYPE(sym.st_info) == STT_FUNC && sym.st_size &&
		    start < limit)
			ranges__add(functions, start, start + sym.st_size, 0);
	}
	ranges__finish(functions);
}

void dwarf_file__find_code(const struct dwarf_file *file, struct ranges *code)
{
	Elf *elf = dwarf_file__placed_elf(file);
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, &shdr) {
		if (shdr.sh_flags & SHF_EXECINSTR)
			ranges__add(code, shdr.sh_addr, shdr.sh_addr + shdr.sh_size, 0);
	}
	ranges__finish(code);
}

bool dwarf_file__section_address(const struct dwarf_file *file, const char *name, u64 *vaddr)
{
	Elf *elf = dwarf_file__placed_elf(file);
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, &shdr) {
		if ((shdr.sh_flags & SHF_ALLOC) && !strcmp(elf__section_name(elf, &shdr), name)) {
			*vaddr = shdr.sh_addr;
			return true;
		}
	}
	return false;
}

Elf_Data *dwarf_file__line_tables(struct dwarf_file *file)
{
	Elf_Data *tables = elf__section_bytes(dwarf_getelf(file->dwarf), ".debug_line");
	struct dwarf_section section;

	if (!tables && !file->line_tables_tried &&
	    dwarf_section__init(&section, file->source, ".debug_line"))
		file->line_tables = dwarf_image__new(file->source, &section, 1);
	file->line_tables_tried = true;

	if (file->line_tables && file->line_tables->elf)
		return elf__section_bytes(file->line_tables->elf, ".debug_line");
	return tables;
}

/* dwarf_formudata() would refuse an offset into a section that libdw has not been given. */
bool unit_die__offset(Dwarf_Die *unit, unsigned int name, u64 *offset)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;
	u8 size;

	if (!dwarf_attr(unit, name, &attr) ||
	    dwarf_cu_info(unit->cu, NULL, NULL, NULL, NULL, NULL, NULL, &size))
		return false;
	if (attr.form == DW_FORM_sec_offset)
		attr.form = size == sizeof(u64) ? DW_FORM_data8 : DW_FORM_data4;
	attr.code = DW_AT_const_value;
	if (dwarf_formudata(&attr, &value))
		return false;
	*offset = value;
	return true;
}
