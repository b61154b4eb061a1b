// SPDX-License-Identifier: GPL-2.0
#include "walk.h"

#include <linux/bits.h>
#include <linux/kernel.h>

#include "step.h"

/* A step that has been tried, and where it leads. */
struct move {
	struct unwind_step step;
	struct unwind_site site;
};

/*
 * An arm64 authentication code fills the bits above the address, and a recording
 * does not say how wide that is. These are the widths that the kernel offers.
 */
static const u8 address_bits[] = { 52, 48, 47, 42, 39, 36 };

static bool land(struct unwind_walk *walk, const struct unwind_abi *abi, struct move *move)
{
	const struct unwind_rule *rule = move->step.rule;
	struct code_address address = { .ip = move->step.pc, .is_return = !rule->signal_frame };
	/* A step by link register takes the stack pointer on trust, and so do all after it. */
	bool guessed = rule->source >= RULE_SOURCE__PROLOGUE ||
		       ((walk->sources & BIT(RULE_SOURCE__LINK_REGISTER)) && address.is_return);

	if (guessed && address.ip % abi->insn_align)
		return false;
	if (walk->locate(walk, address, guessed, &move->site))
		return true;

	for (size_t i = 0; abi->signs_pointers && i < ARRAY_SIZE(address_bits); i++) {
		if (!(address.ip >> address_bits[i]))
			continue;
		address.ip &= GENMASK_ULL(address_bits[i] - 1, 0);
		if (walk->locate(walk, address, guessed, &move->site)) {
			move->step.pc = address.ip;
			return true;
		}
	}
	return false;
}

static enum unwind_end try_rule(struct unwind_walk *walk, const struct unwind_rule *rule,
				struct unwind_state *state, struct move *move)
{
	enum unwind_end end = unwind_step__try(&move->step, rule, state);

	if (end)
		return end;
	return land(walk, state->abi, move) ? UNWIND_END__NONE : UNWIND_END__BAD_RULE;
}

static enum unwind_end try_frame_pointer(struct unwind_walk *walk, struct unwind_state *state,
					 struct move *move)
{
	const struct unwind_abi *abi = state->abi;
	u64 fp;

	if (!abi->frame_pointer || unwind_state__reg(state, abi->fp, &fp) || fp % abi->word_size ||
	    fp < state->regs[abi->sp])
		return UNWIND_END__NO_RULE;
	return try_rule(walk, abi->frame_pointer, state, move);
}

/*
 * In an interrupted frame the link register has the caller, unless the function
 * has made a call since. If the frame pointer leads to the same caller, the
 * function has set up its frame, and that way restores more.
 */
static enum unwind_end guess(struct unwind_walk *walk, const struct unwind_site *from,
			     struct unwind_state *state, struct unwind_rule *leaf,
			     struct move *move)
{
	const struct unwind_abi *abi = state->abi;
	enum unwind_end end;
	u64 by_link, fp;

	if (abi->lr != UNWIND_NO_REG && (state->valid & UNWIND_REG(abi->lr))) {
		unwind_abi__leaf_rule(abi, leaf);
		leaf->sp_inexact = abi->frame_pointer && abi->frame_pointer->sp_inexact;

		if (!try_rule(walk, leaf, state, move) && move->site.function != from->function) {
			by_link = move->step.pc;
			if (!try_frame_pointer(walk, state, move) && move->step.pc == by_link)
				return UNWIND_END__NONE;
			return try_rule(walk, leaf, state, move);
		}
	}

	end = try_frame_pointer(walk, state, move);
	if (!end)
		return end;
	/* A register that is no frame pointer can point anywhere, so trust only a near miss. */
	if (end == UNWIND_END__DUMP_TOO_SHORT && !unwind_state__reg(state, abi->fp, &fp) &&
	    fp - state->stack->start < 2 * state->stack->size)
		return end;
	return UNWIND_END__NO_RULE;
}

static enum unwind_end find_caller(struct unwind_walk *walk, const struct unwind_site *from,
				   struct unwind_state *state, struct unwind_rule *scratch,
				   struct move *move)
{
	enum unwind_end end = from->rule ? try_rule(walk, from->rule, state, move) :
					   from->without_rule;

	if (!from->rule)
		return end == UNWIND_END__NO_RULE ? guess(walk, from, state, scratch, move) : end;

	/* EXIDX describes a function's body. In its prologue the link register still holds. */
	if (end == UNWIND_END__BAD_RULE &&
	    (from->rule->source == RULE_SOURCE__EXIDX || from->rule->tentative) &&
	    !guess(walk, from, state, scratch, move))
		return UNWIND_END__NONE;
	/* A misread prologue is no fault of the file's. */
	if (end == UNWIND_END__BAD_RULE && from->rule->source == RULE_SOURCE__PROLOGUE)
		return UNWIND_END__NO_RULE;
	return end;
}

enum unwind_end unwind_walk__run(struct unwind_walk *walk, struct unwind_state *state)
{
	struct code_address address = { .ip = state->regs[UNWIND_REG_PC] };
	struct unwind_rule scratch;
	struct unwind_site site;
	struct move move = { .step.rule = &scratch };
	bool is_code = walk->locate(walk, address, /*guessed=*/false, &site);

	walk->sources = 0;
	state->valid &= ~state->abi->badly_sampled;
	/* The sampled pc is a fact, even where nothing is mapped. */
	if (!walk->emit(walk, address.ip))
		return UNWIND_END__MAX_STACK;
	if (!is_code)
		return UNWIND_END__NO_MAPPING;

	for (;;) {
		enum unwind_end end = find_caller(walk, &site, state, &scratch, &move);

		if (end)
			return end;
		unwind_step__take(&move.step, state);
		walk->sources |= 1U << move.step.rule->source;
		site = move.site;

		/*
		 * A handler returns to the first instruction of a trampoline that
		 * never called it.
		 */
		address.ip = move.step.pc;
		address.is_return = !move.step.rule->signal_frame &&
				    !(site.rule && site.rule->signal_frame);
		if (!walk->emit(walk, code_address__lookup(address)))
			return UNWIND_END__MAX_STACK;
	}
}
