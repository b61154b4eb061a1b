/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_GRAPH_H
#define __PERF_RESOLVE_GRAPH_H

#include "util/callchain.h"

/*
 * With --children, each function on a stack has a call graph of its own, which
 * gets the rest of that stack. Built sample by sample, the graphs take time and
 * memory that grow with the square of the depth, and nearly all of them lies
 * below the threshold. So a root only notes which chains it has, and the part
 * that will be shown is built when it is sorted.
 */

/**
 * struct graph_call - One entry of many chains. It must outlive the roots that have them.
 * @list: What goes into a graph. Only its ip, ms and srcline are set.
 *
 * The rest is private, and starts as zeros.
 */
struct graph_call {
	struct callchain_list list;
	u64 visit;
	struct fork *fork;
};

/**
 * struct graph_chain - All the samples that have one chain.
 * @calls: At least one, and then NULL.
 */
struct graph_chain {
	struct graph_call **calls;
	u64 period;
	u64 count;
};

/* As callchain_append(), for each sample of @chain. A root takes one or the other. */
int callchain_root__defer(struct callchain_root *root, const struct graph_chain *chain);

/* Move the deferred chains of @src to @dst. */
int callchain_root__merge_deferred(struct callchain_root *dst, struct callchain_root *src);

/* Build each node of @root that has @min_hit, and also @min_percent of its parent's children. */
void callchain_root__build(struct callchain_root *root, u64 min_hit, double min_percent);

#endif /* __PERF_RESOLVE_GRAPH_H */
