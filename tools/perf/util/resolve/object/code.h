/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_CODE_H
#define __PERF_RESOLVE_CODE_H

#include <linux/types.h>
#include <stdbool.h>

struct dso;
struct symbol;

/* What disassemblers get from a dso's files. */

/* A copy of @sym's code, to be freed. NULL with errno set if no file has it. */
u8 *dso__copy_code(struct dso *dso, const struct symbol *sym);

/* The name under which objdump can open @dso's code, or NULL. Pair with dso__put_code_name(). */
const char *dso__code_name(struct dso *dso);
void dso__put_code_name(struct dso *dso);

/**
 * dso__module_section - The section of a kernel module that holds objdump address @vaddr.
 * @section_vaddr: Set to the section's own address. In the file they all start at 0.
 *
 * Return: its name, or NULL if @dso is no module or has no code there.
 */
const char *dso__module_section(struct dso *dso, u64 vaddr, u64 *section_vaddr);

#endif /* __PERF_RESOLVE_CODE_H */
