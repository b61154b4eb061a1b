// SPDX-License-Identifier: GPL-2.0
/*
 * Only branches, and instructions that make or undo a frame, are understood.
 * That is enough: whatever else a function does to a register that its caller
 * needs, it undoes with one of these. Encodings are from the Armv7-A manual.
 */
#include "arm.h"

#include <linux/bitops.h>
#include <linux/bits.h>
#include <linux/kernel.h>

#include "resolve/object/file.h"

enum { THUMB_FP = 7, ARM_FP = 11, IP, SP, LR, PC, NR_REGS };

#define WORD 4
#define MAX_INSTRUCTIONS 4096
#define MAX_PATHS 24
#define MAX_TARGETS 256
#define MAX_SLOTS 16

/* In terms of the registers at the start: @base + @offset, or with @load the word there. */
struct value {
	u8 base;
	bool load;
	s32 offset;
};

static const struct value unknown = { .base = UNWIND_NO_REG };

/**
 * struct path - One way through the code.
 * @next: The instruction after the one being followed.
 * @conditional: The one being followed may be skipped.
 * @it_left: How many more a Thumb IT instruction has made conditional.
 * @committed: A conditional instruction has moved the stack pointer, so the
 *             branch that belongs with it must be taken.
 * @lr_popped: The frame is gone, so a jump through a register is a tail call.
 * @slots: What has been pushed on the way.
 */
struct path {
	u32 next;
	bool thumb;
	bool conditional;
	u8 it_left;
	bool committed;
	bool lr_popped;
	enum { PATH_RUNNING, PATH_CALLED, PATH_RETURNED, PATH_LOST } state;
	unsigned int nr_calls;
	struct value regs[NR_REGS];
	struct {
		struct value address, value;
	} slots[MAX_SLOTS];
	unsigned int nr_slots;
};

/**
 * struct search - The hunt for a return.
 * @path: The one being followed.
 * @targets: Where branches have led, so that none is taken twice.
 */
struct search {
	const struct object_file *image;
	struct path path;
	struct path waiting[MAX_PATHS];
	unsigned int nr_waiting;
	u32 targets[MAX_TARGETS];
	unsigned int nr_targets;
};

static u32 bits(u32 insn, int high, int low)
{
	return (insn & GENMASK(high, low)) >> low;
}

static u32 rotate_right(u32 value, int count)
{
	return value >> count | value << (-count & 31);
}

static bool is_known(struct value value)
{
	return value.base != UNWIND_NO_REG;
}

static struct value plus(struct value sum, u32 addend)
{
	if (!is_known(sum) || (sum.load && addend))
		return unknown;
	sum.offset = (u32)sum.offset + addend;
	return sum;
}

/* A path that may skip the instruction goes on. */
static void give_up(struct path *path)
{
	if (!path->conditional || path->committed)
		path->state = PATH_LOST;
}

static void set(struct path *path, int reg, struct value value)
{
	path->regs[reg] = value;
	path->committed |= reg == SP && path->conditional;
	if (reg == PC && is_known(value))
		path->state = PATH_RETURNED;
	else if (reg == PC)
		give_up(path);
}

/* Any other register may have been changed unseen. */
static void add(struct path *path, int to, int from, u32 addend)
{
	bool followed = from == SP || from == THUMB_FP || from == ARM_FP;

	set(path, to, followed && to != PC ? plus(path->regs[from], addend) : unknown);
}

static void load(struct path *path, int reg, u32 sp_offset)
{
	struct value value = plus(path->regs[SP], sp_offset);

	for (int i = path->nr_slots - 1; i >= 0; i--) {
		struct value address = path->slots[i].address;

		if (address.base == value.base && address.offset == value.offset) {
			set(path, reg, path->slots[i].value);
			return;
		}
	}
	set(path, reg, value.load ? unknown : (struct value){ value.base, true, value.offset });
}

static void load_all(struct path *path, u32 mask, u32 sp_offset)
{
	for (; mask; mask &= mask - 1, sp_offset += WORD)
		load(path, __builtin_ctz(mask), sp_offset);
}

static void pop(struct path *path, u32 mask, u32 size)
{
	add(path, SP, SP, size);
	load_all(path, mask, -size);
	path->lr_popped |= mask & BIT(LR);
}

static void push(struct path *path, u32 mask, u32 size)
{
	add(path, SP, SP, -size);
	for (u32 offset = 0; mask; mask &= mask - 1, offset += WORD) {
		if (path->nr_slots == MAX_SLOTS) {
			path->state = PATH_LOST;
			return;
		}
		path->slots[path->nr_slots].address = plus(path->regs[SP], offset);
		path->slots[path->nr_slots++].value = path->regs[__builtin_ctz(mask)];
	}
	path->lr_popped = false;
}

static u32 size_of(u32 mask)
{
	return hweight32(mask) * WORD;
}

static void call(struct path *path)
{
	path->regs[LR] = unknown;
	path->nr_calls++;
	path->state = PATH_CALLED;
}

/* Stubs jump through ip. Any other register may hold the target of a switch. */
static void jump_through(struct path *path, int reg)
{
	set(path, PC, reg == LR || reg == IP || path->lr_popped ? path->regs[LR] : unknown);
}

static void set_aside(struct search *search)
{
	if (search->nr_waiting < MAX_PATHS)
		search->waiting[search->nr_waiting++] = search->path;
}

static bool is_new_target(struct search *search, u32 target)
{
	for (unsigned int i = 0; i < search->nr_targets; i++) {
		if (search->targets[i] == target)
			return false;
	}
	if (search->nr_targets == MAX_TARGETS)
		return false;
	search->targets[search->nr_targets++] = target;
	return true;
}

static void branch(struct search *search, u32 target)
{
	struct path *path = &search->path;

	if (!is_new_target(search, target)) {
		give_up(path);
		return;
	}
	if (path->conditional && !path->committed)
		set_aside(search);
	path->next = target;
	path->it_left = 0;
	path->committed = false;
}

static void follow_thumb_registers(struct path *path, u32 insn)
{
	int to = bits(insn, 7, 7) << 3 | bits(insn, 2, 0), from = bits(insn, 6, 3);

	if ((insn & 0xff80) == 0x4780) { /* blx */
		call(path);
	} else if (insn == 0x4778) { /* bx pc, before a stub in Arm code */
		path->next = round_up(path->next, WORD);
		path->thumb = false;
	} else if ((insn & 0xff00) == 0x4700 || (insn & 0xff87) == 0x4687) { /* bx; mov pc */
		jump_through(path, from);
	} else if ((insn & 0xff00) == 0x4600) { /* mov */
		add(path, to, from, 0);
	} else if ((insn & 0xff00) == 0x4400) { /* add */
		set(path, to, unknown);
	}
}

static void follow_thumb16(struct search *search, u32 insn)
{
	struct path *path = &search->path;
	u32 pc = path->next + 2, imm8 = bits(insn, 7, 0), extra = bits(insn, 8, 8);
	int reg = bits(insn, 10, 8);

	switch (insn >> 8) {
	case 0x1c ... 0x1f: /* adds, subs rd, rn, #imm */
		add(path, bits(insn, 2, 0), bits(insn, 5, 3),
		    insn & BIT(9) ? -bits(insn, 8, 6) : bits(insn, 8, 6));
		break;
	case 0x30 ... 0x3f: /* adds, subs rd, #imm */
		add(path, reg, reg, insn & BIT(11) ? -imm8 : imm8);
		break;
	case 0x44 ... 0x47:
		follow_thumb_registers(path, insn);
		break;
	case 0x98 ... 0x9f: /* ldr rt, [sp, #imm] */
		load(path, reg, imm8 * WORD);
		break;
	case 0xa8 ... 0xaf: /* add rd, sp, #imm */
		add(path, reg, SP, imm8 * WORD);
		break;
	case 0xb0: /* add, sub sp, #imm */
		add(path, SP, SP, (insn & BIT(7) ? -bits(insn, 6, 0) : imm8) * WORD);
		break;
	case 0xb1: /* cbz, cbnz */
	case 0xb3:
	case 0xb9:
	case 0xbb:
		path->conditional = true;
		branch(search, pc + (bits(insn, 9, 9) << 6 | bits(insn, 7, 3) << 1));
		break;
	case 0xb4 ... 0xb5:
		push(path, imm8 | extra << LR, size_of(bits(insn, 8, 0)));
		break;
	case 0xbc ... 0xbd:
		pop(path, imm8 | extra << PC, size_of(bits(insn, 8, 0)));
		break;
	case 0xbf: /* it */
		if (bits(insn, 3, 0))
			path->it_left = 4 - __builtin_ctz(insn);
		break;
	case 0xd0 ... 0xdd: /* b<cond> */
		path->conditional = true;
		branch(search, pc + sign_extend64(imm8 << 1, 8));
		break;
	case 0xde: /* udf */
		give_up(path);
		break;
	case 0xe0 ... 0xe7: /* b */
		branch(search, pc + sign_extend64(insn << 1, 11));
		break;
	default:
		/*
		 * No compiler writes this move to itself: it is data, after a call
		 * that never returns.
		 */
		if (!insn)
			path->state = PATH_LOST;
	}
}

static void follow_thumb_branch(struct search *search, u32 insn)
{
	struct path *path = &search->path;
	u32 sign = bits(insn, 26, 26), j1 = bits(insn, 13, 13), j2 = bits(insn, 11, 11);
	u32 offset = bits(insn, 10, 0) << 1;

	if (insn & BIT(14)) {
		call(path);
	} else if (insn & BIT(12)) {
		offset |= sign << 24 | (j1 == sign) << 23 | (j2 == sign) << 22;
		branch(search, path->next + sign_extend64(offset | bits(insn, 25, 16) << 12, 24));
	} else if (bits(insn, 25, 23) != 7) {
		offset |= sign << 20 | j2 << 19 | j1 << 18;
		path->conditional = true;
		branch(search, path->next + sign_extend64(offset | bits(insn, 21, 16) << 12, 20));
	}
}

static void follow_thumb_arithmetic(struct path *path, u32 insn)
{
	static const u32 repeats[] = { 0x00000001, 0x00010001, 0x01000100, 0x01010101 };
	u32 imm = bits(insn, 26, 26) << 11 | bits(insn, 14, 12) << 8 | bits(insn, 7, 0);
	int to = bits(insn, 11, 8), from = bits(insn, 19, 16);

	if (!(insn & BIT(25)))
		imm = imm >> 10 ? rotate_right(0x80 | bits(imm, 6, 0), imm >> 7) :
				  bits(imm, 7, 0) * repeats[imm >> 8];

	/* With the pc as their result, these are comparisons. */
	if (to == PC)
		return;
	if ((insn & 0xfbe00000) == 0xf1000000 || (insn & 0xfbf00000) == 0xf2000000)
		add(path, to, from, imm);
	else if ((insn & 0xfbe00000) == 0xf1a00000 || (insn & 0xfbf00000) == 0xf2a00000)
		add(path, to, from, -imm);
	else
		set(path, to, unknown);
}

/* These are the same in both instruction sets, but for the condition. */
static bool follow_multiple(struct path *path, u32 insn)
{
	u32 mask = bits(insn, 15, 0), float_size = bits(insn, 7, 0) * WORD;

	if ((insn & 0x0fff0000) == 0x092d0000)
		push(path, mask, size_of(mask));
	else if ((insn & 0x0fff0000) == 0x08bd0000)
		pop(path, mask, size_of(mask));
	else if ((insn & 0x0fbf0e00) == 0x0d2d0a00)
		push(path, 0, float_size);
	else if ((insn & 0x0fbf0e00) == 0x0cbd0a00)
		pop(path, 0, float_size);
	else
		return false;
	return true;
}

static void follow_thumb32(struct search *search, u32 insn)
{
	struct path *path = &search->path;
	u32 one = BIT(bits(insn, 15, 12)), two = one | BIT(bits(insn, 11, 8));
	u32 imm8 = bits(insn, 7, 0);

	if (insn >> 28 == 0xe && follow_multiple(path, insn))
		return;
	if ((insn & 0xf8008000) == 0xf0008000)
		follow_thumb_branch(search, insn);
	else if ((insn & 0xf8000000) == 0xf0000000 || (insn & 0xfe000000) == 0xea000000)
		follow_thumb_arithmetic(path, insn);
	else if ((insn & 0xffff0f00) == 0xf84d0d00) /* str rt, [sp, #-imm]! */
		push(path, one, imm8);
	else if ((insn & 0xffff0f00) == 0xf85d0b00) /* ldr rt, [sp], #imm */
		pop(path, one, imm8);
	else if (insn >> 16 == 0xf8dd) /* ldr rt, [sp, #imm] */
		load_all(path, one, bits(insn, 11, 0));
	else if (insn >> 16 == 0xe96d) /* strd, ldrd, likewise */
		push(path, two, imm8 * WORD);
	else if (insn >> 16 == 0xe8fd)
		pop(path, two, imm8 * WORD);
	else if (insn >> 16 == 0xe9dd)
		load_all(path, two, imm8 * WORD);
	else if ((insn & 0xff70f000) == 0xf850f000) /* ldr pc */
		jump_through(path, bits(insn, 19, 16));
	else if ((insn & 0xfff0ffe0) == 0xe8d0f000) /* tbb, tbh */
		give_up(path);
}

static void follow_arm(struct search *search, u32 insn)
{
	struct path *path = &search->path;
	int to = bits(insn, 15, 12), from = bits(insn, 19, 16), operand = bits(insn, 3, 0);
	u32 imm = rotate_right(bits(insn, 7, 0), 2 * bits(insn, 11, 8)), imm12 = bits(insn, 11, 0);
	u32 two = bits(3 << to, PC, 0), split_imm = bits(insn, 11, 8) << 4 | operand;

	path->conditional = insn >> 28 < 0xe;
	if (insn >> 28 == 0xf) {
		if (bits(insn, 27, 25) == 5) /* blx */
			call(path);
		return;
	}
	if (follow_multiple(path, insn))
		return;
	/* add pc, pc, rm: into a table of branches or an unrolled loop, where any entry will do. */
	if ((insn & 0x0ffff010) == 0x008ff000)
		return;

	if (bits(insn, 27, 24) == 0xb || (insn & 0x0ffffff0) == 0x012fff30) /* bl; blx */
		call(path);
	else if (bits(insn, 27, 24) == 0xa) /* b */
		branch(search, path->next + WORD + sign_extend64(insn << 2, 25));
	else if ((insn & 0x0ffffff0) == 0x012fff10 || (insn & 0x0ffffff0) == 0x01a0f000)
		jump_through(path, operand); /* bx; mov pc */
	else if ((insn & 0x0fef0ff0) == 0x01a00000) /* mov */
		add(path, to, operand, 0);
	else if ((insn & 0x0fe00000) == 0x02800000) /* add */
		add(path, to, from, imm);
	else if ((insn & 0x0fe00000) == 0x02400000) /* sub */
		add(path, to, from, -imm);
	else if (bits(insn, 27, 16) == 0x52d) /* str rt, [sp, #-imm]! */
		push(path, BIT(to), imm12);
	else if (bits(insn, 27, 16) == 0x49d) /* ldr rt, [sp], #imm */
		pop(path, BIT(to), imm12);
	else if (bits(insn, 27, 16) == 0x59d) /* ldr rt, [sp, #imm] */
		load(path, to, imm12);
	else if ((insn & 0x0fff00f0) == 0x016d00f0) /* strd, ldrd, likewise */
		push(path, two, split_imm);
	else if ((insn & 0x0fff00f0) == 0x00cd00d0)
		pop(path, two, split_imm);
	else if ((insn & 0x0fff00f0) == 0x01cd00d0)
		load_all(path, two, split_imm);
	else if ((insn & 0x0e50f000) == 0x0410f000) /* ldr pc */
		jump_through(path, from);
	else if ((insn & 0x0e108000) == 0x08108000 || (insn & 0x0ff000f0) == 0x07f000f0)
		give_up(path); /* another ldm with the pc; udf */
	else if ((!bits(insn, 27, 26) && to == SP) || (insn & 0x0e00f010) == 0x0000f000)
		set(path, to, unknown); /* other arithmetic */
}

/* Instructions are little-endian whatever the data are, since Armv6. */
static u32 fetch(struct search *search, size_t size)
{
	u64 available;
	const u8 *code = object_file__bytes(search->image, search->path.next, &available);

	search->path.next += size;
	if (code && available >= size)
		return read_uint(code, size, /*big_endian=*/false);
	search->path.state = PATH_LOST;
	return 0;
}

static void follow(struct search *search)
{
	struct path *path = &search->path;
	u32 insn = fetch(search, path->thumb ? 2 : WORD);

	path->conditional = path->it_left;
	path->it_left -= path->conditional;
	if (!path->thumb)
		follow_arm(search, insn);
	else if (insn < 0xe800)
		follow_thumb16(search, insn);
	else
		follow_thumb32(search, insn << 16 | fetch(search, 2));
	path->committed &= path->conditional;
}

/* A call may never return, and then what follows it is unrelated. So pass as few as possible. */
static bool resume(struct search *search)
{
	struct path *best = search->waiting;

	if (!search->nr_waiting)
		return false;
	for (unsigned int i = 1; i < search->nr_waiting; i++) {
		if (search->waiting[i].nr_calls < best->nr_calls)
			best = &search->waiting[i];
	}
	search->path = *best;
	search->path.state = PATH_RUNNING;
	*best = search->waiting[--search->nr_waiting];
	return true;
}

static bool find_return(struct search *search)
{
	struct path *path = &search->path;

	for (int i = 0; i < MAX_INSTRUCTIONS; i++) {
		follow(search);
		if (path->state == PATH_RETURNED && is_known(path->regs[SP]))
			return true;
		if (path->state == PATH_CALLED)
			set_aside(search);
		if (path->state != PATH_RUNNING && !resume(search))
			break;
	}
	return false;
}

/*
 * Most Arm instructions have the condition "always", or are Neon's loads and
 * stores, which have none. About one word in eight of Thumb looks so.
 */
static bool looks_like_arm(const struct object_file *image, u32 vaddr, int nr_words)
{
	int nr_arm = 0;

	for (int i = -nr_words / 3; i < 2 * nr_words / 3; i++) {
		u64 size;
		const u8 *code = object_file__bytes(image, vaddr + i * WORD, &size);

		if (code && size >= WORD)
			nr_arm += code[WORD - 1] >> 4 == 0xe || code[WORD - 1] == 0xf4;
	}
	return nr_arm > nr_words / 2;
}

/*
 * A sample has no status register to say which instruction set ran. A few words
 * find a short Arm function, and more see past a run of conditional instructions.
 */
static bool is_thumb(const struct object_file *image, u32 vaddr)
{
	return vaddr % WORD ||
	       !(looks_like_arm(image, vaddr, 12) || looks_like_arm(image, vaddr, 24));
}

static void set_rule(struct unwind_rule *rule, u8 reg, struct value value)
{
	unwind_rule__set(rule, value.load ? reg_at(reg, value.base, value.offset) :
					    reg_is(reg, value.base, value.offset));
}

bool arm__epilogue_rule(const struct object_file *image, const struct unwind_abi *abi, u64 vaddr,
			struct unwind_rule *rule)
{
	struct search search = { .image = image, .path.next = round_up(vaddr, 2) };
	struct value *regs = search.path.regs;

	search.path.thumb = is_thumb(image, search.path.next);
	for (int reg = 0; reg < PC; reg++)
		regs[reg].base = reg;
	if (vaddr % 2)
		regs[LR] = unknown;
	if (!find_return(&search))
		return false;

	*rule = (struct unwind_rule){
		.source = RULE_SOURCE__PROLOGUE,
		.cfa = REG_IS(UNWIND_REG_CFA, SP, 0),
	};
	set_rule(rule, UNWIND_REG_PC, regs[PC]);
	set_rule(rule, SP, regs[SP]);
	for (int reg = 0; reg < SP; reg++) {
		if ((abi->callee_saved & UNWIND_REG(reg)) && is_known(regs[reg]))
			set_rule(rule, reg, regs[reg]);
	}
	return true;
}
