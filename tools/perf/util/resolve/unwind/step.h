/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_STEP_H
#define __PERF_RESOLVE_STEP_H

#include "state.h"

/**
 * struct unwind_step - A caller's registers, worked out but not yet believed.
 * @pc: Its return address or, after a signal frame, its exact pc.
 * @known: A mask of the entries of @values that could be had.
 * @values: In the order of the rule's registers.
 */
struct unwind_step {
	const struct unwind_rule *rule;
	u64 pc;
	u64 known;
	u64 values[UNWIND_RULE__MAX_REGS];
};

/**
 * unwind_step__try - Apply @rule to the frame in @state.
 *
 * A step must yield a pc and a stack pointer, and must move that toward the
 * root. Only a signal frame may do otherwise, as it may change stacks.
 *
 * Return: UNWIND_END__NONE if @step holds the caller.
 */
enum unwind_end unwind_step__try(struct unwind_step *step, const struct unwind_rule *rule,
				 struct unwind_state *state);

/* Make @state the caller's. */
void unwind_step__take(const struct unwind_step *step, struct unwind_state *state);

#endif /* __PERF_RESOLVE_STEP_H */
