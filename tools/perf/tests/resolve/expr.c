// SPDX-License-Identifier: GPL-2.0
#include "resolve/unwind/expr.h"

#include <dwarf.h>
#include <linux/kernel.h>

#include "expect.h"
#include "sampled-frame.h"
#include "suites.h"

/* What an expression comes to if it fails for this reason. */
#define FAILS(end) (0xbad0000000000000ULL + UNWIND_END__##end)

#define OP(name) { .atom = DW_OP_##name }
#define OP1(name, operand) { .atom = DW_OP_##name, .number = (operand) }
#define NUMBER(value) OP1(consts, value)
/* Branches count in bytes, so there each operation needs its offset. */
#define AT(at, name, operand) { .atom = DW_OP_##name, .number = (operand), .offset = (at) }

#define EVAL(...)                                       \
	({                                              \
		const Dwarf_Op ops[] = { __VA_ARGS__ }; \
		eval(ops, ARRAY_SIZE(ops));             \
	})
#define BINARY(a, name, b) EVAL(NUMBER(a), NUMBER(b), OP(name))

static struct sampled_frame frame;

static u64 eval(const Dwarf_Op *ops, size_t nr_ops)
{
	u64 value;
	enum unwind_end end = unwind_expr__eval(ops, nr_ops, &frame.state, &value);

	return end ? FAILS(NONE) + end : value;
}

DEFINE_CASE(arithmetic)
{
	sampled_frame__init(&frame, EM_X86_64);
	EXPECT(BINARY(12, and, 10), 8);
	EXPECT(BINARY(12, or, 10), 14);
	EXPECT(BINARY(12, xor, 10), 6);
	EXPECT(BINARY(12, plus, 10), 22);
	EXPECT(BINARY(10, minus, 12), -2);
	EXPECT(BINARY(12, mul, -10), -120);
	EXPECT(BINARY(-12, div, 5), -2);
	EXPECT(BINARY(12, mod, 5), 2);
	EXPECT(BINARY(3, shl, 4), 48);
	EXPECT(BINARY(-1, shr, 60), 15);
	EXPECT(BINARY(-32, shra, 4), -2);
	EXPECT(EVAL(OP(lit31), OP(neg)), -31);
	EXPECT(EVAL(OP(lit0), OP(not)), -1);
	EXPECT(EVAL(NUMBER(-5), OP(abs)), 5);
	EXPECT(EVAL(OP(lit1), OP1(plus_uconst, 300)), 301);
}

DEFINE_CASE(undefined_in_c)
{
	sampled_frame__init(&frame, EM_X86_64);
	EXPECT(BINARY(1, div, 0), FAILS(BAD_RULE));
	EXPECT(BINARY(1, mod, 0), FAILS(BAD_RULE));
	EXPECT(BINARY(1ULL << 63, div, -1), 1ULL << 63);
	EXPECT(BINARY(1, shl, 64), 0);
	EXPECT(BINARY(-1, shr, 64), 0);
	EXPECT(BINARY(-2, shra, 64), -1);
}

DEFINE_CASE(comparisons)
{
	sampled_frame__init(&frame, EM_X86_64);
	for (int a = -1; a <= 1; a++) {
		EXPECT(BINARY(a, lt, 0), a < 0);
		EXPECT(BINARY(a, le, 0), a <= 0);
		EXPECT(BINARY(a, eq, 0), a == 0);
		EXPECT(BINARY(a, ne, 0), a != 0);
		EXPECT(BINARY(a, ge, 0), a >= 0);
		EXPECT(BINARY(a, gt, 0), a > 0);
	}
}

DEFINE_CASE(narrow_words)
{
	sampled_frame__init(&frame, EM_386);
	EXPECT(BINARY(0xffffffff, plus, 2), 1);
	EXPECT(BINARY(0x80000000, lt, 0), 1);
	EXPECT(BINARY(0x80000000, shra, 4), 0xf8000000);
	EXPECT(BINARY(-1, shr, 28), 15);

	sampled_frame__store(&frame, 0, 0x1234);
	sampled_frame__store(&frame, 4, 0x5678);
	EXPECT(EVAL(OP1(breg4, 0), OP(deref)), 0x1234);
}

DEFINE_CASE(stack_operations)
{
	sampled_frame__init(&frame, EM_X86_64);
	EXPECT(EVAL(OP(lit3), OP(dup), OP(mul)), 9);
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(drop), OP(nop)), 1);
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(over)), 1);
	EXPECT(EVAL(OP(lit1), OP(lit5), OP(swap), OP(minus)), 4);
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(lit3), OP1(pick, 2)), 1);
	/* 1 2 3 becomes 3 1 2. */
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(lit3), OP(rot)), 2);
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(drop)), 1);
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(lit3), OP(rot), OP1(pick, 2)), 3);
}

DEFINE_CASE(registers_and_memory)
{
	sampled_frame__init(&frame, EM_X86_64);
	sampled_frame__store(&frame, DUMP_SIZE - 8, 0x1122334455667788);
	EXPECT(EVAL(OP1(breg7, -8)), SAMPLED_SP - 8);
	EXPECT(EVAL({ .atom = DW_OP_bregx, .number = RSP, .number2 = 8 }), SAMPLED_SP + 8);
	EXPECT(EVAL(OP1(breg7, DUMP_SIZE - 8), OP(deref)), 0x1122334455667788);

	EXPECT(EVAL(OP1(breg7, DUMP_SIZE - 7), OP(deref)), FAILS(DUMP_TOO_SHORT));
	EXPECT(EVAL(OP1(breg7, -8), OP(deref)), FAILS(LOST_REGISTER));
	EXPECT(EVAL(OP1(breg3, 0)), FAILS(LOST_REGISTER));
	EXPECT(EVAL(OP1(bregx, 1000)), FAILS(LOST_REGISTER));
	EXPECT(EVAL(OP(call_frame_cfa)), FAILS(LOST_REGISTER));

	sampled_frame__set(&frame, UNWIND_REG_CFA, 0x7040);
	EXPECT(EVAL(OP(call_frame_cfa)), 0x7040);
}

/* bfd's one rule for all lazy stubs: from byte 11 of each, it has pushed a word. */
static u64 cfa_in_plt(u64 pc)
{
	sampled_frame__init(&frame, EM_X86_64);
	sampled_frame__set(&frame, UNWIND_REG_PC, pc);
	return EVAL(OP1(breg7, 8), OP1(breg16, 0), OP(lit15), OP(and), OP(lit11), OP(ge), OP(lit3),
		    OP(shl), OP(plus));
}

DEFINE_CASE(plt)
{
	EXPECT(cfa_in_plt(0x1030), SAMPLED_SP + 8);
	EXPECT(cfa_in_plt(0x1036), SAMPLED_SP + 8);
	EXPECT(cfa_in_plt(0x103b), SAMPLED_SP + 16);
}

DEFINE_CASE(branches)
{
	sampled_frame__init(&frame, EM_X86_64);
	EXPECT(EVAL(AT(0, lit1, 0), AT(1, skip, 1), AT(4, lit2, 0), AT(5, neg, 0)), -1);
	EXPECT(EVAL(AT(0, lit7, 0), AT(1, lit1, 0), AT(2, bra, 1), AT(5, neg, 0)), 7);
	EXPECT(EVAL(AT(0, lit7, 0), AT(1, lit0, 0), AT(2, bra, 1), AT(5, neg, 0)), -7);
	/* Count down from 9. */
	EXPECT(EVAL(AT(0, lit9, 0), AT(1, lit1, 0), AT(2, minus, 0), AT(3, dup, 0), AT(4, bra, -6)),
	       0);
}

DEFINE_CASE(malformed)
{
	sampled_frame__init(&frame, EM_X86_64);
	EXPECT(eval(NULL, 0), FAILS(BAD_RULE));
	EXPECT(EVAL(OP(lit1), OP(plus)), FAILS(BAD_RULE));
	EXPECT(EVAL(OP(lit1), OP(lit2), OP(rot)), FAILS(BAD_RULE));
	EXPECT(EVAL(OP(lit1), OP1(pick, 1)), FAILS(BAD_RULE));
	EXPECT(EVAL(OP(lit1), OP(lit1), OP(push_object_address)), FAILS(BAD_RULE));
	EXPECT(EVAL(OP1(breg7, 0), OP1(deref_size, 9)), FAILS(BAD_RULE));
	/* A loop, one that fills the stack, and a branch into the middle of an operation. */
	EXPECT(EVAL(AT(0, lit1, 0), AT(1, skip, -3)), FAILS(BAD_RULE));
	EXPECT(EVAL(AT(0, lit1, 0), AT(1, skip, -4)), FAILS(BAD_RULE));
	EXPECT(EVAL(AT(0, skip, 1), AT(3, const2u, 5), AT(6, lit1, 0)), FAILS(BAD_RULE));
}

static struct test_case cases[] = {
	TEST_CASE("Arithmetic", arithmetic),
	TEST_CASE("Operands that C leaves undefined", undefined_in_c),
	TEST_CASE("Comparisons are signed", comparisons),
	TEST_CASE("Words have the target's size", narrow_words),
	TEST_CASE("Stack operations", stack_operations),
	TEST_CASE("Registers and memory, or why they are missing", registers_and_memory),
	TEST_CASE("The rule of a PLT stub", plt),
	TEST_CASE("Branches", branches),
	TEST_CASE("Malformed expressions fail", malformed),
	{},
};

struct test_suite suite__resolve_expr = {
	.desc = "Resolver: DWARF expressions",
	.test_cases = cases,
};
