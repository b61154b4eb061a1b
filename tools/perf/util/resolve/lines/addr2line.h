/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ADDR2LINE_H
#define __PERF_RESOLVE_ADDR2LINE_H

#include <linux/compiler.h>
#include <linux/types.h>

struct dso;
struct inline_node;
struct symbol;

#ifdef HAVE_LIBDW_SUPPORT

/**
 * libdw__addr2line - The "libdw" back end of addr2line.style.
 * @addr: From map__rip_2objdump().
 * @file: If not NULL, set to the innermost source file, which the caller frees.
 * @line_nr: If not NULL, set to the line in it.
 * @node: If not NULL, gains the function at @addr and the calls inlined there.
 *        Their symbols belong to @dso.
 * @sym: The symbol that stands for that function.
 *
 * Return: 1, 0 if there is no line here, or a negative value if the DWARF
 * cannot be decoded and the next back end should try.
 */
int libdw__addr2line(u64 addr, char **file, unsigned int *line_nr, struct dso *dso,
		     struct inline_node *node, struct symbol *sym);

void dso__free_libdw(struct dso *dso);

#else

static inline int libdw__addr2line(u64 addr __maybe_unused, char **file __maybe_unused,
				   unsigned int *line_nr __maybe_unused,
				   struct dso *dso __maybe_unused,
				   struct inline_node *node __maybe_unused,
				   struct symbol *sym __maybe_unused)
{
	return -1;
}

static inline void dso__free_libdw(struct dso *dso __maybe_unused)
{
}

#endif /* HAVE_LIBDW_SUPPORT */
#endif /* __PERF_RESOLVE_ADDR2LINE_H */
