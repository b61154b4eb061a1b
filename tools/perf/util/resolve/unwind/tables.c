// SPDX-License-Identifier: GPL-2.0
#include "tables.h"

#include <dwarf.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "arm.h"
#include "cfi.h"
#include "exidx.h"
#include "resolve/object/dwarf-image.h"
#include "resolve/object/elf-file.h"
#include "resolve/object/object.h"
#include "util/unwind.h"
#include "x86.h"

/**
 * struct unwind_tables - The unwind information of one dso.
 * @image: The runtime file, or NULL.
 * @unindexed_eh_frame: The same table without .eh_frame_hdr, if that looks damaged.
 * @debug_image: A private copy of .debug_frame. It is looked for when
 *               .eh_frame first has no answer.
 * @exidx: The PT_ARM_EXIDX header, or one of size 0.
 */
struct unwind_tables {
	struct object_file *image;
	Dwarf_CFI *eh_frame;
	Dwarf_CFI *unindexed_eh_frame;
	bool index_checked;
	bool debug_frame_tried;
	struct object_file *debug_image;
	Dwarf *debug_dwarf;
	GElf_Phdr exidx;
	struct set rules;
};

static Dwarf_CFI *open_without(Elf *elf, const char *section)
{
	GElf_Shdr shdr;
	Elf_Scn *scn = elf__section(elf, section, &shdr);
	Dwarf_CFI *cfi;

	elf__hide_section(elf, section);
	cfi = dwarf_getcfi_elf(elf);
	gelf_update_shdr(scn, &shdr);
	return cfi;
}

/*
 * libdw overlooks an .eh_frame_hdr that comes after .eh_frame, as gold's does,
 * and then reads every entry. Without the section it goes by PT_GNU_EH_FRAME.
 */
static Dwarf_CFI *open_eh_frame(Elf *elf)
{
	GElf_Shdr table, index;
	Elf_Scn *table_scn = elf__section(elf, ".eh_frame", &table);
	Elf_Scn *index_scn = elf__section(elf, ".eh_frame_hdr", &index);
	Dwarf_CFI *cfi = NULL;

	if (table_scn && index_scn && elf_ndxscn(index_scn) > elf_ndxscn(table_scn) &&
	    table.sh_addr - table.sh_offset == index.sh_addr - index.sh_offset)
		cfi = open_without(elf, ".eh_frame");
	return cfi ?: dwarf_getcfi_elf(elf);
}

static struct unwind_tables *dso__unwind_tables(struct dso *dso)
{
	struct unwind_tables *tables = dso__resolved(dso)->unwind_tables;
	struct object_file *image;

	if (tables)
		return tables;
	tables = zalloc(sizeof(*tables));
	dso__resolved(dso)->unwind_tables = tables;
	image = dso__file(dso, OBJECT_IMAGE);
	if (!tables || !image || !image->elf)
		return tables;

	tables->image = image;
	tables->eh_frame = open_eh_frame(image->elf);
	if (image->e_machine != EM_ARM || !elf__segment(image->elf, PT_ARM_EXIDX, &tables->exidx))
		tables->exidx.p_filesz = 0;
	return tables;
}

const struct unwind_rule *dso__keep_rule(struct dso *dso, const struct unwind_rule *rule)
{
	struct unwind_tables *tables = dso__unwind_tables(dso);

	return tables ? unwind_rule__intern(rule, &tables->rules) : NULL;
}

void dso__free_unwind_tables(struct dso *dso)
{
	struct unwind_tables *tables = dso__resolved(dso)->unwind_tables;

	if (!tables)
		return;
	set__exit(&tables->rules, NULL);
	dwarf_cfi_end(tables->eh_frame);
	dwarf_cfi_end(tables->unindexed_eh_frame);
	dwarf_end(tables->debug_dwarf);
	object_file__delete(tables->debug_image);
	zfree(&dso__resolved(dso)->unwind_tables);
}

/* After its length and its CIE pointer, an FDE nearly always has a 32-bit offset to its code. */
static bool fde_starts_at(const struct object_file *image, u64 fde, u64 vaddr)
{
	u64 size, field = fde + 8;
	const u8 *bytes = object_file__bytes(image, field, &size);

	return bytes && size >= 4 && (u32)(vaddr - field) == read_uint(bytes, 4, image->big_endian);
}

/* Linkers write a sorted table of 32-bit offsets, which fills the section. */
static bool is_sound_index(const struct object_file *image, const Elf_Data *hdr)
{
	static const u8 encodings[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
					DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	const u8 *data = hdr->d_buf;
	s32 last = INT_MIN;
	u64 base;

	if (hdr->d_size < 12 || memcmp(data, encodings, sizeof(encodings)) ||
	    !elf_file__eh_frame_hdr(image, &base) ||
	    read_uint(data + 8, 4, image->big_endian) != (hdr->d_size - 12) / 8)
		return false;

	for (size_t pos = 12; pos + 8 <= hdr->d_size; pos += 8) {
		s32 start = read_uint(data + pos, 4, image->big_endian);
		s32 fde = read_uint(data + pos + 4, 4, image->big_endian);

		if (start < last || !fde_starts_at(image, base + fde, base + start))
			return false;
		last = start;
	}
	return true;
}

/* .eh_frame_hdr is only an index. If it may be why a lookup failed, do without it. */
static Dwarf_CFI *unindexed_eh_frame(struct unwind_tables *tables, int err)
{
	struct object_file *image = tables->image;
	Elf_Data *hdr;

	if (tables->unindexed_eh_frame || (tables->index_checked && err != -EINVAL))
		return tables->unindexed_eh_frame;
	tables->index_checked = true;

	hdr = elf__section_bytes(image->elf, ".eh_frame_hdr");
	if (hdr && (err == -EINVAL || !tables->eh_frame || !is_sound_index(image, hdr)))
		tables->unindexed_eh_frame = open_without(image->elf, ".eh_frame_hdr");
	return tables->unindexed_eh_frame;
}

/* @err is from cfi__rule(). Return: whether that found a rule. */
static bool found_in(struct object_file *file, int err)
{
	if (err == -EINVAL)
		object_file__blame(file, OBJECT_FAULT__BAD_CFI);
	else if (err == -E2BIG)
		object_file__blame(file, OBJECT_FAULT__LONG_EXPRESSION);
	return !err;
}

static bool eh_frame_rule(struct unwind_tables *tables, const struct unwind_abi *abi, u64 vaddr,
			  struct unwind_rule *rule)
{
	int err = cfi__rule(tables->eh_frame, abi, vaddr, rule);

	if (err && tables->image && unindexed_eh_frame(tables, err)) {
		err = cfi__rule(tables->unindexed_eh_frame, abi, vaddr, rule);
		if (!err)
			object_file__blame(tables->image, OBJECT_FAULT__BAD_CFI);
	}
	return found_in(tables->image, err);
}

/* The entries of functions that the linker discarded start at 0, over live code. Empty them. */
static void drop_discarded_entries(struct object_file *copy)
{
	Elf_Data *data = elf__section_bytes(copy->elf, ".debug_frame");
	size_t word = copy->is_64_bit ? sizeof(u64) : sizeof(u32);
	Dwarf_CFI_Entry entry;
	Dwarf_Off pos = 0;

	while (data && !dwarf_next_cfi(copy->data, data, /*eh_frame_p=*/false, pos, &pos, &entry)) {
		if (!dwarf_cfi_cie_p(&entry) && entry.fde.end - entry.fde.start >= 2 * (long)word &&
		    !memchr_inv(entry.fde.start, 0, word))
			memset((u8 *)entry.fde.start + word, 0, word);
	}
}

static bool debug_frame_rule(struct dso *dso, struct unwind_tables *tables,
			     const struct unwind_abi *abi, u64 vaddr, struct unwind_rule *rule)
{
	struct object_file *file = dso__file(dso, OBJECT_DEBUG_FRAME);
	struct dwarf_section section;

	if (file && !tables->debug_frame_tried &&
	    dwarf_section__init(&section, file, ".debug_frame"))
		tables->debug_image = dwarf_image__new(file, &section, 1);
	if (!tables->debug_frame_tried && tables->debug_image && tables->debug_image->elf) {
		drop_discarded_entries(tables->debug_image);
		tables->debug_dwarf = dwarf_begin_elf(tables->debug_image->elf, DWARF_C_READ, NULL);
	}
	tables->debug_frame_tried = true;

	return found_in(file, cfi__rule(dwarf_getcfi(tables->debug_dwarf), abi, vaddr, rule));
}

/* @start is set to the trampoline's. */
static bool is_in_trampoline(const struct object_file *image, const struct unwind_abi *abi,
			     const struct signal_trampoline *trampoline, u64 vaddr, u64 *start)
{
	/* One byte on is where a return address points. Nothing returns into the middle. */
	size_t max_back = vaddr % abi->insn_align ? 0 : trampoline->size;

	for (size_t back = 0; back <= max_back; back++) {
		const u8 *code;
		u64 size;

		*start = vaddr + 1 - back;
		code = *start % abi->insn_align ? NULL : object_file__bytes(image, *start, &size);
		if (code && size >= trampoline->size &&
		    !memcmp(code, trampoline->code, trampoline->size))
			return true;
	}
	return false;
}

static bool trampoline_rule(const struct object_file *image, const struct unwind_abi *abi,
			    u64 vaddr, struct unwind_rule *rule)
{
	const struct signal_trampoline *trampoline = abi->trampolines;
	u64 start = 0;

	while (trampoline && trampoline->size &&
	       !is_in_trampoline(image, abi, trampoline, vaddr, &start))
		trampoline++;
	if (!trampoline || !trampoline->size)
		return false;

	*rule = (struct unwind_rule){
		.source = RULE_SOURCE__SIGNAL_TRAMPOLINE,
		.signal_frame = true,
		.cfa = REG_IS(UNWIND_REG_CFA, abi->sp, trampoline->regs_offset),
	};
	if (vaddr > start)
		rule->cfa.offset -= trampoline->popped;
	for (const struct saved_run *run = abi->signal_regs; run->nr; run++) {
		for (int i = 0; i < run->nr; i++)
			unwind_rule__set(rule, reg_at(run->reg + i, UNWIND_REG_CFA,
						      (run->first + i) * abi->word_size));
	}
	return true;
}

/* While the kernel serves a trampoline's system call, the pc is just past its end. */
static bool past_trampoline_rule(const struct object_file *image, const struct unwind_abi *abi,
				 u64 vaddr, const struct code_range *function,
				 struct unwind_rule *rule)
{
	return vaddr != function->vaddr && !(vaddr % abi->insn_align) &&
	       trampoline_rule(image, abi, vaddr - abi->insn_align, rule);
}

static bool is_insn(const struct object_file *image, const struct unwind_abi *abi, u64 vaddr,
		    const struct insn_pattern *pattern)
{
	bool big_endian = image->big_endian && !abi->little_endian_code;
	u64 size;
	const u8 *code = object_file__bytes(image, vaddr, &size);

	return code && size >= pattern->size &&
	       (read_uint(code, min_t(size_t, pattern->size, sizeof(u32)), big_endian) &
		pattern->mask) == pattern->value;
}

static void plt_rule(const struct object_file *image, const struct unwind_abi *abi, u64 vaddr,
		     struct unwind_rule *rule)
{
	const struct plt_push *push = &abi->plt_push;
	struct insn_pattern pattern = { sizeof(u32), ~0U, push->insn };

	unwind_abi__leaf_rule(abi, rule);
	rule->source = RULE_SOURCE__PLT;
	for (u64 back = pattern.size; back < push->reach; back += pattern.size) {
		if (is_insn(image, abi, vaddr - back, &pattern)) {
			rule->cfa.offset = push->size;
			unwind_rule__set(rule,
					 reg_at(UNWIND_REG_PC, UNWIND_REG_CFA, -abi->word_size));
		}
	}
}

/* EXIDX is right at a call, but knows nothing of a frame that is half made or half undone. */
static bool arm_rule(const struct unwind_tables *tables, const struct unwind_abi *abi, u64 vaddr,
		     struct unwind_rule *rule)
{
	const struct object_file *image = tables->image;
	bool at_call = vaddr % abi->insn_align;

	return (!at_call && arm__epilogue_rule(image, abi, vaddr, rule)) ||
	       exidx__rule(image, tables->exidx.p_vaddr, tables->exidx.p_filesz, abi, vaddr,
			   rule) ||
	       (at_call && arm__epilogue_rule(image, abi, vaddr, rule));
}

/*
 * A JIT's function may run in a frame that other code has made. And what is too
 * long to read is an interpreter, with an entry point for each bytecode.
 */
static bool jit_prologue_rule(const struct unwind_abi *abi, const u8 *code, size_t size,
			      size_t offset, struct unwind_rule *rule)
{
	if (size > X86__MAX_SCAN || !x86__prologue_rule(abi, code, size, offset, rule))
		return false;
	rule->tentative = true;
	return true;
}

/* Older perf gave the object of every JIT function an entry point. */
static bool can_be_started(const struct object_file *image)
{
	GElf_Phdr phdr;

	return image->e_entry && (image->is_program || elf__segment(image->elf, PT_DYNAMIC, &phdr));
}

/* The i386 vdso's thunks, which fetch the pc, have neither CFI nor a symbol. */
static bool thunk_rule(const struct object_file *image, const struct unwind_abi *abi, u64 start,
		       struct unwind_rule *rule)
{
	u64 size;
	const u8 *code = object_file__bytes(image, start, &size);

	return code && x86__thunk_rule(abi, code, size, rule);
}

static bool rule_from_code(const struct unwind_tables *tables, const struct unwind_abi *abi,
			   u64 vaddr, const struct code_range *function, struct unwind_rule *rule)
{
	const struct object_file *image = tables->image;
	u64 size, offset = vaddr - function->vaddr;
	const u8 *code;

	/* The kernel enters a program here, and some loaders' entry code has no CFI to say so. */
	if (function->size &&
	    (function->vaddr == (image->e_entry & ~abi->pc_flags) || function->follows_entry) &&
	    !function->is_plt && can_be_started(image)) {
		*rule = (struct unwind_rule){ .source = RULE_SOURCE__PROLOGUE, .outermost = true };
		return true;
	}

	if (past_trampoline_rule(image, abi, vaddr, function, rule))
		return true;

	if (unwind_abi__is_x86(abi)) {
		if (thunk_rule(image, abi, vaddr, rule) ||
		    thunk_rule(image, abi, vaddr - X86__THUNK_RETURN, rule))
			return true;
		code = function->size ? object_file__bytes(image, function->vaddr, &size) : NULL;
		if (code && function->is_plt)
			return x86__plt_rule(abi, code, size, offset, rule);
		if (code && elf_file__is_fragment(image))
			return jit_prologue_rule(abi, code, size, offset, rule);
		return code && x86__prologue_rule(abi, code, size, offset, rule);
	}

	if (function->is_plt) {
		plt_rule(image, abi, vaddr, rule);
		return true;
	}
	return abi->e_machine == EM_ARM && arm_rule(tables, abi, vaddr, rule);
}

bool dso__unwind_rule(struct dso *dso, const struct unwind_abi *abi, u64 vaddr,
		      const struct code_range *function, struct unwind_rule *rule)
{
	struct unwind_tables *tables = dso__unwind_tables(dso);
	struct object_file *image = tables ? tables->image : NULL;

	if (!tables || (image && image->e_machine != abi->e_machine))
		return false;
	/*
	 * The CFI of s390's trampolines reaches that far, and says nothing of the signal.
	 * They are one instruction, whose two bytes could also end any longer one.
	 */
	if (image && abi->e_machine == EM_S390 && function->size && vaddr == function->vaddr + 2 &&
	    past_trampoline_rule(image, abi, vaddr, function, rule))
		return true;

	return (image && trampoline_rule(image, abi, vaddr, rule)) ||
	       eh_frame_rule(tables, abi, vaddr, rule) ||
	       debug_frame_rule(dso, tables, abi, vaddr, rule) ||
	       (image && rule_from_code(tables, abi, vaddr, function, rule));
}

bool dso__may_return_to(struct dso *dso, const struct unwind_abi *abi, u64 vaddr)
{
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	const struct elf_segment *segment;
	u64 len, size;
	const u8 *code;

	segment = image ? elf_layout__at_vaddr(&image->layout, vaddr - 1) : NULL;
	/* An interpreter pushes the address where it wants to go on, and jumps. */
	if (!segment || elf_file__is_fragment(image))
		return true;

	for (const struct insn_pattern *call = abi->calls; call && call->size; call++) {
		if (is_insn(image, abi, vaddr - call->size, call))
			return true;
	}
	if (!unwind_abi__is_x86(abi))
		return !abi->calls;

	len = min_t(u64, X86__MAX_CALL_SIZE, vaddr - segment->vaddr);
	code = object_file__bytes(image, vaddr - len, &size);
	return !code || size < len || x86__ends_with_call(abi, code, len);
}
