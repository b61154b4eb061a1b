// SPDX-License-Identifier: GPL-2.0
#include "x86.h"

#include <linux/kernel.h>
#include <stdlib.h>

#include "../../../../arch/x86/include/asm/insn.h"

/* Register numbers as instructions encode them. */
#define X86_SP 4
#define X86_BP 5
#define X86_NR_REGS 16

#define MAX_FRAME_SIZE (1 << 24)

/**
 * struct frame_shape - A function's frame at one instruction.
 * @depth: The bytes between the stack pointer and the return address.
 * @saved_at: For each register, the depth just after it was pushed, or 0.
 * @framed: The frame pointer is set up.
 * @lost: The stack pointer changed in a way that was not followed.
 */
struct frame_shape {
	s32 depth;
	s32 saved_at[X86_NR_REGS];
	bool framed;
	bool lost;
};

static bool decode(const struct unwind_abi *abi, const u8 *code, size_t size, struct insn *insn)
{
	return !insn_decode(insn, code, min_t(size_t, size, MAX_INSN_SIZE),
			    abi->word_size == sizeof(u64) ? INSN_MODE_64 : INSN_MODE_32);
}

/* The opcode, or -1 for the longer ones, of which only conditional jumps matter here. */
static int opcode(const struct insn *insn)
{
	return insn->opcode.nbytes == 1 && !insn->vex_prefix.nbytes ? insn->opcode.bytes[0] : -1;
}

static int extension(const struct insn *insn)
{
	return X86_MODRM_REG(insn->modrm.bytes[0]);
}

static int reg_operand(const struct insn *insn)
{
	return extension(insn) + (X86_REX_R(insn->rex_prefix.bytes[0]) ? 8 : 0);
}

static int extended(const struct insn *insn, int reg)
{
	return reg + (X86_REX_B(insn->rex_prefix.bytes[0]) ? 8 : 0);
}

/* The register that the r/m field names, or -1 if that is memory. */
static int rm_operand(const struct insn *insn)
{
	u8 modrm = insn->modrm.bytes[0];

	return insn->modrm.nbytes && X86_MODRM_MOD(modrm) == 3 ?
		       extended(insn, X86_MODRM_RM(modrm)) :
		       -1;
}

static bool is_call(const struct insn *insn)
{
	return opcode(insn) == 0xe8 || (opcode(insn) == 0xff && extension(insn) == 2);
}

static bool is_return(const struct insn *insn)
{
	return opcode(insn) == 0xc3 || opcode(insn) == 0xc2;
}

static bool is_jump(const struct insn *insn)
{
	return opcode(insn) == 0xe9 || opcode(insn) == 0xeb ||
	       (opcode(insn) == 0xff && extension(insn) == 4);
}

static bool is_branch(const struct insn *insn)
{
	if (insn->opcode.nbytes == 2 && insn->opcode.bytes[0] == 0x0f)
		return (insn->opcode.bytes[1] & 0xf0) == 0x80;
	return (opcode(insn) & ~0xf) == 0x70;
}

static bool is_push_memory(const struct insn *insn)
{
	return opcode(insn) == 0xff && extension(insn) == 6;
}

static void follow_move(struct frame_shape *shape, int to, int from, int word)
{
	/* Only a push and then this make a frame that the frame pointer rule can read. */
	if (to == X86_BP && from == X86_SP)
		shape->framed = shape->depth == word && shape->saved_at[X86_BP] == word;
	shape->lost |= to == X86_SP;
}

/* HotSpot makes a frame with sub, and then saves the frame pointer with mov. */
static void follow_store(struct frame_shape *shape, const struct insn *insn)
{
	u8 sib = insn->sib.bytes[0];
	s64 depth = (s64)shape->depth - insn->displacement.value;

	if (reg_operand(insn) == X86_BP && !shape->saved_at[X86_BP] && insn->sib.nbytes &&
	    extended(insn, X86_SIB_BASE(sib)) == X86_SP && X86_SIB_INDEX(sib) == X86_SP &&
	    !X86_REX_X(insn->rex_prefix.bytes[0]) && insn->displacement.value >= 0 && depth > 0)
		shape->saved_at[X86_BP] = depth;
}

static void follow(struct frame_shape *shape, const struct insn *insn, int word)
{
	int op = opcode(insn), reg;

	switch (op) {
	case 0x50 ... 0x57: /* push reg */
		reg = extended(insn, op & 7);
		shape->depth += word;
		shape->saved_at[reg] = shape->saved_at[reg] ?: shape->depth;
		break;
	case 0x58 ... 0x5f: /* pop reg */
		reg = extended(insn, op & 7);
		if (shape->saved_at[reg] == shape->depth)
			shape->saved_at[reg] = 0;
		shape->depth -= word;
		shape->framed &= reg != X86_BP;
		break;
	case 0x68: /* push imm */
	case 0x6a:
	case 0x9c: /* pushf */
		shape->depth += word;
		break;
	case 0x8f: /* pop mem */
	case 0x9d: /* popf */
		shape->depth -= word;
		break;
	case 0xe8: /* a call of the next instruction, to get the pc */
		shape->depth += insn->immediate.value ? 0 : word;
		break;
	case 0xff:
		shape->depth += is_push_memory(insn) ? word : 0;
		break;
	case 0x81: /* add, sub, and, cmp... imm */
	case 0x83:
		if (rm_operand(insn) != X86_SP || extension(insn) == 7)
			break;
		if (abs(insn->immediate.value / 2) <= MAX_FRAME_SIZE &&
		    (extension(insn) == 0 || extension(insn) == 5))
			shape->depth += extension(insn) ? insn->immediate.value :
							  -insn->immediate.value;
		else
			shape->lost = true;
		break;
	case 0x89: /* mov */
		follow_move(shape, rm_operand(insn), reg_operand(insn), word);
		follow_store(shape, insn);
		break;
	case 0x8b:
		follow_move(shape, reg_operand(insn), rm_operand(insn), word);
		break;
	case 0x01: /* add, and, sub, xchg reg */
	case 0x21:
	case 0x29:
	case 0x87:
		shape->lost |= rm_operand(insn) == X86_SP;
		break;
	case 0x03:
	case 0x23:
	case 0x2b:
	case 0x8d: /* lea */
		shape->lost |= reg_operand(insn) == X86_SP;
		break;
	case 0xc8: /* enter */
		shape->lost = true;
		break;
	case 0xc9: /* leave */
		*shape = (struct frame_shape){ .lost = !shape->framed };
		break;
	default:
		break;
	}
	shape->lost |= shape->depth < 0 || shape->depth > MAX_FRAME_SIZE;
	if (shape->lost)
		shape->depth = 0;
}

static void make_rule(const struct unwind_abi *abi, const struct frame_shape *shape,
		      enum rule_source source, struct unwind_rule *rule)
{
	/* DWARF numbers the first eight otherwise than the encoding does, on x86-64 alone. */
	static const u8 x86_64_columns[8] = { 0, 2, 1, 3, 7, 6, 4, 5 };
	int word = abi->word_size;

	*rule = (struct unwind_rule){
		.source = source,
		.preserved = abi->callee_saved,
		.cfa = REG_IS(UNWIND_REG_CFA, abi->sp, shape->depth + word),
	};
	unwind_rule__set(rule, reg_at(UNWIND_REG_PC, UNWIND_REG_CFA, -word));
	unwind_rule__set(rule, reg_is(abi->sp, UNWIND_REG_CFA, 0));

	for (int reg = 0; reg < abi->nr_gprs; reg++) {
		u8 column = abi->e_machine == EM_X86_64 && reg < 8 ? x86_64_columns[reg] : reg;

		if (shape->saved_at[reg] && (abi->callee_saved & UNWIND_REG(column)))
			unwind_rule__set(rule, reg_at(column, UNWIND_REG_CFA,
						      -word - shape->saved_at[reg]));
	}
}

/*
 * A straight read, in which the code after a return or a jump is taken to have
 * the frame that the function had at its deepest branch. Compilers keep to that.
 */
bool x86__prologue_rule(const struct unwind_abi *abi, const u8 *code, size_t size, size_t offset,
			struct unwind_rule *rule)
{
	struct frame_shape shape = {}, body = {};
	struct insn insn;
	size_t pos = 0;

	if (offset >= size || offset > X86__MAX_SCAN)
		return false;

	/*
	 * The instruction that holds @offset has not run yet, or is a call that
	 * has not returned.
	 */
	for (;;) {
		if (!decode(abi, code + pos, size - pos, &insn))
			return false;
		pos += insn.length;
		if (pos > offset)
			break;

		if (is_return(&insn) || (is_jump(&insn) && !shape.depth)) {
			shape = body;
			continue;
		}
		follow(&shape, &insn, abi->word_size);
		if ((is_branch(&insn) || is_jump(&insn)) && (shape.depth || shape.lost))
			body = shape;
	}

	if (is_return(&insn))
		shape = (struct frame_shape){};
	if (shape.framed || shape.lost)
		return false;
	make_rule(abi, &shape, RULE_SOURCE__PROLOGUE, rule);
	return true;
}

/* A lazy stub pushes an index and jumps to the header, which pushes a word from the GOT. */
bool x86__thunk_rule(const struct unwind_abi *abi, const u8 *code, size_t size,
		     struct unwind_rule *rule)
{
	struct frame_shape shape = {};

	if (abi->word_size != sizeof(u32) || size <= X86__THUNK_RETURN || code[0] != 0x8b ||
	    (code[1] & 0xc7) != 0x04 || code[2] != 0x24 || code[X86__THUNK_RETURN] != 0xc3)
		return false;
	make_rule(abi, &shape, RULE_SOURCE__PROLOGUE, rule);
	return true;
}

bool x86__plt_rule(const struct unwind_abi *abi, const u8 *code, size_t size, size_t offset,
		   struct unwind_rule *rule)
{
	struct frame_shape shape = {};
	bool after_jump = false;
	struct insn insn;

	for (size_t pos = 0; pos <= offset; pos += insn.length) {
		if (pos >= size || !decode(abi, code + pos, size - pos, &insn))
			return false;

		/* What follows a jump is padding or another stub, and is entered afresh. */
		if (after_jump)
			shape.depth = 0;
		if (is_push_memory(&insn))
			shape.depth = abi->word_size;
		after_jump = is_jump(&insn);
		if (pos + insn.length <= offset)
			follow(&shape, &insn, abi->word_size);
	}
	make_rule(abi, &shape, RULE_SOURCE__PLT, rule);
	return true;
}

bool x86__ends_with_call(const struct unwind_abi *abi, const u8 *code, size_t size)
{
	struct insn insn;

	for (size_t len = 2; len <= size; len++) {
		if (decode(abi, code + size - len, len, &insn) && insn.length == len &&
		    is_call(&insn))
			return true;
	}
	return false;
}
