// SPDX-License-Identifier: GPL-2.0
#include "cfi.h"

#include <dwarf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "expr.h"

enum column_kind { COLUMN_UNDEFINED, COLUMN_SAME, COLUMN_RULE, COLUMN_INVALID };

static bool set_base(struct reg_rule *rule, u8 base, u64 offset)
{
	rule->base = base;
	rule->offset = offset;
	return base != UNWIND_NO_REG && rule->offset == (s64)offset;
}

static bool set_expression(struct reg_rule *rule, const Dwarf_Op *ops, size_t nr_ops)
{
	rule->base = UNWIND_NO_REG;
	rule->ops = ops;
	rule->nr_ops = nr_ops;
	return nr_ops && rule->nr_ops == nr_ops;
}

static bool read_cfa(Dwarf_Frame *frame, const struct unwind_abi *abi, struct reg_rule *rule)
{
	Dwarf_Op *ops;
	size_t nr_ops;

	*rule = (struct reg_rule){ .reg = UNWIND_REG_CFA };
	if (dwarf_frame_cfa(frame, &ops, &nr_ops))
		return false;
	/* This form lies inside @frame. Any other is kept by the table. */
	if (nr_ops == 1 && ops[0].atom == DW_OP_bregx)
		return set_base(rule, unwind_abi__reg(abi, ops[0].number), ops[0].number2);
	return set_expression(rule, ops, nr_ops);
}

/*
 * libdw gives every rule as a DWARF location. It builds the simple ones in the
 * caller's buffer, and marks a value, as against an address, with DW_OP_stack_value.
 */
static enum column_kind read_column(Dwarf_Frame *frame, const struct unwind_abi *abi, int column,
				    struct reg_rule *rule)
{
	Dwarf_Op buffer[3], *ops;
	size_t nr_ops;
	bool ok;

	if (dwarf_frame_register(frame, column, buffer, &ops, &nr_ops))
		return COLUMN_INVALID;
	if (!nr_ops)
		return ops ? COLUMN_UNDEFINED : COLUMN_SAME;

	rule->load = ops[nr_ops - 1].atom != DW_OP_stack_value;
	nr_ops -= !rule->load;
	if (ops != buffer) {
		ok = set_expression(rule, ops, nr_ops);
	} else if (ops[0].atom == DW_OP_regx) {
		rule->load = false;
		ok = set_base(rule, unwind_abi__reg(abi, ops[0].number), 0);
	} else {
		ok = set_base(rule, UNWIND_REG_CFA, nr_ops > 1 ? ops[1].number : 0);
	}
	return ok ? COLUMN_RULE : COLUMN_INVALID;
}

static bool read_return_address(Dwarf_Frame *frame, const struct unwind_abi *abi, int column,
				struct unwind_rule *rule)
{
	struct reg_rule pc = { .reg = UNWIND_REG_PC };

	switch (read_column(frame, abi, column, &pc)) {
	case COLUMN_UNDEFINED:
		rule->outermost = true;
		return true;
	case COLUMN_SAME:
		pc = reg_is(UNWIND_REG_PC, unwind_abi__reg(abi, column), 0);
		break;
	case COLUMN_RULE:
		break;
	case COLUMN_INVALID:
	default:
		return false;
	}
	unwind_rule__set(rule, pc);
	return true;
}

static void read_register(Dwarf_Frame *frame, const struct unwind_abi *abi, int column,
			  struct unwind_rule *rule)
{
	struct reg_rule reg = { .reg = unwind_abi__reg(abi, column) };
	enum column_kind kind = read_column(frame, abi, column, &reg);

	/* Wherever a leaf has parked the stack pointer, the CFA gives it too. */
	if (kind == COLUMN_RULE && reg.reg == abi->sp && !reg.ops &&
	    (abi->badly_sampled & UNWIND_REG(reg.base)))
		return;
	if (kind == COLUMN_RULE)
		unwind_rule__set(rule, reg);
	else if (kind == COLUMN_INVALID)
		rule->preserved &= ~UNWIND_REG(reg.reg);
}

static bool read_row(Dwarf_Frame *frame, const struct unwind_abi *abi, struct unwind_rule *rule)
{
	int ra_column = dwarf_frame_info(frame, NULL, NULL, &rule->signal_frame);

	if (ra_column < 0 || !read_return_address(frame, abi, ra_column, rule))
		return false;
	if (rule->outermost)
		return true;
	if (!read_cfa(frame, abi, &rule->cfa))
		return false;

	unwind_rule__set(rule, reg_is(abi->sp, UNWIND_REG_CFA, abi->sp_from_cfa));
	for (int column = 0; column < abi->nr_gprs; column++) {
		/* The call overwrote the caller's own link register. */
		if (column != ra_column)
			read_register(frame, abi, column, rule);
	}
	if (rule->signal_frame && abi->lr_columns[0])
		read_register(frame, abi, abi->lr_columns[0], rule);
	return true;
}

static bool is_endless(const struct reg_rule *rule, const struct unwind_abi *abi)
{
	return rule->ops && unwind_expr__is_endless(rule->ops, rule->nr_ops, abi);
}

static int check_expressions(const struct unwind_rule *rule, const struct unwind_abi *abi)
{
	for (int i = 0; i < rule->nr_regs; i++) {
		if (is_endless(&rule->regs[i], abi))
			return -E2BIG;
	}
	return is_endless(&rule->cfa, abi) ? -E2BIG : 0;
}

int cfi__rule(Dwarf_CFI *cfi, const struct unwind_abi *abi, u64 vaddr, struct unwind_rule *rule)
{
	Dwarf_Frame *frame;
	bool ok;

	if (!cfi)
		return -ENOENT;
	/* libdw keeps its error numbers to itself. */
	if (dwarf_cfi_addrframe(cfi, vaddr, &frame))
		return strstr(dwarf_errmsg(-1), "no matching") ? -ENOENT : -EINVAL;

	*rule = (struct unwind_rule){ .source = RULE_SOURCE__CFI, .preserved = abi->callee_saved };
	ok = read_row(frame, abi, rule);
	free(frame);
	return ok ? check_expressions(rule, abi) : -EINVAL;
}
