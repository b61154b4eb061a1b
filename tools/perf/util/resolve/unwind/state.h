/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_STATE_H
#define __PERF_RESOLVE_STATE_H

#include <string.h>

#include "abi.h"
#include "end.h"

/**
 * struct unwind_stack - The bytes that a sample copied from its stack.
 * @start: The address of the first, which is the sampled stack pointer.
 * @swapped: The recording has the other byte order, and perf has swapped each
 *           group of eight bytes.
 */
struct unwind_stack {
	const u8 *data;
	u64 start;
	u64 size;
	bool swapped;
};

/**
 * struct unwind_state - The registers of one frame.
 * @valid: A mask of the @regs whose values are known.
 * @sp_inexact: As in struct unwind_rule.
 */
struct unwind_state {
	const struct unwind_abi *abi;
	const struct unwind_stack *stack;
	u64 valid;
	bool sp_inexact;
	u64 regs[UNWIND_NR_REGS];
};

static inline enum unwind_end unwind_state__reg(const struct unwind_state *state, u8 reg,
						u64 *value)
{
	if (reg >= UNWIND_NR_REGS || !(state->valid & UNWIND_REG(reg)))
		return UNWIND_END__LOST_REGISTER;
	*value = state->regs[reg];
	return UNWIND_END__NONE;
}

/* Read 4 or 8 bytes at @addr, in the target's byte order. */
static inline enum unwind_end unwind_stack__read(const struct unwind_stack *stack, u64 addr,
						 size_t size, u64 *value)
{
	u64 offset = addr - stack->start;
	u32 half;

	if (addr < stack->start)
		return UNWIND_END__LOST_REGISTER;
	if (stack->swapped && offset % size)
		return UNWIND_END__BAD_RULE;
	/* Swapping eight bytes also exchanged their two halves. */
	if (stack->swapped && size == sizeof(half))
		offset ^= sizeof(half);
	if (stack->size < size || offset > stack->size - size)
		return UNWIND_END__DUMP_TOO_SHORT;

	if (size == sizeof(half)) {
		memcpy(&half, stack->data + offset, sizeof(half));
		*value = half;
	} else {
		memcpy(value, stack->data + offset, sizeof(*value));
	}
	return UNWIND_END__NONE;
}

#endif /* __PERF_RESOLVE_STATE_H */
