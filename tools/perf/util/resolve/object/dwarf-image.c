// SPDX-License-Identifier: GPL-2.0
#include "dwarf-image.h"

#include <linux/kernel.h>
#include <pthread.h>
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
#include "elf-writer.h"
#include "file.h"
#include "resolve/heap.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define MAX_SECTIONS 16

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

/* Sections to copy, which two threads take in turn. */
struct copying {
	const struct dwarf_section *sections;
	size_t nr;
	u8 *image;
	size_t offsets[MAX_SECTIONS];
	size_t next;
	bool failed;
};

static void *copy_sections(void *arg)
{
	struct copying *copying = arg;
	size_t i;

	while ((i = __atomic_fetch_add(&copying->next, 1, __ATOMIC_RELAXED)) < copying->nr) {
		if (!copy_plain(&copying->sections[i], copying->image + copying->offsets[i]))
			__atomic_store_n(&copying->failed, true, __ATOMIC_RELAXED);
	}
	return NULL;
}

/* Inflating libc's DWARF alone is a third of the time that a small recording takes. */
static bool copy_all(struct copying *copying, size_t size)
{
	bool is_large = size >= 2 * HUGE_PAGE_SIZE, has_helper;
	pthread_t helper;

	if (is_large)
		heap__advise_huge_pages(copying->image, size);
	has_helper = is_large && !pthread_create(&helper, NULL, copy_sections, copying);
	copy_sections(copying);
	if (has_helper)
		pthread_join(helper, NULL);
	return !copying->failed;
}

struct object_file *dwarf_image__new(struct object_file *model,
				     const struct dwarf_section *sections, size_t nr)
{
	struct elf_format format = { model->e_machine, model->e_flags, model->is_64_bit,
				     model->big_endian };
	u64 limit = model->is_64_bit ? min_t(u64, OBJECT__MAX_INFLATED_SIZE, SIZE_MAX / 2) :
				       INT_MAX;
	struct copying copying = { .sections = sections, .nr = nr };
	struct elf_writer out;
	u64 size = 0;
	u8 *image;

	for (size_t i = 0; i < nr; i++)
		size += min_t(u64, sections[i].size, limit + 1);
	elf_writer__init(&out, &format);
	out.failed |= size > limit || nr > MAX_SECTIONS;

	for (size_t i = 0; i < nr && !out.failed; i++) {
		elf_writer__section(&out, (struct new_section){ .name = sections[i].name });
		copying.offsets[i] = out.size;
		elf_writer__room(&out, sections[i].size);
	}

	image = elf_writer__finish(&out);
	copying.image = image;
	if (image && copy_all(&copying, out.size))
		return object_file__from_memory(model->path, image, out.size);
	object_file__blame(model, image ? OBJECT_FAULT__COMPRESSION : OBJECT_FAULT__TOO_LARGE);
	free(image);
	return NULL;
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

#define SET_FIELD(out, header, field, value, size)                                              \
	elf_writer__uint_at(out,                                                                \
			    (header) + ((out)->format.is_64_bit ? offsetof(Elf64_Shdr, field) : \
								  offsetof(Elf32_Shdr, field)), \
			    value, size)

/* Append @section, plain, and make it that of the section header at @header. */
static void replace_section(struct elf_writer *out, size_t header, const GElf_Shdr *shdr,
			    const struct dwarf_section *section)
{
	size_t word = elf_writer__word_size(out), offset = out->size;
	u8 *room = section->size + out->size > OBJECT__MAX_INFLATED_SIZE ?
			   NULL :
			   elf_writer__room(out, section->size);

	out->failed |= !room || !copy_plain(section, room);
	SET_FIELD(out, header, sh_flags, shdr->sh_flags & ~SHF_COMPRESSED, word);
	SET_FIELD(out, header, sh_offset, offset, word);
	SET_FIELD(out, header, sh_size, section->size, word);
	SET_FIELD(out, header, sh_addralign, 1, word);
}

int dwarf_image__whole_fd(struct object_file *file)
{
	struct elf_writer out = {
		.format = { .is_64_bit = file->is_64_bit, .big_endian = file->big_endian },
	};
	size_t header_size = file->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	struct dwarf_section section;
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;
	Elf_Scn *scn;
	int fd;

	if (!gelf_getehdr(file->elf, &ehdr))
		return object_file__fd(file);
	elf__for_each_section(file->elf, scn, &shdr) {
		size_t header = ehdr.e_shoff + elf_ndxscn(scn) * header_size;

		if (!(shdr.sh_flags & SHF_COMPRESSED) ||
		    !object_file__holds(file, header, header_size) ||
		    !dwarf_section__init(&section, file, elf__section_name(file->elf, &shdr)) ||
		    section.compression != ELFCOMPRESS_ZSTD ||
		    section.size > OBJECT__MAX_INFLATED_SIZE)
			continue;
		if (!out.size)
			elf_writer__bytes(&out, file->data, file->size);
		replace_section(&out, header, &shdr, &section);
	}
	if (out.size && !out.failed)
		fd = object_file__fd(&(struct object_file){ .data = out.data, .size = out.size });
	else
		fd = object_file__fd(file);
	free(out.data);
	return fd;
}
