/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_UNSTRIP_H
#define __PERF_RESOLVE_UNSTRIP_H

#include <linux/compiler.h>
#include <stddef.h>

struct object_file;

#ifdef HAVE_LIBELF_SUPPORT

/**
 * object_file__unstrip - A copy of @debug whose empty sections have the bytes of @image.
 *
 * objdump takes one file, and looks for its other half in few places.
 *
 * Return: a file for object_file__delete(), or NULL if the two do not fit.
 */
struct object_file *object_file__unstrip(const struct object_file *image,
					 const struct object_file *debug);

#else

static inline struct object_file *
object_file__unstrip(const struct object_file *image __maybe_unused,
		     const struct object_file *debug __maybe_unused)
{
	return NULL;
}

#endif /* HAVE_LIBELF_SUPPORT */
#endif /* __PERF_RESOLVE_UNSTRIP_H */
