/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DSO_STATE_H
#define __PERF_RESOLVE_DSO_STATE_H

#include <linux/types.h>
#include <stdbool.h>

#include "set.h"

/**
 * struct dso_resolved - What the resolver keeps for one dso.
 * @perf_map: Where the symbols of anonymous code are. It belongs to the machine.
 * @jitdump: The dump of which this dso is one function. It belongs to the machine too.
 * @symbols_pending: @symbol_index has symbols that the dso's tree lacks.
 * @symbols_generation: Counts changes to the tree, which outdate @frames.
 *
 * Each part is private to the file that makes it, and empty until it is needed.
 * None belongs to a process, so fork, exec and dlclose flush nothing.
 */
struct dso_resolved {
	struct object *object;
	struct symbol_index *symbol_index;
	struct lines *lines;
	struct lines *whole_lines;
	struct set inlined_symbols;
	struct unwind_tables *unwind_tables;
	struct set frames;
	struct jit_file *perf_map;
	struct jit_source *jitdump;
	u32 symbols_generation;
	bool symbols_pending;
};

#endif /* __PERF_RESOLVE_DSO_STATE_H */
