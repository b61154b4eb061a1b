/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PPC64_H
#define __PERF_RESOLVE_PPC64_H

#include <linux/types.h>
#include <stdbool.h>

struct dso;
struct symbol;

/* What the two ppc64 ELF ABIs do to symbols. For any other dso, these change nothing. */

/* @name without the dot by which ELFv1 tells a function's code from its descriptor. */
const char *dso__plain_symbol_name(struct dso *dso, const char *name);

/* Is @dso of ELFv2, in which a function has two entry points? */
bool dso__has_local_entries(struct dso *dso);

/* From @sym's start to where local calls enter it, past the code that sets up ELFv2's TOC. */
u64 dso__local_entry_offset(struct dso *dso, const struct symbol *sym);

#endif /* __PERF_RESOLVE_PPC64_H */
