/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PLT_H
#define __PERF_RESOLVE_PLT_H

#include <linux/types.h>
#include <stdbool.h>

struct object_file;
struct plt;

/**
 * struct plt_stub - A piece of linker-made code, for which no symbol table has a name.
 * @got_slot: The vaddr of the word that it jumps through. 0 for the code that
 *            all stubs share, which calls the dynamic loader.
 */
struct plt_stub {
	u64 vaddr;
	u64 size;
	u64 got_slot;
};

/* Find the stubs in runtime file @image. NULL if memory runs out. */
struct plt *plt__new(struct object_file *image);
void plt__delete(struct plt *plt);

/* Stub number @idx, or NULL past the last. */
const struct plt_stub *plt__stub(const struct plt *plt, u32 idx);

/**
 * plt__target - What @stub calls.
 * @resolver: For a nameless IFUNC, set to the vaddr of its resolver. Otherwise 0.
 *
 * Return: the raw symbol name, or "".
 */
const char *plt__target(struct plt *plt, const struct plt_stub *stub, u64 *resolver);

#endif /* __PERF_RESOLVE_PLT_H */
