// SPDX-License-Identifier: GPL-2.0
#include "expr.h"

#include <dwarf.h>

/* DW_OP_skip and DW_OP_bra: an opcode and a 16-bit distance from their end. */
#define BRANCH_SIZE 3

struct evaluator {
	const struct unwind_state *state;
	u64 stack[UNWIND_EXPR__MAX_DEPTH];
	size_t depth;
	enum unwind_end end;
	bool past_limit;
};

static void fail(struct evaluator *vm, enum unwind_end end)
{
	vm->end = vm->end ?: end;
}

static void reach_limit(struct evaluator *vm)
{
	vm->past_limit |= !vm->end;
	fail(vm, UNWIND_END__BAD_RULE);
}

static void push(struct evaluator *vm, u64 value)
{
	if (vm->depth == UNWIND_EXPR__MAX_DEPTH)
		reach_limit(vm);
	else
		vm->stack[vm->depth++] = unwind_abi__word(vm->state->abi, value);
}

static u64 peek(struct evaluator *vm, u64 idx)
{
	if (idx < vm->depth)
		return vm->stack[vm->depth - 1 - idx];
	fail(vm, UNWIND_END__BAD_RULE);
	return 0;
}

static u64 pop(struct evaluator *vm)
{
	u64 value = peek(vm, 0);

	vm->depth -= vm->depth > 0;
	return value;
}

static s64 as_signed(const struct evaluator *vm, u64 value)
{
	return vm->state->abi->word_size == sizeof(u64) ? (s64)value : (s32)value;
}

static void push_reg(struct evaluator *vm, u8 reg, u64 offset)
{
	u64 value = 0;

	fail(vm, unwind_state__reg(vm->state, reg, &value));
	push(vm, value + offset);
}

static void push_column(struct evaluator *vm, u64 column, u64 offset)
{
	const struct unwind_abi *abi = vm->state->abi;
	/* The x86 PLT's expression reads the pc, whose column follows the general registers. */
	bool is_pc = unwind_abi__is_x86(abi) && column == abi->nr_gprs;

	push_reg(vm, is_pc ? UNWIND_REG_PC : unwind_abi__reg(abi, column), offset);
}

static void dereference(struct evaluator *vm, u64 size)
{
	u64 addr = pop(vm), value = 0;

	if (size == sizeof(u32) || size == sizeof(u64))
		fail(vm, unwind_stack__read(vm->state->stack, addr, size, &value));
	else
		fail(vm, UNWIND_END__BAD_RULE);
	push(vm, value);
}

static u64 binary(struct evaluator *vm, u8 atom, u64 a, u64 b)
{
	s64 signed_a = as_signed(vm, a), signed_b = as_signed(vm, b);

	switch (atom) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		if (!b)
			break;
		return signed_b == -1 ? -a : (u64)(signed_a / signed_b);
	case DW_OP_mod:
		if (!b)
			break;
		return a % b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return signed_a >> (b < 64 ? b : 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return signed_a < signed_b;
	case DW_OP_le:
		return signed_a <= signed_b;
	case DW_OP_gt:
		return signed_a > signed_b;
	case DW_OP_ge:
		return signed_a >= signed_b;
	default:
		break;
	}
	fail(vm, UNWIND_END__BAD_RULE);
	return 0;
}

/* Move the top entry down past the @nr below it. */
static void rotate(struct evaluator *vm, size_t nr)
{
	u64 top = peek(vm, 0), *bottom;

	peek(vm, nr);
	if (vm->end)
		return;
	bottom = &vm->stack[vm->depth - 1 - nr];
	memmove(bottom + 1, bottom, nr * sizeof(*bottom));
	*bottom = top;
}

static void execute(struct evaluator *vm, const Dwarf_Op *op)
{
	u64 top;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(vm, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(vm, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_column(vm, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_column(vm, op->number, op->number2);
	case DW_OP_call_frame_cfa:
		return push_reg(vm, UNWIND_REG_CFA, 0);
	case DW_OP_deref:
		return dereference(vm, vm->state->abi->word_size);
	case DW_OP_deref_size:
		return dereference(vm, op->number);
	case DW_OP_dup:
		return push(vm, peek(vm, 0));
	case DW_OP_over:
		return push(vm, peek(vm, 1));
	case DW_OP_pick:
		return push(vm, peek(vm, op->number));
	case DW_OP_swap:
		return rotate(vm, 1);
	case DW_OP_rot:
		return rotate(vm, 2);
	case DW_OP_drop:
		pop(vm);
		return;
	case DW_OP_nop:
		return;
	case DW_OP_plus_uconst:
		return push(vm, pop(vm) + op->number);
	case DW_OP_neg:
		return push(vm, -pop(vm));
	case DW_OP_not:
		return push(vm, ~pop(vm));
	case DW_OP_abs:
		top = pop(vm);
		return push(vm, as_signed(vm, top) < 0 ? -top : top);
	default:
		top = pop(vm);
		return push(vm, binary(vm, op->atom, pop(vm), top));
	}
}

/* The index of the operation that branch @op goes to. Past the last one, that is the end. */
static size_t branch(struct evaluator *vm, const Dwarf_Op *ops, size_t nr_ops, const Dwarf_Op *op)
{
	s64 target = op->offset + BRANCH_SIZE + (s16)op->number;

	for (size_t i = 0; i < nr_ops; i++) {
		if ((s64)ops[i].offset == target && target >= 0)
			return i;
	}
	if (target < (s64)ops[nr_ops - 1].offset)
		fail(vm, UNWIND_END__BAD_RULE);
	return nr_ops;
}

static void run(struct evaluator *vm, const Dwarf_Op *ops, size_t nr_ops)
{
	size_t next = 0;

	for (int steps = 0; next < nr_ops && !vm->end; steps++) {
		const Dwarf_Op *op = &ops[next++];

		if (steps == UNWIND_EXPR__MAX_STEPS)
			reach_limit(vm);
		else if (op->atom != DW_OP_skip && op->atom != DW_OP_bra)
			execute(vm, op);
		else if (op->atom == DW_OP_skip || pop(vm))
			next = branch(vm, ops, nr_ops, op);
	}
}

enum unwind_end unwind_expr__eval(const Dwarf_Op *ops, size_t nr_ops,
				  const struct unwind_state *state, u64 *value)
{
	struct evaluator vm = { .state = state };

	run(&vm, ops, nr_ops);
	*value = peek(&vm, 0);
	return vm.end;
}

bool unwind_expr__is_endless(const Dwarf_Op *ops, size_t nr_ops, const struct unwind_abi *abi)
{
	struct unwind_stack no_stack = {};
	struct unwind_state zeros = { .abi = abi, .stack = &no_stack, .valid = ~0ULL };
	struct evaluator vm = { .state = &zeros };

	run(&vm, ops, nr_ops);
	return vm.past_limit;
}
