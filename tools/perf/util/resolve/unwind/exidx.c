// SPDX-License-Identifier: GPL-2.0
/* Exception Handling ABI for the Arm Architecture, sections 6, 7 and 10. */
#include "exidx.h"

#include <linux/bitops.h>
#include <linux/bits.h>
#include <stdlib.h>

#include "resolve/object/file.h"

#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define COMPACT_MODEL BIT(31)
#define OP_FINISH 0xb0
#define ARM_PC 15

/* The unwind instructions of one function, which fill words from their top byte down. */
struct program {
	const struct object_file *image;
	u32 word_vaddr;
	u32 word;
	u32 bytes_in_word;
	u32 more_words;
	bool failed;
};

static u32 read_word(struct program *program, u32 vaddr)
{
	u64 size;
	const u8 *bytes = object_file__bytes(program->image, vaddr, &size);

	if (bytes && size >= sizeof(u32))
		return read_uint(bytes, sizeof(u32), program->image->big_endian);
	program->failed = true;
	return 0;
}

/* Follow the 31-bit self-relative offset at @vaddr. */
static u32 read_prel31(struct program *program, u32 vaddr)
{
	return vaddr + sign_extend64(read_word(program, vaddr), 30);
}

static void load_word(struct program *program, u32 vaddr, u32 nr_bytes)
{
	program->word_vaddr = vaddr;
	program->word = read_word(program, vaddr);
	program->bytes_in_word = nr_bytes;
}

static u8 next_byte(struct program *program)
{
	if (!program->bytes_in_word) {
		if (!program->more_words)
			return OP_FINISH;
		program->more_words--;
		load_word(program, program->word_vaddr + sizeof(u32), sizeof(u32));
	}
	return program->word >> (8 * --program->bytes_in_word);
}

static bool find_program(struct program *program, u32 table, u32 nr_entries, u32 vaddr)
{
	u32 low = 0, high = nr_entries, data, word;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if ((read_prel31(program, table + middle * ENTRY_SIZE) & ~1U) <= vaddr)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;

	data = table + (low - 1) * ENTRY_SIZE + sizeof(u32);
	word = read_word(program, data);
	if (word == CANNOT_UNWIND)
		return false;
	if (!(word & COMPACT_MODEL)) {
		data = read_prel31(program, data);
		word = read_word(program, data);
	}

	if (!(word & COMPACT_MODEL)) {
		/*
		 * A personality routine. GCC's and LLVM's are followed by a count
		 * and instructions.
		 */
		load_word(program, data + sizeof(u32), 3);
		program->more_words = program->word >> 24;
	} else if (word >> 24 == 0x80) {
		load_word(program, data, 3);
	} else if (word >> 24 == 0x81 || word >> 24 == 0x82) {
		load_word(program, data, 2);
		program->more_words = (word >> 16) & 0xff;
	} else {
		return false;
	}
	return true;
}

/* The virtual stack pointer is kept as @vsp, a register of the callee's and an offset. */
static void pop(struct unwind_rule *rule, struct reg_rule *vsp, u32 mask)
{
	for (u8 reg = 0; reg <= ARM_PC; reg++) {
		if (!(mask & BIT(reg)))
			continue;
		unwind_rule__set(rule, reg_at(reg == ARM_PC ? UNWIND_REG_PC : reg, vsp->base,
					      vsp->offset));
		vsp->offset += sizeof(u32);
	}
}

static u32 read_uleb128(struct program *program)
{
	u32 value = 0;
	u8 byte = 0x80;

	for (int shift = 0; (byte & 0x80) && shift < 21; shift += 7) {
		byte = next_byte(program);
		value |= (byte & 0x7f) << shift;
	}
	program->failed |= byte & 0x80;
	return value;
}

static bool execute(struct program *program, u8 op, struct unwind_rule *rule, struct reg_rule *vsp)
{
	u32 mask;

	switch (op) {
	case 0x00 ... 0x3f:
		vsp->offset += (op << 2) + 4;
		return true;
	case 0x40 ... 0x7f:
		vsp->offset -= ((op & 0x3f) << 2) + 4;
		return true;
	case 0x80 ... 0x8f:
		mask = ((op & 0xf) << 8 | next_byte(program)) << 4;
		pop(rule, vsp, mask);
		return mask; /* No registers means "refuse to unwind". */
	case 0x90 ... 0x9c:
	case 0x9e:
		vsp->base = op & 0xf;
		vsp->offset = 0;
		return !unwind_rule__get(rule, vsp->base);
	case 0xa0 ... 0xaf:
		pop(rule, vsp, GENMASK(4 + (op & 7), 4) | (op & 8 ? BIT(14) : 0));
		return true;
	case 0xb1:
		mask = next_byte(program);
		pop(rule, vsp, mask & 0xf);
		return mask && mask <= 0xf;
	case 0xb2:
		vsp->offset += 0x204 + (read_uleb128(program) << 2);
		return true;
	/* The rest pop floating-point registers, which matter only for their size. */
	case 0xb3:
		vsp->offset += ((next_byte(program) & 0xf) + 1) * 8 + 4;
		return true;
	case 0xb8 ... 0xbf:
		vsp->offset += ((op & 7) + 1) * 8 + 4;
		return true;
	case 0xc8:
	case 0xc9:
		vsp->offset += ((next_byte(program) & 0xf) + 1) * 8;
		return true;
	case 0xd0 ... 0xd7:
		vsp->offset += ((op & 7) + 1) * 8;
		return true;
	default:
		return false;
	}
}

bool exidx__rule(const struct object_file *image, u64 table, u64 table_size,
		 const struct unwind_abi *abi, u64 vaddr, struct unwind_rule *rule)
{
	struct reg_rule vsp = REG_IS(abi->sp, abi->sp, 0);
	struct program program = { .image = image };
	const struct reg_rule *lr;
	u8 op;

	if (!find_program(&program, table, table_size / ENTRY_SIZE, vaddr))
		return false;

	*rule = (struct unwind_rule){
		.source = RULE_SOURCE__EXIDX,
		.preserved = abi->callee_saved,
		.cfa = REG_IS(UNWIND_REG_CFA, abi->sp, 0),
	};
	while ((op = next_byte(&program)) != OP_FINISH) {
		/* After the stack pointer itself is popped, no offset can follow it. */
		if (unwind_rule__get(rule, abi->sp) || !execute(&program, op, rule, &vsp) ||
		    abs(vsp.offset) > 1 << 28)
			return false;
	}
	if (!unwind_rule__get(rule, abi->sp))
		unwind_rule__set(rule, vsp);

	if (!unwind_rule__get(rule, UNWIND_REG_PC)) {
		lr = unwind_rule__get(rule, abi->lr);
		if (lr)
			rule->regs[lr - rule->regs].reg = UNWIND_REG_PC;
		else
			unwind_rule__set(rule, reg_is(UNWIND_REG_PC, abi->lr, 0));
	}
	return !program.failed;
}
