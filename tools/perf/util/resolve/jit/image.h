/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_IMAGE_H
#define __PERF_RESOLVE_IMAGE_H

#include "dump.h"
#include "resolve/object/elf-writer.h"

struct build_id;

/* The file offset and virtual address of the code. */
#define JIT_IMAGE__TEXT_OFFSET ELF_WRITER__FIRST_OFFSET

/**
 * jit_image__new - Make the ELF object for one function: code, symbol, lines and CFI.
 * @bid: Set to the object's build id. If NULL, it gets none.
 *
 * Return: *@size bytes for the caller to free, or NULL.
 */
u8 *jit_image__new(const struct jitdump *dump, const struct jit_function *function,
		   const struct elf_format *format, struct build_id *bid, size_t *size);

#endif /* __PERF_RESOLVE_IMAGE_H */
