// SPDX-License-Identifier: GPL-2.0
#include "elf-file.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_LZMA_SUPPORT
#include <lzma.h>
#endif

#include "elf-repair.h"
#include "file.h"
#include "util/compress.h"

const char *elf__section_name(Elf *elf, const GElf_Shdr *shdr)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return "";
	return elf_strptr(elf, names, shdr->sh_name) ?: "";
}

Elf_Scn *elf__section(Elf *elf, const char *name, GElf_Shdr *shdr)
{
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, shdr) {
		if (shdr->sh_type != SHT_NOBITS && shdr->sh_size &&
		    !strcmp(elf__section_name(elf, shdr), name))
			return scn;
	}
	return NULL;
}

size_t elf__section_at(Elf *elf, u64 vaddr)
{
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, &shdr) {
		if ((shdr.sh_flags & SHF_ALLOC) && vaddr - shdr.sh_addr < shdr.sh_size)
			return elf_ndxscn(scn);
	}
	return 0;
}

Elf_Data *elf__section_bytes(Elf *elf, const char *name)
{
	GElf_Shdr shdr;
	Elf_Data *data = elf_rawdata(elf__section(elf, name, &shdr), NULL);

	return data && data->d_buf ? data : NULL;
}

void elf__hide_section(Elf *elf, const char *name)
{
	GElf_Shdr shdr;
	Elf_Scn *scn = elf__section(elf, name, &shdr);

	if (!scn)
		return;
	shdr.sh_name = 0;
	gelf_update_shdr(scn, &shdr);
}

bool elf__segment(Elf *elf, GElf_Word p_type, GElf_Phdr *phdr)
{
	for (int i = 0; gelf_getphdr(elf, i, phdr); i++) {
		if (phdr->p_type == p_type)
			return true;
	}
	return false;
}

static bool find_build_id(Elf_Data *notes, struct build_id *bid)
{
	size_t pos = 0, name, desc;
	GElf_Nhdr note;

	while (notes && (pos = gelf_getnote(notes, pos, &note, &name, &desc))) {
		if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes->d_buf + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU))) {
			memset(bid, 0, sizeof(*bid));
			bid->size = min_t(size_t, note.n_descsz, sizeof(bid->data));
			memcpy(bid->data, notes->d_buf + desc, bid->size);
			return true;
		}
	}
	return false;
}

bool elf__build_id(Elf *elf, struct build_id *bid)
{
	GElf_Shdr shdr;
	GElf_Phdr phdr;
	Elf_Scn *scn;

	elf__for_each_section(elf, scn, &shdr) {
		if (shdr.sh_type == SHT_NOTE && find_build_id(elf_getdata(scn, NULL), bid))
			return true;
	}
	for (int i = 0; gelf_getphdr(elf, i, &phdr); i++) {
		Elf_Type type = phdr.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR;

		if (phdr.p_type == PT_NOTE &&
		    find_build_id(elf_getdata_rawchunk(elf, phdr.p_offset, phdr.p_filesz, type),
				  bid))
			return true;
	}
	return false;
}

static void add_to_layout(struct object_file *file, u64 file_offset, u64 vaddr, u64 file_size,
			  u64 mem_size, bool executable)
{
	int err =
		elf_layout__add(&file->layout, file_offset, vaddr, file_size, mem_size, executable);

	if (err == -E2BIG)
		object_file__blame(file, OBJECT_FAULT__TOO_MANY_SEGMENTS);
	else if (err)
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
}

/*
 * Both kinds of header say where the code is. If they differ, one is damaged:
 * the segments if they fit none of several sections, and else a section.
 */
static bool sections_outvote_segments(struct object_file *file)
{
	size_t nr_for = 0, nr_against = 0;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(file->elf, scn, &shdr) {
		u64 vaddr, file_offset;
		bool is_loaded;

		if (shdr.sh_type != SHT_PROGBITS || !shdr.sh_size || !(shdr.sh_flags & SHF_ALLOC) ||
		    !(shdr.sh_flags & SHF_EXECINSTR))
			continue;
		is_loaded = elf_layout__vaddr(&file->layout, shdr.sh_offset, &vaddr);
		/* Overlays share addresses, and bytes that are loaded twice share offsets. */
		if ((is_loaded && vaddr == shdr.sh_addr) ||
		    (elf_layout__file_offset(&file->layout, shdr.sh_addr, &file_offset) &&
		     file_offset == shdr.sh_offset)) {
			nr_for++;
			continue;
		}
		nr_against++;
		if (is_loaded)
			object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
	}
	return !nr_for && nr_against > 1;
}

bool elf_file__is_fragment(const struct object_file *file)
{
	GElf_Phdr phdr;

	return file->e_type == ET_DYN && !gelf_getphdr(file->elf, 1, &phdr);
}

/* The segment of a JIT's object has only the code, though the CFI is mapped after it. */
static void add_unwind_sections(struct object_file *file)
{
	static const char *const names[] = { ".eh_frame", ".eh_frame_hdr" };
	GElf_Shdr shdr;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (elf__section(file->elf, names[i], &shdr) &&
		    !elf_layout__at_vaddr(&file->layout, shdr.sh_addr))
			add_to_layout(file, shdr.sh_offset, shdr.sh_addr, shdr.sh_size,
				      shdr.sh_size,
				      /*executable=*/false);
	}
}

static void read_layout(struct object_file *file)
{
	GElf_Phdr phdr;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD)
			add_to_layout(file, phdr.p_offset, phdr.p_vaddr, phdr.p_filesz,
				      phdr.p_memsz, phdr.p_flags & PF_X);
	}

	if (file->layout.nr && sections_outvote_segments(file)) {
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
		elf_layout__exit(&file->layout);
	}

	/* JIT objects from older perf have no program headers. A module has no addresses yet. */
	if (!file->layout.nr && file->e_type != ET_REL) {
		elf__for_each_section(file->elf, scn, &shdr) {
			/* .tbss overlaps the section after it. */
			if ((shdr.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC)
				add_to_layout(file, shdr.sh_offset, shdr.sh_addr,
					      shdr.sh_type == SHT_NOBITS ? 0 : shdr.sh_size,
					      shdr.sh_size, shdr.sh_flags & SHF_EXECINSTR);
		}
	}
	if (elf_file__is_fragment(file))
		add_unwind_sections(file);
	elf_layout__finish(&file->layout);
}

/* Is @name the section .debug_@suffix, or its older compressed form? */
static bool is_debug_section(const char *name, const char *suffix)
{
	if (strstarts(name, ".z"))
		name++;
	return name[0] && strstarts(name + 1, "debug_") &&
	       !strcmp(name + strlen(".debug_"), suffix);
}

static void find_roles(struct object_file *file)
{
	bool has_code = false, code_removed = false;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	elf__for_each_section(file->elf, scn, &shdr) {
		const char *name = elf__section_name(file->elf, &shdr);

		if (shdr.sh_type == SHT_NOBITS) {
			code_removed |= shdr.sh_flags & SHF_EXECINSTR;
			continue;
		}
		if (!shdr.sh_size || shdr.sh_type == SHT_NULL)
			continue;

		has_code |= shdr.sh_flags & SHF_EXECINSTR;
		if (shdr.sh_type == SHT_SYMTAB)
			file->roles |= 1U << OBJECT_SYMBOLS;
		else if (is_debug_section(name, "line"))
			file->roles |= 1U << OBJECT_DWARF;
		else if (is_debug_section(name, "frame"))
			file->roles |= 1U << OBJECT_DEBUG_FRAME;
	}
	/* A separate debug file keeps the headers of the code sections, and drops their bytes. */
	if (has_code || !code_removed)
		file->roles |= 1U << OBJECT_IMAGE;
}

static void read_debuglink(struct object_file *file)
{
	Elf_Data *data = elf__section_bytes(file->elf, ".gnu_debuglink");
	size_t crc_offset;

	if (!data)
		return;
	crc_offset = round_up(strnlen(data->d_buf, data->d_size) + 1, sizeof(u32));
	if (crc_offset + sizeof(u32) > data->d_size)
		return;
	file->debuglink = strdup(data->d_buf);
	file->debuglink_crc = read_uint(data->d_buf + crc_offset, sizeof(u32), file->big_endian);
}

static void check_segments(struct object_file *file, const GElf_Ehdr *ehdr)
{
	GElf_Phdr phdr;

	if (ehdr->e_phnum && !gelf_getphdr(file->elf, 0, &phdr))
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);

	/* Not where there are sections: a debug file may keep its program's segments. */
	for (int i = 0; !ehdr->e_shoff && gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && phdr.p_filesz &&
		    !object_file__holds(file, phdr.p_offset, phdr.p_filesz))
			object_file__blame(file, OBJECT_FAULT__TRUNCATED);
	}
}

bool elf_file__init(struct object_file *file)
{
	GElf_Ehdr ehdr;
	GElf_Phdr phdr;

	if (memcmp(file->data, ELFMAG, SELFMAG))
		return false;

	elf_file__repair_header(file);
	elf_version(EV_CURRENT);
	file->elf = elf_memory((char *)file->data, file->size);
	if (!file->elf || !gelf_getehdr(file->elf, &ehdr)) {
		object_file__reject(file, file->size < sizeof(ehdr) ? OBJECT_FAULT__TRUNCATED :
								      OBJECT_FAULT__BAD_HEADERS);
		return true;
	}

	file->e_type = ehdr.e_type;
	file->e_machine = ehdr.e_machine;
	file->e_flags = ehdr.e_flags;
	file->e_entry = ehdr.e_entry;
	file->is_program = ehdr.e_type == ET_EXEC || elf__segment(file->elf, PT_INTERP, &phdr);

	check_segments(file, &ehdr);
	elf_file__repair_sections(file);
	elf__build_id(file->elf, &file->build_id);
	read_layout(file);
	find_roles(file);
	read_debuglink(file);
	return true;
}

void elf_file__exit(struct object_file *file)
{
	elf_end(file->elf);
	file->elf = NULL;
}

bool elf_file__eh_frame_hdr(const struct object_file *file, u64 *vaddr)
{
	GElf_Phdr phdr;
	GElf_Shdr shdr;

	if (elf__segment(file->elf, PT_GNU_EH_FRAME, &phdr))
		*vaddr = phdr.p_vaddr;
	else if (elf__section(file->elf, ".eh_frame_hdr", &shdr))
		*vaddr = shdr.sh_addr;
	else
		return false;
	return true;
}

#ifdef HAVE_LZMA_SUPPORT
/* An xz stream ends with an index, which has its plain size, and a footer. */
static bool xz_plain_size(const u8 *xz, size_t size, u64 *plain_size)
{
	size_t end = size - LZMA_STREAM_HEADER_SIZE, pos;
	uint64_t memory = MAX_DECOMPRESSED_SIZE;
	lzma_stream_flags footer;
	lzma_index *index;

	if (size < LZMA_STREAM_HEADER_SIZE ||
	    lzma_stream_footer_decode(&footer, xz + end) != LZMA_OK || footer.backward_size > end)
		return false;
	pos = end - footer.backward_size;
	if (lzma_index_buffer_decode(&index, &memory, NULL, xz, &pos, end) != LZMA_OK)
		return false;
	*plain_size = lzma_index_uncompressed_size(index);
	lzma_index_end(index, NULL);
	return true;
}

static enum object_fault inflate_xz(const Elf_Data *xz, u8 **plain, size_t *size)
{
	uint64_t memory = MAX_DECOMPRESSED_SIZE;
	size_t xz_pos = 0;
	u64 room;

	if (!xz_plain_size(xz->d_buf, xz->d_size, &room))
		return OBJECT_FAULT__COMPRESSION;
	*plain = room <= MAX_DECOMPRESSED_SIZE ? malloc(room) : NULL;
	if (!*plain)
		return OBJECT_FAULT__TOO_LARGE;
	if (lzma_stream_buffer_decode(&memory, 0, NULL, xz->d_buf, &xz_pos, xz->d_size, *plain,
				      size, room) != LZMA_OK)
		return OBJECT_FAULT__COMPRESSION;
	return OBJECT_FAULT__NONE;
}
#else
static enum object_fault inflate_xz(const Elf_Data *xz __maybe_unused, u8 **plain __maybe_unused,
				    size_t *size __maybe_unused)
{
	return OBJECT_FAULT__COMPRESSION;
}
#endif

struct object_file *elf_file__open_debugdata(const struct object_file *file)
{
	Elf_Data *data = file->elf ? elf__section_bytes(file->elf, ".gnu_debugdata") : NULL;
	struct object_file *inner;
	enum object_fault fault;
	char name[PATH_MAX];
	u8 *plain = NULL;
	size_t size = 0;

	if (!data)
		return NULL;
	fault = inflate_xz(data, &plain, &size);
	scnprintf(name, sizeof(name), "%s[.gnu_debugdata]", file->path);
	inner = object_file__from_memory(name, plain, size);
	if (inner && fault)
		object_file__reject(inner, fault);
	return inner;
}
