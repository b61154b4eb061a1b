/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_MODULE_MAP_H
#define __PERF_RESOLVE_MODULE_MAP_H

#include <linux/types.h>
#include <stdbool.h>

struct dso;
struct map;
struct maps;
struct symbol;

/* map__module_map_ip() and its inverse, which util/map.h declares, are here too. */

/* The symbol for module @dso's stubs. */
struct symbol *dso__new_module_stubs(const struct dso *dso, u64 start, u64 size);

/* Does the kernel of module @map put stubs after a module's code? */
bool map__has_stubs_after_text(struct map *map);

/**
 * maps__find_module_stubs - Give a mapping to stubs at @ip, which @kmaps has none for.
 *
 * On s390 a module's stubs lie before its .text, where its mapping starts.
 *
 * Return: a reference to the new mapping, or NULL if @ip is in no such stubs.
 */
struct map *maps__find_module_stubs(struct maps *kmaps, u64 ip);

#endif /* __PERF_RESOLVE_MODULE_MAP_H */
