/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_EXPR_H
#define __PERF_RESOLVE_EXPR_H

#include "state.h"

/* The longest in real CFI, for a PLT or a signal frame, take about 15 steps and 3 slots. */
#define UNWIND_EXPR__MAX_STEPS 1000
#define UNWIND_EXPR__MAX_DEPTH 64

/**
 * unwind_expr__eval - Evaluate a DWARF expression from CFI (DWARF 5, section 2.5.1).
 * @state: Gives registers and memory. DW_OP_call_frame_cfa reads UNWIND_REG_CFA.
 * @value: Set to the top of the stack, cut to the target's word size.
 */
enum unwind_end unwind_expr__eval(const Dwarf_Op *ops, size_t nr_ops,
				  const struct unwind_state *state, u64 *value);

/* Does it run into one of the limits above, before it reads any memory? */
bool unwind_expr__is_endless(const Dwarf_Op *ops, size_t nr_ops, const struct unwind_abi *abi);

#endif /* __PERF_RESOLVE_EXPR_H */
