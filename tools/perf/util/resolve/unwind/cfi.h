/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_CFI_H
#define __PERF_RESOLVE_CFI_H

#include "abi.h"

/**
 * cfi__rule - Turn the row of call frame information for @vaddr into a rule.
 * @cfi: An .eh_frame or .debug_frame section, or NULL.
 *
 * The result holds for this one address: after DW_CFA_restore_state, libdw
 * misreports where a row starts.
 *
 * Return: 0, -ENOENT if no entry covers @vaddr, -EINVAL if the table is damaged,
 * or -E2BIG if the row has an expression that does not end.
 */
int cfi__rule(Dwarf_CFI *cfi, const struct unwind_abi *abi, u64 vaddr, struct unwind_rule *rule);

#endif /* __PERF_RESOLVE_CFI_H */
