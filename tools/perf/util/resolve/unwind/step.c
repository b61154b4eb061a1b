// SPDX-License-Identifier: GPL-2.0
#include "step.h"

#include <linux/compiler.h>

#include "expr.h"

static __always_inline enum unwind_end apply(const struct reg_rule *rule,
					     const struct unwind_state *state, u64 *value)
{
	const struct unwind_abi *abi = state->abi;
	enum unwind_end end;

	if (rule->ops) {
		end = unwind_expr__eval(rule->ops, rule->nr_ops, state, value);
	} else {
		end = unwind_state__reg(state, rule->base, value);
		*value = unwind_abi__word(abi, *value + rule->offset);
	}
	if (end || !rule->load)
		return end;

	/* A slot below the sampled stack pointer has been popped: the register has its value. */
	if (*value < state->stack->start && abi->stale_after_pop && rule->reg < abi->nr_gprs)
		return unwind_state__reg(state, rule->reg, value);
	return unwind_stack__read(state->stack, *value, abi->word_size, value);
}

/*
 * After a guess on arm64, the stack pointer is unknown but the frame pointer
 * is good. If the rule says where the frame record is, that gives the CFA.
 */
static bool cfa_from_frame_record(const struct unwind_rule *rule, const struct unwind_state *state,
				  u64 *cfa)
{
	const struct reg_rule *fp = unwind_rule__get(rule, state->abi->fp);
	const struct reg_rule *pc = unwind_rule__get(rule, UNWIND_REG_PC);

	if (!fp || !fp->load || fp->ops || fp->base != UNWIND_REG_CFA || !pc ||
	    pc->offset != fp->offset + state->abi->word_size ||
	    unwind_state__reg(state, state->abi->fp, cfa))
		return false;
	*cfa -= fp->offset;
	return true;
}

/*
 * A leaf keeps its caller's frame pointer where no sample has it: on PowerPC
 * below the stack pointer, and on s390 in a floating-point register.
 */
static noinline enum unwind_end cfa_without_frame_pointer(const struct unwind_rule *rule,
							  const struct unwind_state *state,
							  u64 *cfa)
{
	const struct unwind_abi *abi = state->abi;
	const struct reg_rule *slot = unwind_rule__get(rule, abi->sp);
	u64 sp = state->regs[abi->sp], saved_sp;

	if (abi->always_chained)
		return unwind_stack__read(state->stack, sp, abi->word_size, cfa);
	if (!abi->badly_sampled || !slot || !slot->load || slot->base != UNWIND_REG_CFA)
		return UNWIND_END__LOST_REGISTER;

	/* Without alloca() the two pointers are equal. The saved stack pointer shows whether. */
	*cfa = sp + rule->cfa.offset;
	if (unwind_stack__read(state->stack, *cfa + slot->offset, abi->word_size, &saved_sp) ||
	    saved_sp != *cfa + abi->sp_from_cfa)
		return UNWIND_END__LOST_REGISTER;
	return UNWIND_END__NONE;
}

enum unwind_end unwind_step__try(struct unwind_step *step, const struct unwind_rule *rule,
				 struct unwind_state *state)
{
	const struct unwind_abi *abi = state->abi;
	u64 cfa = 0, sp = 0, old_sp = state->regs[abi->sp];
	bool pc_was_saved = false;
	enum unwind_end end;

	if (rule->outermost)
		return UNWIND_END__ROOT;

	state->valid &= ~UNWIND_REG(UNWIND_REG_CFA);
	if (!state->sp_inexact || rule->cfa.base != abi->sp ||
	    !cfa_from_frame_record(rule, state, &cfa)) {
		end = apply(&rule->cfa, state, &cfa);
		if (end == UNWIND_END__LOST_REGISTER)
			end = cfa_without_frame_pointer(rule, state, &cfa);
		if (end)
			return end;
	}
	state->regs[UNWIND_REG_CFA] = cfa;
	state->valid |= UNWIND_REG(UNWIND_REG_CFA);

	step->rule = rule;
	step->known = 0;
	step->pc = 0;
	for (int i = 0; i < rule->nr_regs; i++) {
		const struct reg_rule *reg = &rule->regs[i];
		u64 value = 0;

		end = apply(reg, state, &value);
		if (reg->reg == UNWIND_REG_PC) {
			if (end)
				return end;
			step->pc = value & ~abi->pc_flags;
			pc_was_saved = reg->load;
		} else if (reg->reg == abi->sp) {
			if (end)
				return end;
			sp = value;
		}
		step->values[i] = value;
		step->known |= (u64)!end << i;
	}

	/* Some thread libraries end a stack with a zero, not with CFI. */
	if (!step->pc)
		return UNWIND_END__ROOT;
	if (rule->signal_frame)
		return UNWIND_END__NONE;
	/* Only a function that has its return address in a register can be without a frame. */
	if (sp < old_sp || (sp == old_sp && pc_was_saved && abi->lr == UNWIND_NO_REG) ||
	    (sp == old_sp && step->pc == state->regs[UNWIND_REG_PC]))
		return UNWIND_END__BAD_RULE;
	return UNWIND_END__NONE;
}

void unwind_step__take(const struct unwind_step *step, struct unwind_state *state)
{
	const struct unwind_rule *rule = step->rule;
	u64 valid = state->valid & rule->preserved;

	for (int i = 0; i < rule->nr_regs; i++) {
		u8 reg = rule->regs[i].reg;

		state->regs[reg] = step->values[i];
		valid = (valid & ~UNWIND_REG(reg)) | (step->known >> i & 1) << reg;
	}
	state->regs[UNWIND_REG_PC] = step->pc;
	state->valid = valid;
	state->sp_inexact = rule->sp_inexact;
}
