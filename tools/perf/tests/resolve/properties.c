// SPDX-License-Identifier: GPL-2.0
/* What must hold for any input, tried on inputs that are made from a fixed seed. */
#include <linux/kernel.h>
#include <linux/list.h>
#include <stdio.h>
#include <stdlib.h>

#include "expect.h"
#include "resolve/frames/frame.h"
#include "resolve/object/object.h"
#include "resolve/unwind/walk.h"
#include "sampled-frame.h"
#include "suites.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "util/util.h"

#define PAGE 0x1000
#define CODE_SIZE 16
#define MAX_FRAMES 1000

static unsigned int seed;

static u64 below(u64 limit)
{
	u64 high = rand_r(&seed);

	return (high << 31 | rand_r(&seed)) % limit;
}

/* Segments in any order, with gaps, and with .bss after any of them. */
static void make_layout(struct elf_layout *layout)
{
	u64 nr = 1 + below(8), turn = below(nr), base = below(1ULL << 50) * PAGE, file_offset = 0;

	for (u64 i = 0; i < nr; i++) {
		u64 file_size = 1 + below(16 * PAGE), bss_size = below(2) * below(64 * PAGE);
		u64 vaddr = base + (i + turn) % nr * 128 * PAGE + below(16 * PAGE);

		file_offset += below(2) * below(PAGE);
		EXPECT(elf_layout__add(layout, file_offset, vaddr, file_size, file_size + bss_size,
				       /*executable=*/below(2)),
		       0);
		file_offset += file_size;
	}
	elf_layout__finish(layout);
}

static void expect_round_trip(const struct elf_layout *layout, const struct elf_segment *segment,
			      u64 distance)
{
	u64 vaddr = 0, file_offset = 0;

	EXPECT(elf_layout__vaddr(layout, segment->file_offset + distance, &vaddr), true);
	EXPECT(vaddr, segment->vaddr + distance);
	EXPECT(elf_layout__file_offset(layout, vaddr, &file_offset), true);
	EXPECT(file_offset, segment->file_offset + distance);
}

DEFINE_CASE(round_trip)
{
	for (unsigned int round = 0; round < 5000 && !nr_unmet; round++) {
		struct elf_layout layout = {};

		seed = round;
		make_layout(&layout);
		for (size_t i = 0; i < layout.nr; i++) {
			const struct elf_segment *segment = &layout.segments[i];

			expect_round_trip(&layout, segment, 0);
			expect_round_trip(&layout, segment, below(segment->size));
			expect_round_trip(&layout, segment, segment->size - 1);
		}
		elf_layout__exit(&layout);
	}
}

/* A program of CODE_SIZE instructions, each with a rule of its own or with none. */
static struct {
	struct sampled_frame frame;
	struct unwind_rule rules[CODE_SIZE];
	u64 last_sp;
	unsigned int nr_frames;
} program;

static u8 any_base(const struct unwind_abi *abi)
{
	const u8 bases[] = { abi->sp, abi->sp, abi->fp, UNWIND_REG_CFA, below(abi->nr_gprs) };

	return bases[below(ARRAY_SIZE(bases))];
}

static s32 any_offset(const struct unwind_abi *abi)
{
	return ((s32)below(8) - 3) * abi->word_size;
}

/* An address of code or one in the stack. */
static u64 any_word(void)
{
	return below(3) ? SAMPLED_PC + 4 * below(CODE_SIZE) : SAMPLED_SP + 8 * below(DUMP_SIZE / 8);
}

static void make_rule(struct unwind_rule *rule, const struct unwind_abi *abi)
{
	const u8 regs[] = { abi->sp, abi->fp, below(abi->nr_gprs), UNWIND_REG_PC };

	*rule = (struct unwind_rule){ .preserved = abi->callee_saved };
	if (!below(4))
		return;
	rule->cfa = reg_is(UNWIND_REG_CFA, below(4) ? abi->sp : abi->fp, any_offset(abi));
	for (size_t i = 0; i < ARRAY_SIZE(regs); i++) {
		struct reg_rule reg = reg_is(regs[i], any_base(abi), 0);

		reg.offset = any_offset(abi);
		reg.load = regs[i] == abi->sp ? !below(8) : below(8);
		unwind_rule__set(rule, reg);
	}
}

static bool locate(struct unwind_walk *walk __maybe_unused, struct code_address address,
		   bool guessed __maybe_unused, struct unwind_site *site)
{
	u64 idx = (address.ip - SAMPLED_PC) / 4;

	if (idx >= CODE_SIZE)
		return false;
	*site = (struct unwind_site){
		.rule = program.rules[idx].nr_regs ? &program.rules[idx] : NULL,
		.function = &program.rules[idx],
		.without_rule = UNWIND_END__NO_RULE,
	};
	return true;
}

static bool emit(struct unwind_walk *walk __maybe_unused, u64 ip __maybe_unused)
{
	const struct unwind_state *state = &program.frame.state;
	u64 sp = state->regs[state->abi->sp];

	EXPECT(sp >= program.last_sp, true);
	program.last_sp = sp;
	return ++program.nr_frames < MAX_FRAMES;
}

static void make_program(u16 e_machine)
{
	const struct unwind_abi *abi;

	sampled_frame__init(&program.frame, e_machine);
	abi = program.frame.state.abi;
	for (size_t offset = 0; offset < DUMP_SIZE; offset += abi->word_size)
		sampled_frame__store(&program.frame, offset, any_word());
	for (u8 reg = 0; reg < abi->nr_gprs; reg++)
		sampled_frame__set(&program.frame, reg, reg == abi->sp ? SAMPLED_SP : any_word());
	for (size_t i = 0; i < CODE_SIZE; i++)
		make_rule(&program.rules[i], abi);
	program.last_sp = SAMPLED_SP;
	program.nr_frames = 0;
}

DEFINE_CASE(one_way)
{
	static const u16 machines[] = {
		EM_X86_64, EM_386, EM_AARCH64, EM_PPC64, EM_S390, EM_RISCV,
	};
	struct unwind_walk walk = { .locate = locate, .emit = emit };
	unsigned int nr_deep = 0;

	for (unsigned int round = 0; round < 30000 && !nr_unmet; round++) {
		seed = round;
		make_program(machines[round % ARRAY_SIZE(machines)]);
		EXPECT(unwind_walk__run(&walk, &program.frame.state) != UNWIND_END__NONE, true);
		nr_deep += program.nr_frames > 2;
	}
	/* Or the rules are too wild to show anything. */
	EXPECT(nr_deep > 100, true);
}

/* perf's own file, about which nothing has been worked out yet. */
static struct map *map_perf(void)
{
	char path[PATH_MAX];
	struct dso *dso = dso__new(perf_exe(path, sizeof(path)));
	struct map *map = map__new2(0, dso);

	map__set_end(map, UINT64_MAX);
	dso__put(dso);
	map__load(map);
	return map;
}

static void print_reg_rule(FILE *out, const struct reg_rule *reg)
{
	fprintf(out, " %d=%s%d%+d/%d", reg->reg, reg->load ? "*" : "", reg->base, reg->offset,
		reg->nr_ops);
}

/* All that is known about @file_offset, for the caller to free. */
static char *describe(struct map *map, u64 file_offset)
{
	const struct object_file *image = dso__file(map__dso(map), OBJECT_IMAGE);
	const struct unwind_abi *abi =
		unwind_abi__find(image->e_machine, image->e_flags, image->is_64_bit);
	struct frame *frame = map__frame(map, file_offset);
	const struct unwind_rule *rule = abi ? frame__rule(frame, map, abi) : NULL;
	struct inline_node *inlines = frame__inlines(frame, map);
	struct inline_list *call;
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	fprintf(out, "%s %s", frame->sym ? frame->sym->name : "?", frame__srcline(frame, map));
	if (inlines) {
		list_for_each_entry(call, &inlines->val, list)
			fprintf(out, " [%s %s]", call->symbol->name, call->srcline);
	}
	for (int i = 0; rule && i <= rule->nr_regs; i++)
		print_reg_rule(out, i ? &rule->regs[i - 1] : &rule->cfa);
	fclose(out);
	return text;
}

static void expect_as_if_new(struct map *used, u64 file_offset)
{
	struct map *fresh = map_perf();
	char *cached = describe(used, file_offset), *uncached = describe(fresh, file_offset);

	pr_debug("%#" PRIx64 ": %s\n", file_offset, cached);
	EXPECT(strcmp(cached, uncached), 0);
	free(cached);
	free(uncached);
	map__put(fresh);
}

DEFINE_CASE(cached)
{
	const struct object_file *image;
	const struct elf_segment *code;
	struct map *used;
	u64 offsets[500];

	symbol_conf.addr2line_style[0] = A2L_STYLE_LIBDW;
	used = map_perf();
	image = dso__file(map__dso(used), OBJECT_IMAGE);
	code = elf_layout__at_vaddr(&image->layout, image->e_entry);
	if (!code || !code->executable)
		code = &image->layout.segments[0];

	/* In clusters, which share units, functions and rows of CFI. */
	seed = 1;
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		offsets[i] = i % 25 ? offsets[i - 1] + below(64) :
				      code->file_offset + below(code->size);
		free(describe(used, offsets[i]));
	}
	for (int round = 0; round < 40; round++)
		expect_as_if_new(used, offsets[below(ARRAY_SIZE(offsets))]);
	map__put(used);
}

static struct test_case cases[] = {
	TEST_CASE("An offset turns into an address and back", round_trip),
	TEST_CASE("The stack pointer moves only toward the root", one_way),
	TEST_CASE("A cached frame equals one that is worked out anew", cached),
	{},
};

struct test_suite suite__resolve_properties = {
	.desc = "Resolver: properties of random input",
	.test_cases = cases,
};
