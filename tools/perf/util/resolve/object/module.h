/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_MODULE_H
#define __PERF_RESOLVE_MODULE_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <stdbool.h>

struct elf_layout;
struct object_file;

/*
 * A kernel module has sections but no addresses. Its layout repeats what the
 * kernel does on loading: the vaddr is the distance from the start of its
 * mapping. A last, zero-filled segment stands for the stubs that the kernel adds.
 */

/* What follows a module's name in the symbol for its stubs. */
#define MODULE_STUBS_SUFFIX ".stubs"

#ifdef HAVE_LIBELF_SUPPORT
#include <libelf.h>

/**
 * module__layout - Fill empty @layout for module @file, which may be a debug file.
 *
 * Return: false if the file does not show where all its code goes.
 */
bool module__layout(struct object_file *file, struct elf_layout *layout);

/**
 * module__section_offset - The file offset of a section of a module that is not loaded.
 * @image: The module, or NULL.
 * @scn: A section of @elf, which is the module or its debug file.
 *
 * A debug file gives all its sections of code one offset. Without @image, they are made up.
 */
u64 module__section_offset(const struct object_file *image, Elf *elf, Elf_Scn *scn);
#else
static inline bool module__layout(struct object_file *file __maybe_unused,
				  struct elf_layout *layout __maybe_unused)
{
	return false;
}
#endif

#endif /* __PERF_RESOLVE_MODULE_H */
