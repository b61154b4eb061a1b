/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_INJECT_H
#define __PERF_RESOLVE_INJECT_H

#include <linux/types.h>

#include "util/synthetic-events.h"

/* A mapping in the input of perf inject, and what writes an event to the output. */
struct jit_injection {
	const struct perf_tool *tool;
	perf_event__handler_t write;
	struct machine *machine;
	const struct perf_sample *sample;
	pid_t pid, tid;
	u64 start, len, pgoff;
	u32 prot, flags;
	const char *name;
	/* The output gets a new table of build ids. */
	bool lists_build_ids;
};

/**
 * jit__inject - If the mapping announces a jitdump, write an object and an event for each function.
 *
 * Return: 1 if the mapping's own event must be left out, 0 if it stays, or a negative errno.
 */
int jit__inject(const struct jit_injection *mapping);

#endif /* __PERF_RESOLVE_INJECT_H */
