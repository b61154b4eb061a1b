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

/* Not the locations of variables, nor macros: they can be half of the whole. */
static const char *const wanted_sections[] = {
	".debug_info",	   ".debug_abbrev",   ".debug_str",  ".debug_str_offsets", ".debug_line",
	".debug_line_str", ".debug_rnglists", ".debug_addr", ".debug_ranges",	   NULL,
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

static struct object_file *plain_image(struct object_file *source)
{
	struct dwarf_section sections[2] = {
		{ .name = ".debug_line", .data = (u8 *)"", .size = 1 }
	};

	/* dwz may find only strings to share, and libdw refuses a file of those alone. */
	if (!dwarf_section__init(&sections[1], source, ".debug_info") &&
	    !dwarf_section__init(&sections[1], source, ".debug_line") &&
	    dwarf_section__init(&sections[1], source, ".debug_str"))
		return dwarf_image__new(source, sections, ARRAY_SIZE(sections));
	return old_jit_image(source) ?: dwarf_image__plain(source, wanted_sections);
}

static bool open_linked(struct dwarf_file *file)
{
	file->plain = plain_image(file->source);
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
	if (!(whole || source->e_type == ET_REL ? open_whole(file) : open_linked(file))) {
		object_file__blame(source, OBJECT_FAULT__BAD_DWARF);
		dwarf_file__exit(file);
		return false;
	}

	file->supplementary = supplementary ? zalloc(sizeof(*file)) : NULL;
	if (file->supplementary) {
		file->supplementary->source = supplementary;
		if (open_linked(file->supplementary))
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

/* The opcodes of the line table at @offset, which end at @end (DWARF 5, section 6.2.4). */
static u8 *line_program(const Elf_Data *lines, u64 offset, bool big_endian, u8 **end)
{
	const size_t longest_start = 24;
	u8 *pos = lines->d_buf;
	size_t width = sizeof(u32);
	u64 size;

	if (offset > lines->d_size || lines->d_size - offset < longest_start)
		return NULL;
	*end = pos + lines->d_size;
	pos += offset;
	if (read_uint(pos, width, big_endian) == DWARF3_LENGTH_64_BIT) {
		pos += width;
		width = sizeof(u64);
	}
	size = read_uint(pos, width, big_endian);
	pos += width;
	*end = pos + min(size, (u64)(*end - pos));

	/* The version and, from 5 on, the sizes of an address and of a segment selector. */
	pos += read_uint(pos, sizeof(u16), big_endian) >= 5 ? 4 : 2;
	size = read_uint(pos, width, big_endian);
	pos += width;
	return pos < *end && size < (u64)(*end - pos) ? pos + size : NULL;
}

/*
 * libdw sorts all of a unit's rows by address and forgets their sequences, so
 * rows that start at 0 end up among those of live code. No run of valid opcodes
 * looks like "DW_LNE_set_address 0" but that one, so it can be found unparsed.
 */
void dwarf_file__drop_discarded_lines(struct dwarf_file *file, Dwarf_Die *unit)
{
	Elf_Data *lines = file->plain ? elf__section_bytes(file->plain->elf, ".debug_line") : NULL;
	size_t word = file->source->is_64_bit ? sizeof(u64) : sizeof(u32);
	u8 pattern[3 + sizeof(u64)] = { 0, 1 + word, DW_LNE_set_address };
	Dwarf_Attribute attr;
	Dwarf_Word offset;
	u8 *pos, *end;

	if (!lines || dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attr), &offset))
		return;

	pos = line_program(lines, offset, file->source->big_endian, &end);
	while (pos && (pos = memmem(pos, end - pos, pattern, 3 + word))) {
		pos += 3;
		pos[file->source->big_endian ? 0 : word - 1] = 0xfe;
	}
}
