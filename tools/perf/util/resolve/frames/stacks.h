/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_STACKS_H
#define __PERF_RESOLVE_STACKS_H

struct addr_location;
struct hist_entry_iter;

/*
 * The distinct stacks of perf report's samples. A sample adds to its own entry
 * and to its stack. The callers' entries and the call graphs get each stack
 * once, at the end. So no entry may be shown or deleted before then, which
 * rules out perf top.
 */
struct stacks;

/* Call this once the sort keys and callchain_param are settled. NULL if memory runs out. */
struct stacks *stacks__new(void);

/* As hist_entry_iter__add() with hist_iter_cumulative or, without children, hist_iter_normal. */
int stacks__add_sample(struct stacks *stacks, struct hist_entry_iter *iter,
		       struct addr_location *al, int max_stack, void *arg);

/* Call this once, after the last sample and before the entries are collapsed. */
int stacks__flush(struct stacks *stacks);

/* No call graph may be sorted after this. */
void stacks__delete(struct stacks *stacks);

#endif /* __PERF_RESOLVE_STACKS_H */
