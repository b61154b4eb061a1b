// SPDX-License-Identifier: GPL-2.0
#include "plt.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "elf-file.h"
#include "elf-symbols.h"
#include "file.h"
#include "resolve/ranges.h"
#include "util/util.h"

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif
#ifndef R_LARCH_JUMP_SLOT
#define R_LARCH_JUMP_SLOT 5
#define R_LARCH_IRELATIVE 12
#endif
#ifndef R_RISCV_IRELATIVE
#define R_RISCV_IRELATIVE 58
#endif

/* The loader's trampoline for TLS descriptors can follow the last stub. */
#define MAX_TRAILER_SIZE 32

/**
 * struct plt_abi - How one machine's stubs are laid out.
 * @shapes: The sizes that linkers use. Such stubs are in the order of their
 *          relocations. x86 has none: its linkers agree on no order, so its
 *          stubs are decoded.
 */
static const struct plt_abi {
	u16 e_machine;
	u32 jump_slot;
	u32 irelative;
	struct {
		u8 header, entry;
	} shapes[3];
} plt_abis[] = {
	{ EM_X86_64, R_X86_64_JUMP_SLOT, R_X86_64_IRELATIVE, {} },
	{ EM_386, R_386_JMP_SLOT, R_386_IRELATIVE, {} },
	{ EM_AARCH64, R_AARCH64_JUMP_SLOT, R_AARCH64_IRELATIVE, { { 32, 16 }, { 32, 24 } } },
	{ EM_ARM, R_ARM_JUMP_SLOT, R_ARM_IRELATIVE, { { 20, 12 }, { 32, 16 }, { 20, 16 } } },
	{ EM_RISCV, R_RISCV_JUMP_SLOT, R_RISCV_IRELATIVE, { { 32, 16 } } },
	{ EM_LOONGARCH, R_LARCH_JUMP_SLOT, R_LARCH_IRELATIVE, { { 32, 16 } } },
	{ EM_S390, R_390_JMP_SLOT, R_390_IRELATIVE, { { 32, 32 } } },
	{ EM_MIPS, R_MIPS_JUMP_SLOT, R_MIPS_JUMP_SLOT, { { 32, 16 } } },
	{ EM_SPARC, R_SPARC_JMP_SLOT, R_SPARC_JMP_IREL, { { 48, 12 } } },
	{ EM_SPARCV9, R_SPARC_JMP_SLOT, R_SPARC_JMP_IREL, { { 128, 32 } } },
};

struct plt_reloc {
	u32 symbol;
	u64 resolver;
};

/**
 * struct plt - The stubs of one file.
 * @slots: GOT slot to index into @relocs. Read when a stub is first named.
 */
struct plt {
	struct object_file *image;
	const struct plt_abi *abi;
	struct plt_stub *stubs;
	size_t nr_stubs, stubs_allocated;

	bool own_relocs_read;
	bool all_relocs_read;
	struct ranges slots;
	struct plt_reloc *relocs;
	size_t relocs_allocated;
	struct elf_symbols dynsym;
};

static void add_stub(struct plt *plt, u64 vaddr, u64 size, u64 got_slot)
{
	struct plt_stub *last = plt->nr_stubs ? &plt->stubs[plt->nr_stubs - 1] : NULL;

	if (plt->nr_stubs && !last->got_slot && !got_slot && last->vaddr + last->size == vaddr)
		last->size += size;
	else if (size &&
		 !realloc_array_as_needed(plt->stubs, plt->stubs_allocated, plt->nr_stubs, NULL))
		plt->stubs[plt->nr_stubs++] = (struct plt_stub){ vaddr, size, got_slot };
}

static bool get_reloc(Elf_Data *data, int idx, GElf_Rela *rela)
{
	GElf_Rel rel;

	if (!data || data->d_type == ELF_T_RELA)
		return gelf_getrela(data, idx, rela);
	if (!gelf_getrel(data, idx, &rel))
		return false;
	*rela = (GElf_Rela){ .r_offset = rel.r_offset, .r_info = rel.r_info };
	return true;
}

static bool has_stub(const struct plt *plt, const GElf_Rela *rela)
{
	return GELF_R_TYPE(rela->r_info) == plt->abi->jump_slot ||
	       GELF_R_TYPE(rela->r_info) == plt->abi->irelative;
}

/* Find the sizes that account for the whole section, if any do. */
static bool find_shape(const struct plt *plt, u64 size, u64 nr, u64 *header, u64 *entry)
{
	for (u64 trailer = 0; trailer <= MAX_TRAILER_SIZE; trailer += sizeof(u32)) {
		for (size_t i = 0; i < ARRAY_SIZE(plt->abi->shapes); i++) {
			*header = plt->abi->shapes[i].header;
			*entry = plt->abi->shapes[i].entry;
			if (*entry && *header + nr * *entry + trailer == size)
				return true;
			/* Static programs have no loader to call. */
			*header = 0;
			if (*entry && !trailer && nr * *entry == size)
				return true;
		}
	}
	return false;
}

/* Instructions are little-endian on Arm, whatever the order of data. */
static u32 arm_word(const struct plt *plt, u64 vaddr)
{
	u64 size;
	const u8 *code = object_file__bytes(plt->image, vaddr, &size);

	return code && size >= sizeof(u32) ? read_uint(code, sizeof(u32), /*big_endian=*/false) : 0;
}

/* ld puts "bx pc" and a filler before a stub that Thumb code jumps to. */
static u64 thumb_prefix_size(const struct plt *plt, u64 vaddr)
{
	u32 word = plt->image->e_machine == EM_ARM ? arm_word(plt, vaddr) : 0;

	return word == 0x46c04778 || word == 0xe7fd4778 ? sizeof(word) : 0;
}

/* The size of @section without the parts that could make it pass for another shape. */
static u64 regular_size(const struct plt *plt, const GElf_Shdr *section)
{
	/* stp x2, x3, [sp, #-16]! starts the TLS trampoline, or follows its bti. */
	const u32 tls_start = 0xa9bf0fe2;
	u64 size = section->sh_size, end = section->sh_addr + size;

	if (plt->image->e_machine == EM_AARCH64 && size > MAX_TRAILER_SIZE &&
	    (arm_word(plt, end - MAX_TRAILER_SIZE) == tls_start ||
	     arm_word(plt, end - MAX_TRAILER_SIZE + sizeof(u32)) == tls_start))
		return size - MAX_TRAILER_SIZE;

	if (plt->image->e_machine != EM_ARM || size > plt->image->size)
		return size;
	for (u64 pos = 0; pos < section->sh_size; pos += sizeof(u32))
		size -= thumb_prefix_size(plt, section->sh_addr + pos);
	return size;
}

static void find_stubs_by_position(struct plt *plt, const GElf_Shdr *section)
{
	Elf *elf = plt->image->elf;
	u64 nr = 0, vaddr = section->sh_addr, header, entry;
	Elf_Data *relocs;
	GElf_Shdr shdr;
	GElf_Rela rela;

	relocs = elf_getdata(elf__section(elf, ".rela.plt", &shdr) ?:
				     elf__section(elf, ".rel.plt", &shdr),
			     NULL);
	for (int i = 0; get_reloc(relocs, i, &rela); i++)
		nr += has_stub(plt, &rela);

	if (find_shape(plt, regular_size(plt, section), nr, &header, &entry)) {
		add_stub(plt, vaddr, header, 0);
		vaddr += header;
		for (int i = 0; get_reloc(relocs, i, &rela); i++) {
			u64 size = thumb_prefix_size(plt, vaddr) + entry;

			if (!has_stub(plt, &rela))
				continue;
			add_stub(plt, vaddr, size, rela.r_offset);
			vaddr += size;
		}
	}
	add_stub(plt, vaddr, section->sh_addr + section->sh_size - vaddr, 0);
}

static bool skip(const u8 **code, const u8 *end, const char *opcode, size_t operand_size)
{
	size_t len = strlen(opcode);

	if (*code + len + operand_size > end || memcmp(*code, opcode, len))
		return false;
	*code += len + operand_size;
	return true;
}

/* The slot that the x86 stub at @vaddr jumps through before it does anything else, or 0. */
static u64 x86_got_slot(const struct plt *plt, const u8 *stub, size_t size, u64 vaddr, u64 got)
{
	const u8 *code = stub, *end = stub + size;
	bool from_ebx;
	s32 operand;

	skip(&code, end, "\xf3\x0f\x1e", 1); /* endbr */
	skip(&code, end, "\x41\xbb", 4); /* mold: mov $index, %r11d */
	skip(&code, end, "\xb9", 4); /* mold: mov $index, %ecx */
	skip(&code, end, "\xf2", 0); /* bnd */
	from_ebx = skip(&code, end, "\xff\xa3", 4); /* jmp *offset(%ebx) */
	if (!from_ebx && !skip(&code, end, "\xff\x25", 4)) /* jmp *offset(%rip), jmp *address */
		return 0;

	operand = read_uint(code - 4, 4, /*big_endian=*/false);
	if (plt->image->e_machine == EM_X86_64)
		return vaddr + (code - stub) + operand;
	return (u32)(operand + (from_ebx ? got : 0));
}

static void find_x86_stubs(struct plt *plt, Elf_Scn *scn, const GElf_Shdr *section)
{
	Elf_Data *data = elf_rawdata(scn, NULL);
	u64 size = section->sh_entsize;
	GElf_Shdr got;

	if (!elf__section(plt->image->elf, ".got.plt", &got) &&
	    !elf__section(plt->image->elf, ".got", &got))
		got.sh_addr = 0;
	if (size != 8 && size != 16)
		size = section->sh_addralign == 8 ? 8 : 16;

	for (u64 pos = 0; data && pos < data->d_size; pos += size) {
		u64 len = min_t(u64, size, data->d_size - pos), vaddr = section->sh_addr + pos;

		add_stub(plt, vaddr, len,
			 x86_got_slot(plt, data->d_buf + pos, len, vaddr, got.sh_addr));
	}
}

struct plt *plt__new(struct object_file *image)
{
	struct plt *plt = zalloc(sizeof(*plt));
	GElf_Shdr shdr;
	Elf_Scn *scn;

	if (!plt)
		return NULL;
	plt->image = image;
	for (size_t i = 0; i < ARRAY_SIZE(plt_abis); i++) {
		if (plt_abis[i].e_machine == image->e_machine)
			plt->abi = &plt_abis[i];
	}

	elf__for_each_section(image->elf, scn, &shdr) {
		const char *name;

		if (shdr.sh_type != SHT_PROGBITS || !(shdr.sh_flags & SHF_EXECINSTR))
			continue;
		name = elf__section_name(image->elf, &shdr);
		if (strcmp(name, ".plt") && !strstarts(name, ".plt.") && strcmp(name, ".iplt"))
			continue;

		if (plt->abi && !plt->abi->shapes[0].entry)
			find_x86_stubs(plt, scn, &shdr);
		else if (plt->abi && !strcmp(name, ".plt"))
			find_stubs_by_position(plt, &shdr);
		else
			add_stub(plt, shdr.sh_addr, shdr.sh_size, 0);
	}
	return plt;
}

void plt__delete(struct plt *plt)
{
	if (!plt)
		return;
	ranges__exit(&plt->slots);
	free(plt->relocs);
	free(plt->stubs);
	free(plt);
}

const struct plt_stub *plt__stub(const struct plt *plt, u32 idx)
{
	return idx < plt->nr_stubs ? &plt->stubs[idx] : NULL;
}

static void add_reloc(struct plt *plt, const GElf_Rela *rela)
{
	struct plt_reloc reloc = { .symbol = GELF_R_SYM(rela->r_info) };
	u32 idx = plt->slots.nr;

	if (GELF_R_TYPE(rela->r_info) == plt->abi->irelative)
		reloc.resolver = rela->r_addend;
	if ((reloc.symbol || reloc.resolver) &&
	    !realloc_array_as_needed(plt->relocs, plt->relocs_allocated, idx, NULL) &&
	    !ranges__add(&plt->slots, rela->r_offset, rela->r_offset + 1, idx))
		plt->relocs[idx] = reloc;
}

/* Read the PLT's own table, or else all tables, which can have millions of entries. */
static void read_relocs(struct plt *plt, bool own)
{
	GElf_Shdr shdr;
	GElf_Rela rela;
	Elf_Scn *scn;

	elf__for_each_section(plt->image->elf, scn, &shdr) {
		Elf_Data *data;

		if ((shdr.sh_type != SHT_RELA && shdr.sh_type != SHT_REL) ||
		    !(shdr.sh_flags & SHF_ALLOC) || (own && !shdr.sh_info))
			continue;
		data = elf_getdata(scn, NULL);
		for (int i = 0; get_reloc(data, i, &rela); i++)
			add_reloc(plt, &rela);
	}
	ranges__finish(&plt->slots);
}

const char *plt__target(struct plt *plt, const struct plt_stub *stub, u64 *resolver)
{
	const struct range *slot;
	GElf_Sym sym;
	u32 section;

	if (!plt->own_relocs_read) {
		plt->own_relocs_read = true;
		elf_symbols__init(&plt->dynsym, plt->image, SHT_DYNSYM);
		read_relocs(plt, /*own=*/true);
	}
	slot = ranges__find(&plt->slots, stub->got_slot);
	if (!slot && !plt->all_relocs_read) {
		plt->all_relocs_read = true;
		ranges__exit(&plt->slots);
		read_relocs(plt, /*own=*/false);
		slot = ranges__find(&plt->slots, stub->got_slot);
	}
	*resolver = slot ? plt->relocs[slot->value].resolver : 0;
	if (!slot)
		return "";
	return elf_symbols__get(&plt->dynsym, plt->relocs[slot->value].symbol, &sym, &section);
}
