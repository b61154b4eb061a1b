/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_TABLES_H
#define __PERF_RESOLVE_TABLES_H

#include "abi.h"

struct dso;

/**
 * struct code_range - The function or stub around an address, as its symbol gives it.
 * @size: 0 if there is no symbol.
 * @follows_entry: The code at the file's entry point runs on into it.
 */
struct code_range {
	u64 vaddr;
	u64 size;
	bool is_plt;
	bool follows_entry;
};

/**
 * dso__unwind_rule - Find the best rule for the instruction at @vaddr.
 *
 * In order: a signal trampoline, .eh_frame, .debug_frame, the shape of a PLT
 * stub, .ARM.exidx, and the code of an x86 or Arm function. The caller holds
 * the dso's lock.
 *
 * Return: false if there is none, and only the frame pointer or link register is left.
 */
bool dso__unwind_rule(struct dso *dso, const struct unwind_abi *abi, u64 vaddr,
		      const struct code_range *function, struct unwind_rule *rule);

/* A copy of @rule that lives as long as @dso, or NULL. The caller holds the dso's lock. */
const struct unwind_rule *dso__keep_rule(struct dso *dso, const struct unwind_rule *rule);

/* False only if the code before @vaddr can be read, and is no call. */
bool dso__may_return_to(struct dso *dso, const struct unwind_abi *abi, u64 vaddr);

#endif /* __PERF_RESOLVE_TABLES_H */
