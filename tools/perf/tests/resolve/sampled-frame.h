/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_RESOLVE_SAMPLED_FRAME_H
#define __PERF_TESTS_RESOLVE_SAMPLED_FRAME_H

#include <elf.h>

#include "resolve/unwind/state.h"

#define SAMPLED_SP 0x7000
#define SAMPLED_PC 0x1000
#define DUMP_SIZE 256

/* DWARF's numbers for the registers of x86-64. */
enum { RAX = 0, RBX = 3, RBP = 6, RSP = 7, R12 = 12 };

/* A made-up sample. It has a pc, a stack pointer and a stack of zeros, until it is given more. */
struct sampled_frame {
	struct unwind_state state;
	struct unwind_stack stack;
	u8 dump[DUMP_SIZE];
};

static inline void sampled_frame__set(struct sampled_frame *frame, u8 reg, u64 value)
{
	frame->state.regs[reg] = value;
	frame->state.valid |= UNWIND_REG(reg);
}

/* Put a word at @offset from the stack pointer. */
static inline void sampled_frame__store(struct sampled_frame *frame, size_t offset, u64 value)
{
	u32 half = value;

	if (frame->state.abi->word_size == sizeof(half))
		memcpy(frame->dump + offset, &half, sizeof(half));
	else
		memcpy(frame->dump + offset, &value, sizeof(value));
}

static inline void sampled_frame__init(struct sampled_frame *frame, u16 e_machine)
{
	*frame = (struct sampled_frame){
		.state.abi = unwind_abi__find(e_machine, 0, e_machine != EM_386),
		.state.stack = &frame->stack,
		.stack = { .data = frame->dump, .start = SAMPLED_SP, .size = DUMP_SIZE },
	};
	sampled_frame__set(frame, frame->state.abi->sp, SAMPLED_SP);
	sampled_frame__set(frame, UNWIND_REG_PC, SAMPLED_PC);
}

#endif /* __PERF_TESTS_RESOLVE_SAMPLED_FRAME_H */
