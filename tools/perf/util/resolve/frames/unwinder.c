// SPDX-License-Identifier: GPL-2.0
/* Joins the stack walk to perf's samples, threads and maps. */
#include "site.h"
#include "unwinder.h"

#include <dwarf-regs.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "frame.h"
#include "resolve/object/object.h"
#include "resolve/unwind/tables.h"
#include "resolve/unwind/walk.h"
#include "util/callchain.h"
#include "util/debug.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/perf_regs.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/unwind.h"
#include "util/util.h"
#include "util/vdso.h"

/* Most stacks fit this, and need no allocation. */
#define NR_INLINE_ENTRIES 128

struct entry {
	u64 ip;
	struct map *map;
	struct frame *frame;
};

/**
 * struct unwinder - One walk.
 * @located: The frame that the walk last asked about.
 * @entries: The frames so far. One of each run of a mapping holds a reference to it.
 */
struct unwinder {
	struct unwind_walk walk;
	const struct unwind_abi *abi;
	struct thread *thread;
	u8 cpumode;
	struct entry located;
	struct entry *entries;
	size_t nr, allocated, max;
	int err;
	struct entry inline_entries[NR_INLINE_ENTRIES];
};

/*
 * Without its file, code that has CFI and no frame pointer cannot be told from
 * code that has a frame pointer, and a guess would skip callers. A JIT's code
 * never has a file. The vdso has frame pointers, but not in its trampolines.
 */
static enum unwind_end without_rule(struct map *map, struct code_address address)
{
	struct dso *dso = map__dso(map);

	if (map__is_anonymous(map) || dso__file(dso, OBJECT_IMAGE) ||
	    (dso__is_vdso(dso) && !address.is_return))
		return UNWIND_END__NO_RULE;
	return UNWIND_END__NO_OBJECT;
}

static bool may_return_to(const struct entry *entry, const struct unwind_abi *abi)
{
	struct dso *dso = map__dso(entry->map);
	u64 vaddr;

	return !elf_layout__vaddr(dso__layout(dso), entry->frame->file_offset, &vaddr) ||
	       dso__may_return_to(dso, abi, vaddr + 1);
}

static bool locate(struct unwind_walk *walk, struct code_address address, bool guessed,
		   struct unwind_site *site)
{
	struct unwinder *unwinder = container_of(walk, struct unwinder, walk);
	struct entry *entry = &unwinder->located;
	u64 ip = code_address__lookup(address);
	struct site *found = thread__site(unwinder->thread, unwinder->cpumode, ip);
	struct map *map = found->map;

	*entry = (struct entry){ .ip = ip, .map = map };
	/* A guess lands in data all the time. Loading what it hits would be a waste. */
	if (!map || (guessed && !(map__prot(map) & PROT_EXEC)))
		return false;
	entry->frame = site__frame(found);
	if (!entry->frame)
		return false;

	site->rule = frame__rule(entry->frame, map, unwinder->abi);
	site->function = entry->frame->sym ?: (void *)RC_CHK_ACCESS(map);
	if (!site->rule)
		site->without_rule = without_rule(map, address);
	if (site->rule && site->rule->signal_frame)
		return true;
	if (guessed)
		return may_return_to(entry, unwinder->abi);
	return (map__prot(map) & PROT_EXEC) || entry->frame->in_code_segment;
}

static int grow(struct unwinder *unwinder)
{
	struct entry *entries = reallocarray(NULL, unwinder->allocated * 2, sizeof(*entries));

	if (!entries)
		return -ENOMEM;
	memcpy(entries, unwinder->entries, unwinder->nr * sizeof(*entries));
	if (unwinder->entries != unwinder->inline_entries)
		free(unwinder->entries);
	unwinder->entries = entries;
	unwinder->allocated *= 2;
	return 0;
}

static bool continues_run(const struct unwinder *unwinder, size_t idx, const struct map *map)
{
	return idx && RC_CHK_EQUAL(unwinder->entries[idx - 1].map, map);
}

static bool emit(struct unwind_walk *walk, u64 ip)
{
	struct unwinder *unwinder = container_of(walk, struct unwinder, walk);
	struct entry entry = unwinder->located;

	if (unwinder->nr == unwinder->allocated) {
		unwinder->err = grow(unwinder);
		if (unwinder->err)
			return false;
	}
	if (ip != entry.ip) {
		struct site *site = thread__site(unwinder->thread, unwinder->cpumode, ip);

		entry = (struct entry){ .ip = ip, .map = site->map, .frame = site__frame(site) };
	}

	if (continues_run(unwinder, unwinder->nr, entry.map))
		entry.map = unwinder->entries[unwinder->nr - 1].map;
	else
		entry.map = map__get(entry.map);
	unwinder->entries[unwinder->nr++] = entry;
	return unwinder->nr < unwinder->max;
}

static void unwinder__init(struct unwinder *unwinder, const struct unwind_abi *abi,
			   struct thread *thread, int max_stack)
{
	struct machine *machine = maps__machine(thread__maps(thread));

	memset(unwinder, 0, offsetof(struct unwinder, inline_entries));
	unwinder->walk.locate = locate;
	unwinder->walk.emit = emit;
	unwinder->abi = abi;
	unwinder->thread = thread;
	unwinder->cpumode = machine && !machine__is_host(machine) ? PERF_RECORD_MISC_GUEST_USER :
								    PERF_RECORD_MISC_USER;
	unwinder->entries = unwinder->inline_entries;
	unwinder->allocated = NR_INLINE_ENTRIES;
	unwinder->max = max_stack;
}

static void unwinder__exit(struct unwinder *unwinder)
{
	for (size_t i = unwinder->nr; i-- > 0;) {
		if (!continues_run(unwinder, i, unwinder->entries[i].map))
			map__put(unwinder->entries[i].map);
	}
	if (unwinder->entries != unwinder->inline_entries)
		free(unwinder->entries);
}

static u16 thread__recorded_machine(struct thread *thread, u32 *e_flags)
{
	struct machine *machine = maps__machine(thread__maps(thread));

	return perf_env__e_machine(machine ? machine->env : NULL, e_flags);
}

const struct unwind_abi *thread__unwind_abi(struct thread *thread, bool is_64_bit)
{
	u32 e_flags;
	u16 e_machine = thread__recorded_machine(thread, &e_flags);

	/* Not thread__e_machine(): that is cached, and exec can change it. */
	return unwind_abi__find(e_machine, e_flags, is_64_bit);
}

u64 thread__caller_ip(struct thread *thread, u64 ip)
{
	struct site *site = thread__site(thread, PERF_RECORD_MISC_USER, ip);
	struct frame *frame = site__frame(site);
	const struct object_file *image;
	const struct unwind_abi *abi;
	struct entry call;

	if (!frame || (frame->sym && frame->sym->start != frame->file_offset))
		return ip;

	site = thread__site(thread, PERF_RECORD_MISC_USER, ip - 1);
	call = (struct entry){ .map = site->map, .frame = site__frame(site) };
	if (!call.frame || !call.frame->sym || call.frame->sym == frame->sym)
		return ip;

	/* A signal handler returns to the start of a function that never called it. */
	image = dso__file(map__dso(call.map), OBJECT_IMAGE);
	abi = image ? thread__unwind_abi(thread, image->is_64_bit) : NULL;
	return abi && may_return_to(&call, abi) ? ip - 1 : ip;
}

/* Which register each of perf's is. Samples come in long runs with the same ones. */
struct reg_map {
	const struct unwind_abi *abi;
	u16 e_machine;
	u8 regs[PERF_SAMPLE_REGS_CACHE_SIZE];
};

static void reg_map__update(struct reg_map *map, const struct unwind_abi *abi, u16 e_machine,
			    u32 e_flags)
{
	if (map->abi == abi && map->e_machine == e_machine)
		return;
	map->abi = abi;
	map->e_machine = e_machine;

	for (size_t i = 0; i < ARRAY_SIZE(map->regs); i++) {
		int column = get_dwarf_regnum_for_perf_regnum(i, abi->e_machine, e_flags);

		map->regs[i] = column < 0 ? UNWIND_NO_REG : unwind_abi__reg(abi, column);
	}
	/* These two follow the kernel's numbering, even for a 32-bit task on arm64. */
	map->regs[perf_arch_reg_sp(e_machine)] = abi->sp;
	map->regs[perf_arch_reg_ip(e_machine)] = UNWIND_REG_PC;
}

static void read_regs(struct unwind_state *state, struct thread *thread, struct regs_dump *dump)
{
	static __thread struct reg_map map;
	const u64 *next = dump->regs;
	u32 e_flags;
	u16 e_machine = thread__recorded_machine(thread, &e_flags);

	reg_map__update(&map, state->abi, e_machine, e_flags);
	state->valid = 0;
	/* The cache has what a caller made up for registers that were not recorded. */
	for (u64 mask = dump->mask | dump->cache_mask; mask; mask &= mask - 1) {
		int id = __builtin_ctzll(mask);
		u64 value = dump->mask & mask & -mask ? *next++ : dump->cache_regs[id];
		u8 reg = map.regs[id];

		if (reg != UNWIND_NO_REG) {
			state->regs[reg] = unwind_abi__word(state->abi, value);
			state->valid |= UNWIND_REG(reg);
		}
	}
}

static int deliver(struct unwinder *unwinder, struct thread *thread, unwind_entry_cb_t cb,
		   void *arg)
{
	for (size_t i = 0; i < unwinder->nr; i++) {
		size_t idx = callchain_param.order == ORDER_CALLER ? unwinder->nr - 1 - i : i;
		const struct entry *found = &unwinder->entries[idx];
		struct unwind_entry entry = {
			.ms = { thread, found->map, found->frame ? found->frame->sym : NULL },
			.ip = found->ip,
			.frame = found->frame,
		};
		int err;

		if (verbose > 0)
			pr_debug("unwind: %s:ip = 0x%" PRIx64 " (0x%" PRIx64 ")\n",
				 entry.ms.sym ? entry.ms.sym->name : "''", entry.ip,
				 found->frame ? found->frame->file_offset : 0);
		err = cb(&entry, arg);
		if (err)
			return err;
	}
	return 0;
}

int libdw__get_entries(unwind_entry_cb_t cb, void *arg, struct thread *thread,
		       struct perf_sample *sample, int max_stack, bool best_effort)
{
	struct regs_dump *regs = sample->user_regs;
	struct unwind_stack stack = {
		.data = (const u8 *)sample->user_stack.data,
		.size = sample->user_stack.size,
		.swapped = sample->evsel && sample->evsel->needs_swap,
	};
	struct unwind_state state;
	struct unwinder unwinder;
	enum unwind_end end;
	u64 needed;
	int err;

	if (!regs || !regs->regs || max_stack <= 0)
		return 0;
	state.abi = thread__unwind_abi(thread, regs->abi != PERF_SAMPLE_REGS_ABI_32);
	if (!state.abi)
		return 0;

	read_regs(&state, thread, regs);
	needed = UNWIND_REG(UNWIND_REG_PC) | UNWIND_REG(state.abi->sp);
	if ((state.valid & needed) != needed || !state.regs[UNWIND_REG_PC])
		return 0;
	stack.start = state.regs[state.abi->sp];
	state.stack = &stack;
	state.sp_inexact = false;

	unwinder__init(&unwinder, state.abi, thread, max_stack);
	end = unwind_walk__run(&unwinder.walk, &state);
	/* arm64 asks for two frames, to mend a frame-pointer chain. That is not the stack. */
	if (!best_effort && unwinder.nr) {
		struct map *last = unwinder.entries[unwinder.nr - 1].map;

		sample->unwound = (struct unwind_outcome){
			.end = end,
			.guessed = unwinder.walk.sources >> RULE_SOURCE__PROLOGUE,
			.dso = last ? map__dso(last) : NULL,
		};
	}
	err = unwinder.err ?: deliver(&unwinder, thread, cb, arg);
	unwinder__exit(&unwinder);

	/* Any frame at all keeps the next unwinder from running, and only this error is fatal. */
	return err == -ENOMEM ? err : (int)unwinder.nr;
}
