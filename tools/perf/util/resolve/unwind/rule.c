// SPDX-License-Identifier: GPL-2.0
#include "rule.h"

#include <linux/string.h>
#include <stddef.h>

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

struct unwind_rule *unwind_rule__dup(const struct unwind_rule *rule)
{
	return memdup(rule,
		      offsetof(struct unwind_rule, regs) + rule->nr_regs * sizeof(rule->regs[0]));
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
