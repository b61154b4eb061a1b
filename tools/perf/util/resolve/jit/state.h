/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_JIT_STATE_H
#define __PERF_RESOLVE_JIT_STATE_H

#include <linux/types.h>
#include <stdbool.h>

/**
 * struct machine_jit - What a machine knows of JIT code.
 * @now: The time of the event that is being processed, or 0.
 * @ignore_dumps: The tool wants only the mappings that the recording has.
 */
struct machine_jit {
	struct jit_file *files;
	u64 now;
	bool ignore_dumps;
	bool warned_of_clock;
};

#endif /* __PERF_RESOLVE_JIT_STATE_H */
