/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ELF_INDEX_H
#define __PERF_RESOLVE_ELF_INDEX_H

#include <linux/compiler.h>

struct dso;
struct object_file;

#ifdef HAVE_LIBELF_SUPPORT
/**
 * dso__index_elf_symbols - Index the symbols of a program, library or module by file offset.
 * @symbols: The file with the full symbol table, or NULL.
 * @image: The runtime file, for dynamic symbols and PLT stubs, or NULL.
 *
 * Return: the number of symbols, or a negative errno.
 */
int dso__index_elf_symbols(struct dso *dso, struct object_file *symbols, struct object_file *image);
#else
static inline int dso__index_elf_symbols(struct dso *dso __maybe_unused,
					 struct object_file *symbols __maybe_unused,
					 struct object_file *image __maybe_unused)
{
	return 0;
}
#endif

#endif /* __PERF_RESOLVE_ELF_INDEX_H */
