/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_EXIDX_H
#define __PERF_RESOLVE_EXIDX_H

#include "abi.h"

struct object_file;

/**
 * exidx__rule - Turn the entry of 32-bit ARM's exception index for @vaddr into a rule.
 * @table: The vaddr of .ARM.exidx in @image.
 * @table_size: Its size in bytes.
 *
 * Return: false if there is no entry, or it says that the code cannot be unwound.
 */
bool exidx__rule(const struct object_file *image, u64 table, u64 table_size,
		 const struct unwind_abi *abi, u64 vaddr, struct unwind_rule *rule);

#endif /* __PERF_RESOLVE_EXIDX_H */
