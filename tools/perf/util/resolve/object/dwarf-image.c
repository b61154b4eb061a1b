// SPDX-License-Identifier: GPL-2.0
#include "dwarf-image.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_LIBDEFLATE_SUPPORT
#include <libdeflate.h>
#elif defined(HAVE_ZLIB_SUPPORT)
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD_SUPPORT
#include <zstd.h>
#endif

#include "elf-file.h"
#include "file.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define MAX_SECTIONS 16
#define SECTION_NAMES ".shstrtab"

/* A .zdebug section starts with this and a big-endian 64-bit size. */
#define GNU_MAGIC "ZLIB"
#define GNU_HEADER_SIZE 12

static bool find_gnu_compressed(struct dwarf_section *section, Elf *elf)
{
	char name[32];
	Elf_Data *data;

	scnprintf(name, sizeof(name), ".z%s", section->name + 1);
	data = elf__section_bytes(elf, name);
	if (!data || data->d_size < GNU_HEADER_SIZE ||
	    memcmp(data->d_buf, GNU_MAGIC, strlen(GNU_MAGIC)))
		return false;

	section->data = data->d_buf + GNU_HEADER_SIZE;
	section->data_size = data->d_size - GNU_HEADER_SIZE;
	section->compression = ELFCOMPRESS_ZLIB;
	section->size =
		read_uint(data->d_buf + strlen(GNU_MAGIC), sizeof(u64), /*big_endian=*/true);
	return true;
}

bool dwarf_section__init(struct dwarf_section *section, struct object_file *file, const char *name)
{
	size_t header_size = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	GElf_Shdr shdr;
	GElf_Chdr chdr;
	Elf_Scn *scn = elf__section(file->elf, name, &shdr);
	Elf_Data *data = elf_rawdata(scn, NULL);

	*section = (struct dwarf_section){ .name = name };
	if (!data || !data->d_buf)
		return find_gnu_compressed(section, file->elf);

	section->data = data->d_buf;
	section->data_size = data->d_size;
	section->size = data->d_size;
	if (!(shdr.sh_flags & SHF_COMPRESSED))
		return true;

	if (data->d_size < header_size || !gelf_getchdr(scn, &chdr) || !chdr.ch_type) {
		object_file__blame(file, OBJECT_FAULT__COMPRESSION);
		return false;
	}
	section->data += header_size;
	section->data_size -= header_size;
	section->compression = chdr.ch_type;
	section->size = chdr.ch_size;
	return true;
}

static bool inflate_zlib(const struct dwarf_section *section __maybe_unused, u8 *to __maybe_unused)
{
#ifdef HAVE_LIBDEFLATE_SUPPORT
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	bool ok = inflater &&
		  libdeflate_zlib_decompress(inflater, section->data, section->data_size, to,
					     section->size, NULL) == LIBDEFLATE_SUCCESS;

	libdeflate_free_decompressor(inflater);
	return ok;
#elif defined(HAVE_ZLIB_SUPPORT)
	uLongf size = section->size;

	return uncompress(to, &size, section->data, section->data_size) == Z_OK &&
	       size == section->size;
#else
	return false;
#endif
}

static bool copy_plain(const struct dwarf_section *section, u8 *to)
{
	switch (section->compression) {
	case 0:
		memcpy(to, section->data, section->size);
		return true;
	case ELFCOMPRESS_ZLIB:
		return inflate_zlib(section, to);
#ifdef HAVE_ZSTD_SUPPORT
	case ELFCOMPRESS_ZSTD:
		return ZSTD_decompress(to, section->size, section->data, section->data_size) ==
		       section->size;
#endif
	default:
		return false;
	}
}

/* Writes the integers of an ELF header in the model's class and byte order. */
struct writer {
	const struct object_file *model;
	u8 *pos;
};

static void put(struct writer *out, u64 value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		out->pos[out->model->big_endian ? size - 1 - i : i] = value >> (8 * i);
	out->pos += size;
}

static void put_word(struct writer *out, u64 value)
{
	put(out, value, out->model->is_64_bit ? sizeof(u64) : sizeof(u32));
}

static void put_ehdr(struct writer *out, size_t nr_sections)
{
	size_t size = gelf_fsize(out->model->elf, ELF_T_EHDR, 1, EV_CURRENT);

	memcpy(out->pos, out->model->data, EI_NIDENT);
	out->pos += EI_NIDENT;
	put(out, ET_DYN, 2);
	put(out, out->model->e_machine, 2);
	put(out, EV_CURRENT, 4);
	put_word(out, 0); /* e_entry */
	put_word(out, 0); /* e_phoff */
	put_word(out, size); /* e_shoff */
	put(out, out->model->e_flags, 4);
	put(out, size, 2);
	put(out, 0, 4); /* e_phentsize, e_phnum */
	put(out, gelf_fsize(out->model->elf, ELF_T_SHDR, 1, EV_CURRENT), 2);
	put(out, nr_sections, 2);
	put(out, nr_sections - 1, 2); /* e_shstrndx */
}

static void put_shdr(struct writer *out, u32 name, u32 type, u64 offset, u64 size)
{
	put(out, name, 4);
	put(out, type, 4);
	put_word(out, 0); /* sh_flags */
	put_word(out, 0); /* sh_addr */
	put_word(out, offset);
	put_word(out, size);
	put(out, 0, 8); /* sh_link, sh_info */
	put_word(out, 1); /* sh_addralign */
	put_word(out, 0); /* sh_entsize */
}

struct object_file *dwarf_image__new(struct object_file *model,
				     const struct dwarf_section *sections, size_t nr)
{
	size_t names = sizeof(Elf64_Ehdr) + (nr + 2) * sizeof(Elf64_Shdr);
	size_t names_size = 1 + sizeof(SECTION_NAMES), name = names_size;
	u64 limit = model->is_64_bit ? min_t(u64, OBJECT__MAX_INFLATED_SIZE, SIZE_MAX / 2) :
				       INT_MAX;
	struct writer out = { .model = model };
	u64 size = 0, offset;
	u8 *image;

	for (size_t i = 0; i < nr; i++) {
		names_size += strlen(sections[i].name) + 1;
		size += min_t(u64, sections[i].size, limit + 1);
	}
	offset = names + names_size;
	image = size <= limit ? malloc(offset + size) : NULL;
	if (!image) {
		object_file__blame(model, OBJECT_FAULT__TOO_LARGE);
		return NULL;
	}

	memset(image, 0, offset);
	memcpy(image + names + 1, SECTION_NAMES, sizeof(SECTION_NAMES));
	out.pos = image;
	put_ehdr(&out, nr + 2);
	put_shdr(&out, 0, SHT_NULL, 0, 0);
	for (size_t i = 0; i < nr; i++) {
		size_t name_size = strlen(sections[i].name) + 1;

		if (!copy_plain(&sections[i], image + offset)) {
			object_file__blame(model, OBJECT_FAULT__COMPRESSION);
			free(image);
			return NULL;
		}
		memcpy(image + names + name, sections[i].name, name_size);
		put_shdr(&out, name, SHT_PROGBITS, offset, sections[i].size);
		name += name_size;
		offset += sections[i].size;
	}
	put_shdr(&out, 1, SHT_STRTAB, names, names_size);
	return object_file__from_memory(model->path, image, offset);
}

struct object_file *dwarf_image__plain(struct object_file *file, const char *const *names)
{
	struct dwarf_section sections[MAX_SECTIONS];
	bool compressed = false;
	size_t nr = 0;

	for (; *names && nr < MAX_SECTIONS; names++) {
		if (dwarf_section__init(&sections[nr], file, *names))
			compressed |= sections[nr++].compression != 0;
	}
	return compressed ? dwarf_image__new(file, sections, nr) : file;
}
