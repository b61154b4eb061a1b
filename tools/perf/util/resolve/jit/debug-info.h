/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DEBUG_INFO_H
#define __PERF_RESOLVE_DEBUG_INFO_H

#include <linux/compiler.h>

#include "dump.h"
#include "resolve/object/elf-writer.h"

#ifdef HAVE_LIBDW_SUPPORT
/* Add the DWARF of one unit, which is the @size bytes of code at @vaddr. @nr is not 0. */
void elf_writer__debug_info(struct elf_writer *out, u64 vaddr, u32 size,
			    const struct jit_line *lines, size_t nr);
#else
static inline void elf_writer__debug_info(struct elf_writer *out __maybe_unused,
					  u64 vaddr __maybe_unused, u32 size __maybe_unused,
					  const struct jit_line *lines __maybe_unused,
					  size_t nr __maybe_unused)
{
}
#endif

#endif /* __PERF_RESOLVE_DEBUG_INFO_H */
