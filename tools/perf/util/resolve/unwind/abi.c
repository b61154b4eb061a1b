// SPDX-License-Identifier: GPL-2.0
/*
 * Register numbers and callee-saved sets are from each psABI. Signal frames
 * are from the kernel's arch/ARCH/kernel/signal.c.
 */
#include "abi.h"

#include <dwarf-regs.h>
#include <linux/bits.h>
#include <linux/kernel.h>

#include "resolve/object/file.h"

#define REGS(first, last) GENMASK_ULL(last, first)
#define PC UNWIND_REG_PC
#define CFA UNWIND_REG_CFA

/* The frame pointer points at the saved one, and the return address follows. */
#define FRAME_RECORD(sp, fp, word)                                                              \
	.source = RULE_SOURCE__FRAME_POINTER, .cfa = REG_IS(CFA, fp, 2 * (word)), .nr_regs = 3, \
	.regs = { REG_AT(PC, CFA, -(word)), REG_AT(fp, CFA, -2 * (word)), REG_IS(sp, CFA, 0) }

/* The frame pointer is the CFA, and the two words lie below it. */
#define FRAME_TOP(sp, fp, word)                                                        \
	.source = RULE_SOURCE__FRAME_POINTER, .cfa = REG_IS(CFA, fp, 0), .nr_regs = 3, \
	.regs = { REG_AT(PC, CFA, -(word)), REG_AT(fp, CFA, -2 * (word)), REG_IS(sp, CFA, 0) }

/* The stack pointer points at the caller's, in whose frame the return address is saved. */
#define BACK_CHAIN(sp, ra_offset)                                                      \
	.source = RULE_SOURCE__FRAME_POINTER, .cfa = REG_AT(CFA, sp, 0), .nr_regs = 2, \
	.regs = { REG_AT(PC, CFA, ra_offset), REG_IS(sp, CFA, 0) }

static const struct unwind_rule x86_64_frame = { FRAME_RECORD(7, 6, 8) };
static const struct unwind_rule i386_frame = { FRAME_RECORD(4, 5, 4) };
/* AAPCS64 lets the record lie anywhere in the frame. */
static const struct unwind_rule arm64_frame = { FRAME_RECORD(31, 29, 8), .sp_inexact = true };
static const struct unwind_rule ppc64_frame = { BACK_CHAIN(1, 16) };
static const struct unwind_rule ppc_frame = { BACK_CHAIN(1, 4) };
static const struct unwind_rule s390x_frame = { BACK_CHAIN(15, 112) };
static const struct unwind_rule riscv64_frame = { FRAME_TOP(2, 8, 8) };
static const struct unwind_rule riscv32_frame = { FRAME_TOP(2, 8, 4) };
static const struct unwind_rule loongarch_frame = { FRAME_TOP(3, 22, 8) };

static const struct insn_pattern arm64_calls[] = {
	{ 4, 0xfc000000, 0x94000000 }, /* bl */
	{ 4, 0xfefff000, 0xd63f0000 }, /* blr, and its forms that authenticate */
	{},
};

static const struct insn_pattern arm_calls[] = {
	{ 4, 0x0f000000, 0x0b000000 }, /* bl */
	{ 4, 0xfe000000, 0xfa000000 }, /* blx label */
	{ 4, 0x0ffffff0, 0x012fff30 }, /* blx register */
	{ 4, 0xc000f800, 0xc000f000 }, /* Thumb bl, blx label */
	{ 2, 0xff87, 0x4780 }, /* Thumb blx register */
	{},
};

static const struct insn_pattern powerpc_calls[] = {
	{ 4, 0xfc000001, 0x48000001 }, /* bl */
	{ 4, 0xfc000001, 0x4c000001 }, /* bctrl, blrl */
	{},
};

static const struct insn_pattern s390_calls[] = {
	{ 6, 0xffff0000, 0xc0e50000 }, /* brasl %r14 */
	{ 4, 0xffff0000, 0xa7e50000 }, /* bras %r14 */
	{ 4, 0xfff00000, 0x4de00000 }, /* bas %r14 */
	{ 2, 0xfff0, 0x0de0 }, /* basr %r14 */
	{},
};

static const struct insn_pattern riscv_calls[] = {
	{ 4, 0x0fff, 0x00ef }, /* jal ra */
	{ 4, 0x7fff, 0x00e7 }, /* jalr ra */
	{ 2, 0xf07f, 0x9002 }, /* c.jalr */
	{ 2, 0xe003, 0x2001 }, /* c.jal */
	{},
};

static const struct signal_trampoline x86_64_trampolines[] = {
	/* mov $15, %rax; syscall */
	{ { 0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f, 0x05 }, 9, 40, 0 },
	{},
};

static const struct saved_run x86_64_signal_regs[] = {
	{ 8, 0, 8 },  { 5, 8, 1 },  { 4, 9, 1 },  { 6, 10, 1 },	 { 3, 11, 1 }, { 1, 12, 1 },
	{ 0, 13, 1 }, { 2, 14, 1 }, { 7, 15, 1 }, { PC, 16, 1 }, {},
};

static const struct signal_trampoline i386_trampolines[] = {
	/* pop %eax; mov $119, %eax; int $0x80 */
	{ { 0x58, 0xb8, 0x77, 0x00, 0x00, 0x00, 0xcd, 0x80 }, 8, 4, 4 },
	/* mov $173, %eax; int $0x80 */
	{ { 0xb8, 0xad, 0x00, 0x00, 0x00, 0xcd, 0x80 }, 7, 160, 0 },
	{},
};

static const struct saved_run i386_signal_regs[] = {
	{ 7, 4, 1 }, { 6, 5, 1 },  { 5, 6, 1 },	 { 4, 7, 1 },	{ 3, 8, 1 },
	{ 2, 9, 1 }, { 1, 10, 1 }, { 0, 11, 1 }, { PC, 14, 1 }, {},
};

static const struct signal_trampoline arm64_trampolines[] = {
	/* mov x8, #139; svc #0 */
	{ { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 }, 8, 312, 0 },
	{},
};

static const struct saved_run arm64_signal_regs[] = { { 0, 0, 32 }, { PC, 32, 1 }, {} };

/* mov r7, #119 (sigreturn) or #173 (rt_sigreturn); svc: in ARM, Thumb and Thumb-2. */
static const struct signal_trampoline arm_trampolines[] = {
	{ { 0x77, 0x70, 0xa0, 0xe3, 0x00, 0x00, 0x00, 0xef }, 8, 32, 0 },
	{ { 0xad, 0x70, 0xa0, 0xe3, 0x00, 0x00, 0x00, 0xef }, 8, 160, 0 },
	{ { 0x77, 0x27, 0x00, 0xdf }, 4, 32, 0 },
	{ { 0xad, 0x27, 0x00, 0xdf }, 4, 160, 0 },
	{ { 0x4f, 0xf0, 0x77, 0x07, 0x00, 0xdf }, 6, 32, 0 },
	{ { 0x4f, 0xf0, 0xad, 0x07, 0x00, 0xdf }, 6, 160, 0 },
	{},
};

static const struct saved_run arm_signal_regs[] = { { 0, 0, 15 }, { PC, 15, 1 }, {} };

/* svc 119 (sigreturn) and svc 173 (rt_sigreturn). Their CFI says nothing of the signal. */
static const struct signal_trampoline s390x_trampolines[] = {
	{ { 0x0a, 0x77 }, 2, 176, 0 },
	{ { 0x0a, 0xad }, 2, 336, 0 },
	{},
};

/* Leaf functions park registers in f0, f2, f4 and f6, which DWARF numbers from 16. */
static const struct saved_run s390x_signal_regs[] = {
	{ PC, 1, 1 }, { 0, 2, 16 }, { 16, 27, 1 }, { 17, 29, 1 }, { 18, 31, 1 }, { 19, 33, 1 }, {},
};

static const struct signal_trampoline riscv64_trampolines[] = {
	/* li a7, 139; ecall */
	{ { 0x93, 0x08, 0xb0, 0x08, 0x73, 0x00, 0x00, 0x00 }, 8, 304, 0 },
	{},
};

static const struct saved_run riscv_signal_regs[] = { { PC, 0, 1 }, { 1, 1, 31 }, {} };

#define RISCV                                                                             \
	.e_machine = EM_RISCV, .nr_gprs = 32, .sp = 2, .fp = 8, .lr = 1, .insn_align = 2, \
	.callee_saved = REGS(8, 9) | REGS(18, 27), .little_endian_code = true,            \
	.calls = riscv_calls

/* .eh_frame calls the link register 65. perf, and some .debug_frame sections, say 108. */
#define POWERPC                                                                                \
	.nr_gprs = 32, .sp = 1, .fp = 1, .lr = 32, .lr_columns = { 65, 108 }, .insn_align = 4, \
	.callee_saved = REGS(13, 31), .always_chained = true, .calls = powerpc_calls

/* The kernel samples the floating-point registers as it last saved them. */
#define S390                                                                                \
	.e_machine = EM_S390, .nr_gprs = 16, .sp = 15, .fp = 15, .lr = 14, .insn_align = 2, \
	.callee_saved = REGS(6, 13), .badly_sampled = REGS(16, 31), .calls = s390_calls

#define MIPS                                                                                \
	.e_machine = EM_MIPS, .nr_gprs = 32, .sp = 29, .fp = 30, .lr = 31, .insn_align = 2, \
	.pc_flags = 1, .callee_saved = REGS(16, 23) | UNWIND_REG(28) | UNWIND_REG(30)

static const struct unwind_abi abis[] = {
	{
		.e_machine = EM_X86_64,
		.word_size = 8,
		.nr_gprs = 16,
		.sp = 7,
		.fp = 6,
		.lr = UNWIND_NO_REG,
		.callee_saved = UNWIND_REG(3) | UNWIND_REG(6) | REGS(12, 15),
		.insn_align = 1,
		.stale_after_pop = true,
		.frame_pointer = &x86_64_frame,
		.trampolines = x86_64_trampolines,
		.signal_regs = x86_64_signal_regs,
	},
	{
		.e_machine = EM_386,
		.word_size = 4,
		.nr_gprs = 8,
		.sp = 4,
		.fp = 5,
		.lr = UNWIND_NO_REG,
		.callee_saved = UNWIND_REG(3) | REGS(5, 7),
		.insn_align = 1,
		.stale_after_pop = true,
		.frame_pointer = &i386_frame,
		.trampolines = i386_trampolines,
		.signal_regs = i386_signal_regs,
	},
	{
		.e_machine = EM_AARCH64,
		.word_size = 8,
		.nr_gprs = 32,
		.sp = 31,
		.fp = 29,
		.lr = 30,
		/* 46 is the vector length, by which SVE frames are measured. */
		.callee_saved = REGS(19, 29) | UNWIND_REG(46),
		.insn_align = 4,
		.signs_pointers = true,
		.little_endian_code = true,
		.plt_push = { 0xa9bf7bf0, 16, 20 }, /* stp x16, x30, [sp, #-16]! */
		.frame_pointer = &arm64_frame,
		.calls = arm64_calls,
		.trampolines = arm64_trampolines,
		.signal_regs = arm64_signal_regs,
	},
	{
		.e_machine = EM_ARM,
		.word_size = 4,
		.nr_gprs = 15,
		.sp = 13,
		.fp = 11,
		.lr = 14,
		.callee_saved = REGS(4, 11),
		.insn_align = 2,
		.pc_flags = 1, /* Thumb */
		.little_endian_code = true,
		.plt_push = { 0xe52de004, 4, 16 }, /* push {lr} */
		.calls = arm_calls,
		.trampolines = arm_trampolines,
		.signal_regs = arm_signal_regs,
	},
	{ POWERPC, .e_machine = EM_PPC64, .word_size = 8, .frame_pointer = &ppc64_frame },
	{ POWERPC, .e_machine = EM_PPC, .word_size = 4, .frame_pointer = &ppc_frame },
	{ S390, .word_size = 8, .sp_from_cfa = -160, .frame_pointer = &s390x_frame,
	  .trampolines = s390x_trampolines, .signal_regs = s390x_signal_regs },
	{ S390, .word_size = 4, .sp_from_cfa = -96, .pc_flags = 1U << 31 },
	{ RISCV, .word_size = 8, .frame_pointer = &riscv64_frame,
	  .trampolines = riscv64_trampolines, .signal_regs = riscv_signal_regs },
	{ RISCV, .word_size = 4, .frame_pointer = &riscv32_frame },
	{ MIPS, .word_size = 8 },
	{ MIPS, .word_size = 4 },
	{
		.e_machine = EM_LOONGARCH,
		.word_size = 8,
		.nr_gprs = 32,
		.sp = 3,
		.fp = 22,
		.lr = 1,
		.callee_saved = REGS(22, 31),
		.insn_align = 4,
		.frame_pointer = &loongarch_frame,
	},
	{
		.e_machine = EM_CSKY,
		.word_size = 4,
		.nr_gprs = 32,
		.sp = 14,
		.fp = 8,
		.lr = 15,
		.callee_saved = REGS(4, 11) | REGS(16, 17),
		.insn_align = 2,
	},
};

static const struct unwind_abi csky_v1 = {
	.e_machine = EM_CSKY,
	.word_size = 4,
	.nr_gprs = 16,
	.sp = 0,
	.fp = 8,
	.lr = 15,
	.callee_saved = REGS(8, 14),
	.insn_align = 2,
};

const struct unwind_abi *unwind_abi__find(u16 e_machine, u32 e_flags, bool is_64_bit)
{
	u16 family = e_machine__family(e_machine);

	if (e_machine == EM_CSKY && (e_flags & EF_CSKY_ABIMASK) == EF_CSKY_ABIV1)
		return &csky_v1;

	for (size_t i = 0; i < ARRAY_SIZE(abis); i++) {
		if (e_machine__family(abis[i].e_machine) == family &&
		    (abis[i].word_size == sizeof(u64)) == is_64_bit)
			return &abis[i];
	}
	return NULL;
}

void unwind_abi__leaf_rule(const struct unwind_abi *abi, struct unwind_rule *rule)
{
	*rule = (struct unwind_rule){
		.source = RULE_SOURCE__LINK_REGISTER,
		.preserved = abi->callee_saved,
		.cfa = REG_IS(CFA, abi->sp, 0),
		.nr_regs = 2,
		.regs = { REG_IS(PC, abi->lr, 0), REG_IS(abi->sp, CFA, 0) },
	};
}
