// SPDX-License-Identifier: GPL-2.0
#include "unstrip.h"

#include <stdlib.h>

#include "elf-file.h"
#include "elf-writer.h"
#include "file.h"

/* Stripping made every type SHT_NOBITS. objdump needs the true ones to name PLT stubs. */
static u32 type_in_image(const struct object_file *image, const char *name)
{
	GElf_Shdr shdr;

	return elf__section(image->elf, name, &shdr) ? shdr.sh_type : SHT_PROGBITS;
}

/* Append @bytes, and make them those of the section whose header is at @header. */
static void fill_section(struct elf_writer *out, size_t header, u32 type, const u8 *bytes, u64 size)
{
	size_t offset_field = out->format.is_64_bit ? offsetof(Elf64_Shdr, sh_offset) :
						      offsetof(Elf32_Shdr, sh_offset);

	elf_writer__uint_at(out, header + offsetof(Elf64_Shdr, sh_type), type, sizeof(type));
	elf_writer__uint_at(out, header + offset_field, out->size, elf_writer__word_size(out));
	elf_writer__bytes(out, bytes, size);
}

struct object_file *object_file__unstrip(const struct object_file *image,
					 const struct object_file *debug)
{
	struct elf_writer out = {
		.format = { .is_64_bit = debug->is_64_bit, .big_endian = debug->big_endian },
	};
	size_t header_size = debug->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;
	Elf_Scn *scn;

	if (!image->elf || !debug->elf || debug->e_type == ET_REL ||
	    !gelf_getehdr(debug->elf, &ehdr))
		return NULL;

	elf_writer__bytes(&out, debug->data, debug->size);
	elf__for_each_section(debug->elf, scn, &shdr) {
		size_t header = ehdr.e_shoff + elf_ndxscn(scn) * header_size;
		const u8 *bytes;
		u64 size;

		if (shdr.sh_type != SHT_NOBITS || !(shdr.sh_flags & SHF_ALLOC) ||
		    (shdr.sh_flags & SHF_TLS))
			continue;
		bytes = object_file__bytes(image, shdr.sh_addr, &size);
		/* Sections of a damaged file may overlap, and must not multiply the image. */
		if (!bytes || size < shdr.sh_size || out.size > debug->size + image->size ||
		    !object_file__holds(debug, header, header_size)) {
			out.failed |= !!(shdr.sh_flags & SHF_EXECINSTR);
			continue;
		}
		fill_section(&out, header,
			     type_in_image(image, elf__section_name(debug->elf, &shdr)), bytes,
			     shdr.sh_size);
	}
	if (!out.failed)
		return object_file__from_memory(debug->path, out.data, out.size);
	free(out.data);
	return NULL;
}
