/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_BACKING_H
#define __PERF_RESOLVE_BACKING_H

#include <linux/types.h>
#include <stdbool.h>

struct map;
struct maps;

/**
 * maps__find_backed - maps__find() for user space, seeing through what hides a file.
 *
 * The kernel reports some parts of an ELF file under another name: the tail of
 * .bss and text moved to huge pages as anonymous memory, and a library in a zip
 * as the archive. When an address first falls in one, a mapping of the true
 * file takes its place in @maps.
 */
struct map *maps__find_backed(struct maps *maps, u64 ip);

/* What is added to a vaddr to give an ip, in the loaded copy of a file that @map is part of. */
bool map__load_bias(const struct map *map, u64 *bias);

#endif /* __PERF_RESOLVE_BACKING_H */
