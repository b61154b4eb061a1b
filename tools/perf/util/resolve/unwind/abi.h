/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ABI_H
#define __PERF_RESOLVE_ABI_H

#include "rule.h"

#define UNWIND_NO_REG 0xff

/**
 * struct signal_trampoline - The code that a signal handler returns to.
 * @code: Its bytes. A size of 0 ends a list.
 * @regs_offset: From the stack pointer to the interrupted registers.
 * @popped: What its first byte, if that is an instruction, takes off the stack.
 */
struct signal_trampoline {
	u8 code[9];
	u8 size;
	u16 regs_offset;
	u8 popped;
};

/* @nr words from word @first of the interrupted registers are @reg and those after it. */
struct saved_run {
	u8 reg;
	u8 first;
	u8 nr;
};

/* An instruction of @size bytes, or the first four of them. A size of 0 ends a list. */
struct insn_pattern {
	u8 size;
	u32 mask;
	u32 value;
};

/**
 * struct plt_push - How the header of a PLT saves the link register, atop @size bytes.
 * @reach: The bytes of code, from the start of @insn, that run with them pushed.
 */
struct plt_push {
	u32 insn;
	u8 size;
	u8 reach;
};

/**
 * struct unwind_abi - All that the unwinder knows about one architecture.
 * @nr_gprs: CFI is read for DWARF registers below this.
 * @lr: Where a call leaves the return address, or UNWIND_NO_REG for the stack.
 * @lr_columns: DWARF numbers past UNWIND_NR_REGS that mean @lr.
 * @callee_saved: libdw's own defaults are wrong for x86-64.
 * @badly_sampled: Registers for which a sample has some earlier value.
 * @sp_from_cfa: The caller's stack pointer, relative to the CFA.
 * @insn_align: The alignment of every instruction.
 * @pc_flags: Bits of a code address that are not address.
 * @signs_pointers: Return addresses may carry an authentication code.
 * @stale_after_pop: Compilers leave a register's CFI in place after popping it.
 * @always_chained: Every frame starts with the address of its caller's.
 * @little_endian_code: Instructions have that order, even where data have the other.
 * @frame_pointer: The step by frame pointer or back chain, if there is one.
 * @calls: Every instruction that calls, or NULL if they are not known.
 */
struct unwind_abi {
	u16 e_machine;
	u8 word_size;
	u8 nr_gprs;
	u8 sp;
	u8 fp;
	u8 lr;
	u8 lr_columns[2];
	u64 callee_saved;
	u64 badly_sampled;
	s32 sp_from_cfa;
	u8 insn_align;
	u64 pc_flags;
	bool signs_pointers;
	bool stale_after_pop;
	bool always_chained;
	bool little_endian_code;
	struct plt_push plt_push;
	const struct unwind_rule *frame_pointer;
	const struct insn_pattern *calls;
	const struct signal_trampoline *trampolines;
	const struct saved_run *signal_regs;
};

/**
 * unwind_abi__find - The ABI of a task, or NULL if it is unknown.
 * @e_machine: Either machine of the recording's family, such as EM_386 or EM_X86_64.
 * @e_flags: Tells the C-SKY ABIs apart.
 */
const struct unwind_abi *unwind_abi__find(u16 e_machine, u32 e_flags, bool is_64_bit);

/* The register that a DWARF column stands for, or UNWIND_NO_REG. */
static inline u8 unwind_abi__reg(const struct unwind_abi *abi, u64 column)
{
	if (column < UNWIND_REG_PC)
		return column;
	return column == abi->lr_columns[0] || column == abi->lr_columns[1] ? abi->lr :
									      UNWIND_NO_REG;
}

/* Cut @value to the width of a register. */
static inline u64 unwind_abi__word(const struct unwind_abi *abi, u64 value)
{
	return abi->word_size == sizeof(u64) ? value : (u32)value;
}

static inline bool unwind_abi__is_x86(const struct unwind_abi *abi)
{
	return abi->e_machine == EM_X86_64 || abi->e_machine == EM_386;
}

/* Fill @rule for code that has changed nothing since it was called through @abi->lr. */
void unwind_abi__leaf_rule(const struct unwind_abi *abi, struct unwind_rule *rule);

#endif /* __PERF_RESOLVE_ABI_H */
