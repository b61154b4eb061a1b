// SPDX-License-Identifier: GPL-2.0
#include "rule.h"

#include <dwarf-regs.h>
#include <linux/kernel.h>
#include <stddef.h>

#include "resolve/set.h"

const struct reg_rule *unwind_rule__get(const struct unwind_rule *rule, u8 reg)
{
	for (int i = 0; i < rule->nr_regs; i++) {
		if (rule->regs[i].reg == reg)
			return &rule->regs[i];
	}
	return NULL;
}

void unwind_rule__set(struct unwind_rule *rule, struct reg_rule reg)
{
	const struct reg_rule *old = unwind_rule__get(rule, reg.reg);

	if (old)
		rule->regs[old - rule->regs] = reg;
	else if (rule->nr_regs < UNWIND_RULE__MAX_REGS)
		rule->regs[rule->nr_regs++] = reg;
}

static u64 unwind_rule__hash(const struct unwind_rule *rule)
{
	u64 hash = rule->cfa.offset + (size_t)rule->cfa.ops;

	for (int i = 0; i < rule->nr_regs; i++)
		hash = hash * 31 + rule->regs[i].reg + rule->regs[i].offset +
		       (size_t)rule->regs[i].ops;
	return hash;
}

static bool reg_rule__equal(const struct reg_rule *a, const struct reg_rule *b)
{
	return a->reg == b->reg && a->base == b->base && a->load == b->load &&
	       a->offset == b->offset && a->ops == b->ops && a->nr_ops == b->nr_ops;
}

static bool unwind_rule__equal(const void *item, const void *key)
{
	const struct unwind_rule *a = item, *b = key;
	bool equal = a->preserved == b->preserved && a->source == b->source &&
		     a->outermost == b->outermost && a->signal_frame == b->signal_frame &&
		     a->sp_inexact == b->sp_inexact && a->tentative == b->tentative &&
		     a->nr_regs == b->nr_regs && reg_rule__equal(&a->cfa, &b->cfa);

	for (int i = 0; equal && i < a->nr_regs; i++)
		equal = reg_rule__equal(&a->regs[i], &b->regs[i]);
	return equal;
}

const struct unwind_rule *unwind_rule__intern(const struct unwind_rule *rule, struct set *rules)
{
	size_t size = offsetof(struct unwind_rule, regs) + rule->nr_regs * sizeof(rule->regs[0]);
	u64 hash = unwind_rule__hash(rule);

	return set__find(rules, hash, unwind_rule__equal, rule) ?:
		       set__add_copy(rules, hash, rule, size);
}

static size_t reg__scnprintf(u8 reg, u16 e_machine, char *buf, size_t size)
{
	const char *name = reg == UNWIND_REG_CFA ? "cfa" :
			   reg == UNWIND_REG_PC	 ? "pc" :
						   get_dwarf_regstr(reg, e_machine, 0);

	return name ? scnprintf(buf, size, "%s", name) : scnprintf(buf, size, "r%u", reg);
}

void unwind_rule__scnprintf(const struct unwind_rule *rule, u16 e_machine, char *buf, size_t size)
{
	size_t len = 0;

	if (rule->outermost) {
		scnprintf(buf, size, "no caller");
		return;
	}
	for (int i = -1; i < rule->nr_regs; i++) {
		const struct reg_rule *reg = i < 0 ? &rule->cfa : &rule->regs[i];
		char name[16], base[16], value[32] = "expression";

		reg__scnprintf(i < 0 ? UNWIND_REG_CFA : reg->reg, e_machine, name, sizeof(name));
		if (!reg->ops) {
			reg__scnprintf(reg->base, e_machine, base, sizeof(base));
			scnprintf(value, sizeof(value), reg->offset ? "%s%+d" : "%s", base,
				  reg->offset);
		}
		len += scnprintf(buf + len, size - len, reg->load ? "%s%s = *(%s)" : "%s%s = %s",
				 i < 0 ? "" : "; ", name, value);
	}
}

const char *rule_source__str(enum rule_source source)
{
	static const char *const names[RULE_NR_SOURCES] = {
		[RULE_SOURCE__CFI] = "CFI",
		[RULE_SOURCE__SIGNAL_TRAMPOLINE] = "signal trampoline",
		[RULE_SOURCE__PLT] = "PLT stub",
		[RULE_SOURCE__EXIDX] = "ARM EXIDX",
		[RULE_SOURCE__PROLOGUE] = "prologue",
		[RULE_SOURCE__LINK_REGISTER] = "link register",
		[RULE_SOURCE__FRAME_POINTER] = "frame pointer",
	};

	return names[source];
}
