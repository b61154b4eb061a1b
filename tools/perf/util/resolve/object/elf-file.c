// SPDX-License-Identifier: GPL-2.0
#include "elf-file.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

static bool fits(const struct object_file *file, u64 offset, u64 size)
{
	return offset <= file->size && size <= file->size - offset;
}

static void add_to_layout(struct object_file *file, u64 file_offset, u64 vaddr, u64 file_size,
			  u64 mem_size, bool executable)
{
	if (elf_layout__add(&file->layout, file_offset, vaddr, file_size, mem_size, executable))
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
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
		if (!fits(file, shdr.sh_offset, shdr.sh_size) || (!name[0] && shdr.sh_name)) {
			object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
			continue;
		}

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

static void check_header_tables(struct object_file *file, const GElf_Ehdr *ehdr)
{
	GElf_Phdr phdr;

	/* libelf takes a file that ends before its section headers for one that has none. */
	if (ehdr->e_shoff &&
	    !fits(file, ehdr->e_shoff, (u64)(ehdr->e_shnum ?: 1) * ehdr->e_shentsize))
		object_file__blame(file, OBJECT_FAULT__TRUNCATED);
	if (ehdr->e_phnum && !gelf_getphdr(file->elf, 0, &phdr))
		object_file__blame(file, OBJECT_FAULT__BAD_HEADERS);
}

bool elf_file__init(struct object_file *file)
{
	GElf_Ehdr ehdr;
	GElf_Phdr phdr;

	if (file->size < SELFMAG || memcmp(file->data, ELFMAG, SELFMAG))
		return false;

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
	file->is_64_bit = ehdr.e_ident[EI_CLASS] == ELFCLASS64;
	file->big_endian = ehdr.e_ident[EI_DATA] == ELFDATA2MSB;
	file->is_program = ehdr.e_type == ET_EXEC || elf__segment(file->elf, PT_INTERP, &phdr);

	check_header_tables(file, &ehdr);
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

struct object_file *elf_file__open_debugdata(const struct object_file *file)
{
	Elf_Data *data = file->elf ? elf__section_bytes(file->elf, ".gnu_debugdata") : NULL;
	FILE *stream = data ? fmemopen(data->d_buf, data->d_size, "r") : NULL;
	struct object_file *inner;
	char name[PATH_MAX];
	int fd, err;

	if (!stream)
		return NULL;
	fd = memfd_create("gnu_debugdata", MFD_CLOEXEC);
	err = fd < 0 || lzma_decompress_stream_to_file(stream, fd);
	fclose(stream);
	if (fd < 0)
		return NULL;

	scnprintf(name, sizeof(name), "%s[.gnu_debugdata]", file->path);
	inner = object_file__from_fd(name, fd);
	if (inner && err)
		object_file__reject(inner, OBJECT_FAULT__COMPRESSION);
	return inner;
}
