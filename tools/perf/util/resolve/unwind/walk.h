/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_WALK_H
#define __PERF_RESOLVE_WALK_H

#include "state.h"

/**
 * struct code_address - A pc, or a return address.
 *
 * A return address is that of the instruction after the call, which may belong
 * to another line or function. So the byte before it is what gets looked up.
 */
struct code_address {
	u64 ip;
	bool is_return;
};

static inline u64 code_address__lookup(struct code_address address)
{
	return address.ip - address.is_return;
}

/**
 * struct unwind_site - What is known about the code at one address.
 * @rule: NULL if nothing describes it.
 * @function: Equal for two sites that may be in one function.
 * @without_rule: Why the stack must end if there is no rule, or
 *                UNWIND_END__NO_RULE if a guess may be tried first.
 */
struct unwind_site {
	const struct unwind_rule *rule;
	const void *function;
	enum unwind_end without_rule;
};

/**
 * struct unwind_walk - One stack, from its sampled frame to its root.
 * @locate: Describe the code at @address. Returns false if it is no code, or,
 *          with @guessed, if no call could return there.
 * @emit: The frame last located is real, and is to be shown as @ip. Returns
 *        false to stop.
 * @sources: Set to a mask of 1 << enum rule_source, of the steps taken.
 */
struct unwind_walk {
	bool (*locate)(struct unwind_walk *walk, struct code_address address, bool guessed,
		       struct unwind_site *site);
	bool (*emit)(struct unwind_walk *walk, u64 ip);
	unsigned int sources;
};

/* Emit the frame in @state and all its callers. Return: why there are no more. */
enum unwind_end unwind_walk__run(struct unwind_walk *walk, struct unwind_state *state);

#endif /* __PERF_RESOLVE_WALK_H */
