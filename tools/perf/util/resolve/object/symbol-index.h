/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SYMBOL_INDEX_H
#define __PERF_RESOLVE_SYMBOL_INDEX_H

#include <linux/compiler.h>
#include <linux/types.h>

struct dso;
struct object_file;
struct symbol;

/*
 * The symbols of a program, library or module, sorted by file offset but left in the
 * file. A struct symbol is made, and its name demangled, when an address hits
 * it. dso__symbols() makes all the rest.
 */

#ifdef HAVE_LIBELF_SUPPORT

/**
 * dso__index_symbols - Build @dso's index.
 * @symbols: The file with the full symbol table, or NULL.
 * @image: The runtime file, for dynamic symbols and PLT stubs, or NULL.
 *
 * Return: the number of symbols, or a negative errno.
 */
int dso__index_symbols(struct dso *dso, struct object_file *symbols, struct object_file *image);

/* The innermost symbol that holds @file_offset, or NULL. @dso must have an index. */
struct symbol *dso__find_indexed_symbol(struct dso *dso, u64 file_offset);

void dso__free_symbol_index(struct dso *dso);

#else

static inline int dso__index_symbols(struct dso *dso __maybe_unused,
				     struct object_file *symbols __maybe_unused,
				     struct object_file *image __maybe_unused)
{
	return 0;
}

static inline struct symbol *dso__find_indexed_symbol(struct dso *dso __maybe_unused,
						      u64 file_offset __maybe_unused)
{
	return NULL;
}

static inline void dso__free_symbol_index(struct dso *dso __maybe_unused)
{
}

#endif /* HAVE_LIBELF_SUPPORT */
#endif /* __PERF_RESOLVE_SYMBOL_INDEX_H */
