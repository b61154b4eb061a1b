// SPDX-License-Identifier: GPL-2.0
#include "image.h"

#include <elf.h>
#include <stdlib.h>

#include "debug-info.h"
#include "util/blake2s.h"
#include "util/build-id.h"

#define BUILD_ID_OWNER "GNU"

/* A runtime works out the offsets in its CFI from exactly this arrangement. */
static void put_code(struct elf_writer *out, const struct jitdump *dump,
		     const struct jit_function *function)
{
	const u8 *eh_frame = dump->data + function->unwinding;

	elf_writer__section(out, (struct new_section){ .name = ".text",
						       .flags = SHF_ALLOC | SHF_EXECINSTR,
						       .align = 16 });
	elf_writer__bytes(out, dump->data + function->code, function->size);
	if (!function->unwinding)
		return;

	elf_writer__section(out, (struct new_section){
					 .name = ".eh_frame", .flags = SHF_ALLOC, .align = 8 });
	elf_writer__bytes(out, eh_frame, function->eh_frame_size);
	elf_writer__section(out,
			    (struct new_section){ .name = ".eh_frame_hdr", .flags = SHF_ALLOC });
	elf_writer__bytes(out, eh_frame + function->eh_frame_size, function->hdr_size);
}

static void put_sym(struct elf_writer *out, u32 name, u8 info, u16 section, u64 value, u64 size)
{
	elf_writer__uint(out, name, 4);
	if (!out->format.is_64_bit) {
		elf_writer__word(out, value);
		elf_writer__word(out, size);
	}
	elf_writer__uint(out, info, 1);
	elf_writer__uint(out, STV_DEFAULT, 1);
	elf_writer__uint(out, section, 2);
	if (out->format.is_64_bit) {
		elf_writer__word(out, value);
		elf_writer__word(out, size);
	}
}

static void put_symbol_table(struct elf_writer *out, const char *name, u64 size)
{
	struct new_section symtab = {
		.name = ".symtab",
		.type = SHT_SYMTAB,
		.info = 2, /* One more than the last local symbol. */
		.align = 8,
		.entsize = out->format.is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym),
	};

	symtab.link = elf_writer__section(out, (struct new_section){ .name = ".strtab",
								     .type = SHT_STRTAB });
	elf_writer__string(out, "");
	elf_writer__string(out, name);

	elf_writer__section(out, symtab);
	put_sym(out, 0, 0, SHN_UNDEF, 0, 0);
	put_sym(out, 1, ELF64_ST_INFO(STB_LOCAL, STT_FUNC), 1, JIT_IMAGE__TEXT_OFFSET, size);
}

/* It covers lines and CFI too: the cache must not give one function those of its twin. */
static void put_build_id(struct elf_writer *out, struct build_id *bid)
{
	struct blake2s_ctx hash;

	if (out->failed)
		return;
	bid->size = BUILD_ID_SIZE;
	blake2s_init(&hash, bid->size);
	blake2s_update(&hash, out->data, out->size);
	blake2s_final(&hash, bid->data);

	elf_writer__section(out, (struct new_section){ .name = ".note.gnu.build-id",
						       .type = SHT_NOTE,
						       .align = 4 });
	elf_writer__uint(out, sizeof(BUILD_ID_OWNER), 4);
	elf_writer__uint(out, bid->size, 4);
	elf_writer__uint(out, NT_GNU_BUILD_ID, 4);
	elf_writer__string(out, BUILD_ID_OWNER);
	elf_writer__bytes(out, bid->data, bid->size);
}

u8 *jit_image__new(const struct jitdump *dump, const struct jit_function *function,
		   const struct elf_format *format, struct build_id *bid, size_t *size)
{
	struct elf_writer out;
	size_t nr_lines;
	struct jit_line *lines = jitdump__lines(dump, function, &nr_lines);
	u8 *image;

	elf_writer__init(&out, format);
	put_code(&out, dump, function);
	put_symbol_table(&out, jitdump__name(dump, function), function->size);
	if (nr_lines)
		elf_writer__debug_info(&out, JIT_IMAGE__TEXT_OFFSET, function->size, lines,
				       nr_lines);
	if (bid)
		put_build_id(&out, bid);
	free(lines);

	image = elf_writer__finish(&out);
	*size = out.size;
	return image;
}
