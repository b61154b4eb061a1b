/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ARM_H
#define __PERF_RESOLVE_ARM_H

#include "abi.h"

struct object_file;

/**
 * arm__epilogue_rule - Follow 32-bit Arm or Thumb code from @vaddr to its return.
 * @vaddr: An instruction that has not run yet or, if odd, the last byte of a call.
 *
 * Most C code on this architecture has no unwind table, and stripped code no
 * symbol to say where its prologue is. The way out can be found without either.
 *
 * Return: false if no return is in reach.
 */
bool arm__epilogue_rule(const struct object_file *image, const struct unwind_abi *abi, u64 vaddr,
			struct unwind_rule *rule);

#endif /* __PERF_RESOLVE_ARM_H */
