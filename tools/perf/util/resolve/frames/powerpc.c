// SPDX-License-Identifier: GPL-2.0
#include <elf.h>

#include "frame.h"
#include "resolve/unwind/abi.h"
#include "unwinder.h"
#include "util/addr_location.h"
#include "util/dso.h"
#include "util/event.h"
#include "util/map.h"
#include "util/symbol.h"
#include "util/thread.h"

/* After each context marker come the pc, the link register, and then the slot. */
#define LINK_ENTRY 2
#define SLOT_ENTRY 3

static bool is_false_by_rule(const struct unwind_abi *abi, const struct unwind_rule *rule,
			     u64 entry)
{
	const struct reg_rule *pc = unwind_rule__get(rule, UNWIND_REG_PC);
	bool has_frame = rule->cfa.base != abi->sp || rule->cfa.offset;

	/* Once the return address is saved, the link register is a copy or is stale. */
	if (!pc || pc->load)
		return entry == LINK_ENTRY;
	/* With no frame of its own, the slot that the kernel read is the caller's, and is good. */
	return entry == SLOT_ENTRY && has_frame;
}

bool powerpc__is_false_frame(struct thread *thread, const struct ip_callchain *chain, u64 idx)
{
	const struct unwind_rule *rule = NULL;
	const struct unwind_abi *abi = NULL;
	struct addr_location al;
	struct frame *frame;
	u64 entry = 0;
	bool is_user, is_false;

	while (entry < SLOT_ENTRY && entry < idx && chain->ips[idx - entry] < PERF_CONTEXT_MAX)
		entry++;
	if (entry < LINK_ENTRY || chain->ips[idx - entry] < PERF_CONTEXT_MAX)
		return false;
	/* In its own stacks the kernel zeroes those of the two that it knows to be false. */
	if (!chain->ips[idx])
		return true;

	is_user = chain->ips[idx - entry] == PERF_CONTEXT_USER;
	addr_location__init(&al);
	thread__find_symbol(thread, is_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL,
			    chain->ips[idx - entry + 1], &al);
	frame = is_user && al.map ? map__frame(al.map, al.addr) : NULL;
	if (frame)
		abi = thread__unwind_abi(thread, dso__is_64_bit(map__dso(al.map)));
	if (abi)
		rule = frame__rule(frame, al.map, abi);

	if (rule && !rule->signal_frame)
		is_false = is_false_by_rule(abi, rule, entry);
	else
		is_false = entry == LINK_ENTRY && al.map && al.sym &&
			   map__map_ip(al.map, chain->ips[idx]) - al.sym->start <
				   symbol__size(al.sym);
	addr_location__exit(&al);
	return is_false;
}
