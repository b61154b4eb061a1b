/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_RULE_H
#define __PERF_RESOLVE_RULE_H

#include <elfutils/libdw.h>
#include <linux/types.h>
#include <stdbool.h>

struct set;

/* Registers go by their DWARF numbers. These two are not real ones. */
#define UNWIND_REG_PC 62
#define UNWIND_REG_CFA 63
#define UNWIND_NR_REGS 64

#define UNWIND_REG(reg) (1ULL << (reg))

/**
 * struct reg_rule - How to get one of the caller's registers.
 *
 *	value = @ops ? evaluate(@ops) : @base + @offset;
 *	@reg = @load ? *value : value;
 *
 * @base is one of the callee's registers, or its canonical frame address (CFA).
 * @ops belongs to libdw, and lives as long as the table that it came from.
 */
struct reg_rule {
	u8 reg;
	u8 base;
	bool load;
	u16 nr_ops;
	s32 offset;
	const Dwarf_Op *ops;
};

/* Where a rule came from, most trusted first. */
enum rule_source {
	RULE_SOURCE__CFI,
	RULE_SOURCE__SIGNAL_TRAMPOLINE,
	RULE_SOURCE__PLT,
	RULE_SOURCE__EXIDX,
	RULE_SOURCE__PROLOGUE,
	RULE_SOURCE__LINK_REGISTER,
	RULE_SOURCE__FRAME_POINTER,
	RULE_NR_SOURCES,
};

#define UNWIND_RULE__MAX_REGS 40

/**
 * struct unwind_rule - How to step from one instruction to its caller.
 * @preserved: Registers that keep their values. Those in neither this nor
 *             @regs are lost.
 * @outermost: There is no caller.
 * @signal_frame: The caller was interrupted, so its pc is no return address.
 * @sp_inexact: The caller's stack pointer comes out as a lower bound only.
 * @tentative: If it leads nowhere, a frame pointer may still do.
 * @regs: Includes UNWIND_REG_PC and the stack pointer. A rule on the heap has
 *        room for @nr_regs and no more.
 *
 * Every source of unwind information is turned into this one form.
 */
struct unwind_rule {
	u64 preserved;
	enum rule_source source : 8;
	bool outermost;
	bool signal_frame;
	bool sp_inexact;
	bool tentative;
	u8 nr_regs;
	struct reg_rule cfa;
	struct reg_rule regs[UNWIND_RULE__MAX_REGS];
};

/* Set the rule for @reg.reg, in place of any that it has. */
void unwind_rule__set(struct unwind_rule *rule, struct reg_rule reg);

/* The rule for @reg, or NULL. */
const struct reg_rule *unwind_rule__get(const struct unwind_rule *rule, u8 reg);

/**
 * unwind_rule__intern - A copy of @rule on the heap, cut to size, and shared with its equals.
 * @rules: Owns the copies.
 *
 * A program has a rule for each sampled address, but few that differ.
 */
const struct unwind_rule *unwind_rule__intern(const struct unwind_rule *rule, struct set *rules);

/* Write @rule as formulas, such as "cfa = %sp+8; pc = *(cfa-8)". */
void unwind_rule__scnprintf(const struct unwind_rule *rule, u16 e_machine, char *buf, size_t size);

const char *rule_source__str(enum rule_source source);

/* reg = base + offset */
#define REG_IS(_reg, _base, _offset) { .reg = (_reg), .base = (_base), .offset = (_offset) }

/* reg = *(base + offset) */
#define REG_AT(_reg, _base, _offset) \
	{ .reg = (_reg), .base = (_base), .load = true, .offset = (_offset) }

static inline struct reg_rule reg_is(u8 reg, u8 base, s32 offset)
{
	return (struct reg_rule)REG_IS(reg, base, offset);
}

static inline struct reg_rule reg_at(u8 reg, u8 base, s32 offset)
{
	return (struct reg_rule)REG_AT(reg, base, offset);
}

#endif /* __PERF_RESOLVE_RULE_H */
