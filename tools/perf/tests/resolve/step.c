// SPDX-License-Identifier: GPL-2.0
#include "resolve/unwind/step.h"

#include <dwarf.h>
#include <linux/kernel.h>

#include "expect.h"
#include "sampled-frame.h"
#include "suites.h"

#define PC UNWIND_REG_PC
#define CFA UNWIND_REG_CFA
#define LOST (~0ULL)
#define CALLER 0x2345

static struct sampled_frame frame;
static struct unwind_rule rule;

/* A function of x86-64 or i386, with @size bytes on the stack below its return address. */
static void start_x86(u16 e_machine, s32 size)
{
	const struct unwind_abi *abi;

	sampled_frame__init(&frame, e_machine);
	abi = frame.state.abi;
	rule = (struct unwind_rule){
		.preserved = abi->callee_saved,
		.cfa = reg_is(CFA, abi->sp, size + abi->word_size),
	};
	unwind_rule__set(&rule, reg_at(PC, CFA, -abi->word_size));
	unwind_rule__set(&rule, reg_is(abi->sp, CFA, 0));
	if (size < DUMP_SIZE)
		sampled_frame__store(&frame, size, CALLER);
}

static enum unwind_end step(void)
{
	struct unwind_step step;
	enum unwind_end end = unwind_step__try(&step, &rule, &frame.state);

	if (!end)
		unwind_step__take(&step, &frame.state);
	return end;
}

static u64 reg(u8 number)
{
	u64 value;

	return unwind_state__reg(&frame.state, number, &value) ? LOST : value;
}

DEFINE_CASE(registers)
{
	start_x86(EM_X86_64, 24);
	sampled_frame__set(&frame, RAX, 1);
	sampled_frame__set(&frame, RBX, 2);
	sampled_frame__set(&frame, RBP, 3);
	sampled_frame__store(&frame, 16, 33);
	unwind_rule__set(&rule, reg_at(RBP, CFA, -16));

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(PC), CALLER);
	EXPECT(reg(RSP), SAMPLED_SP + 32);
	EXPECT(reg(RAX), LOST);
	EXPECT(reg(RBX), 2);
	EXPECT(reg(RBP), 33);
	EXPECT(reg(R12), LOST);
}

DEFINE_CASE(all_at_once)
{
	start_x86(EM_X86_64, 0);
	sampled_frame__set(&frame, RBX, 1);
	sampled_frame__set(&frame, RBP, 2);
	unwind_rule__set(&rule, reg_is(RBX, RBP, 0));
	unwind_rule__set(&rule, reg_is(RBP, RBX, 0));

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(RBX), 2);
	EXPECT(reg(RBP), 1);
}

DEFINE_CASE(popped)
{
	start_x86(EM_X86_64, 0);
	sampled_frame__set(&frame, RBP, 3);
	unwind_rule__set(&rule, reg_at(RBP, CFA, -16));

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(RBP), 3);
}

DEFINE_CASE(short_dump)
{
	start_x86(EM_X86_64, DUMP_SIZE - 8);
	sampled_frame__set(&frame, RBX, 1);
	unwind_rule__set(&rule, reg_at(RBX, CFA, 0));
	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(RBX), LOST);

	start_x86(EM_X86_64, DUMP_SIZE);
	EXPECT(step(), UNWIND_END__DUMP_TOO_SHORT);
	EXPECT(reg(PC), SAMPLED_PC);
}

DEFINE_CASE(ends)
{
	start_x86(EM_X86_64, 8);
	rule.outermost = true;
	EXPECT(step(), UNWIND_END__ROOT);

	start_x86(EM_X86_64, 8);
	sampled_frame__store(&frame, 8, 0);
	EXPECT(step(), UNWIND_END__ROOT);

	start_x86(EM_X86_64, 8);
	rule.cfa = reg_is(CFA, RBP, 16);
	EXPECT(step(), UNWIND_END__LOST_REGISTER);
}

DEFINE_CASE(direction)
{
	start_x86(EM_X86_64, 8);
	unwind_rule__set(&rule, reg_is(RSP, RSP, 0));
	EXPECT(step(), UNWIND_END__BAD_RULE);
	unwind_rule__set(&rule, reg_is(RSP, RSP, -0x1000));
	EXPECT(step(), UNWIND_END__BAD_RULE);

	rule.signal_frame = true;
	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(RSP), SAMPLED_SP - 0x1000);
}

/* gcc's main() for i386 aligns the stack, and keeps the old pointer below its frame pointer. */
DEFINE_CASE(realigned)
{
	static const Dwarf_Op old_sp[] = { { .atom = DW_OP_breg5, .number = -4 },
					   { .atom = DW_OP_deref } };

	start_x86(EM_386, 60);
	sampled_frame__set(&frame, frame.state.abi->fp, SAMPLED_SP + 24);
	sampled_frame__store(&frame, 20, SAMPLED_SP + 64);
	sampled_frame__store(&frame, 64, 0xffffffff);
	rule.cfa = (struct reg_rule){ .reg = CFA, .ops = old_sp, .nr_ops = ARRAY_SIZE(old_sp) };

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(PC), CALLER);
	EXPECT(reg(frame.state.abi->sp), SAMPLED_SP + 64);
}

DEFINE_CASE(link_register)
{
	sampled_frame__init(&frame, EM_AARCH64);
	sampled_frame__set(&frame, frame.state.abi->lr, CALLER);
	unwind_abi__leaf_rule(frame.state.abi, &rule);

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(PC), CALLER);
	EXPECT(reg(frame.state.abi->sp), SAMPLED_SP);
	EXPECT(step(), UNWIND_END__LOST_REGISTER);

	/* A leaf cannot be its own caller. */
	sampled_frame__set(&frame, frame.state.abi->lr, CALLER);
	EXPECT(step(), UNWIND_END__BAD_RULE);
}

DEFINE_CASE(frame_pointer)
{
	sampled_frame__init(&frame, EM_X86_64);
	sampled_frame__set(&frame, RBP, SAMPLED_SP + 32);
	sampled_frame__set(&frame, RBX, 1);
	sampled_frame__store(&frame, 32, SAMPLED_SP + 96);
	sampled_frame__store(&frame, 40, CALLER);
	rule = *frame.state.abi->frame_pointer;

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(PC), CALLER);
	EXPECT(reg(RSP), SAMPLED_SP + 48);
	EXPECT(reg(RBP), SAMPLED_SP + 96);
	EXPECT(reg(RBX), LOST);
}

/* perf swaps a foreign dump eight bytes at a time, whatever the size of its words. */
DEFINE_CASE(swapped)
{
	start_x86(EM_386, 0);
	frame.stack.swapped = true;
	sampled_frame__store(&frame, 0, 0xdead);
	sampled_frame__store(&frame, 4, CALLER);

	EXPECT(step(), UNWIND_END__NONE);
	EXPECT(reg(PC), CALLER);
}

static struct test_case cases[] = {
	TEST_CASE("Registers are restored, kept or lost", registers),
	TEST_CASE("Every rule reads the callee's registers", all_at_once),
	TEST_CASE("A register that an epilogue has popped is kept", popped),
	TEST_CASE("A short dump costs only what lies past it", short_dump),
	TEST_CASE("A stack ends with a reason", ends),
	TEST_CASE("Only a signal frame may move away from the root", direction),
	TEST_CASE("An expression finds a realigned frame", realigned),
	TEST_CASE("The link register serves once", link_register),
	TEST_CASE("A frame pointer restores only itself", frame_pointer),
	TEST_CASE("Half words of the other byte order", swapped),
	{},
};

struct test_suite suite__resolve_step = {
	.desc = "Resolver: the stepper",
	.test_cases = cases,
};
