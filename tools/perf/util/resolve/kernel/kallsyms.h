/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_KALLSYMS_H
#define __PERF_RESOLVE_KALLSYMS_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

struct dso;
struct kallsyms;
struct map;
struct maps;

/**
 * kallsyms__read - Read a file in the form of /proc/kallsyms.
 *
 * CRLF, tabs, 0x prefixes and blank lines are allowed.
 *
 * Return: NULL if it cannot be used. If the user named it, a message says why.
 */
struct kallsyms *kallsyms__read(const char *path);
void kallsyms__put(struct kallsyms *kallsyms);

/* The address of the core kernel's symbol @name. */
bool kallsyms__address(const struct kallsyms *kallsyms, const char *name, u64 *addr);

/* @module is in brackets. */
bool kallsyms__has_module(const struct kallsyms *kallsyms, const char *module);

/**
 * kallsyms__load - Give the core kernel's symbols to @map's dso, and the modules theirs.
 * @delta: How far above its recorded address the kernel lies in @kallsyms.
 *
 * Return: how many, or a negative errno.
 */
int kallsyms__load(struct kallsyms *kallsyms, struct map *map, u64 delta);

/**
 * kallsyms__load_modules - Give each module of @kmaps its symbols, unless it has a file's.
 * @is_wanted: If not NULL, picks the modules.
 *
 * Return: how many.
 */
int kallsyms__load_modules(struct kallsyms *kallsyms, struct maps *kmaps,
			   bool (*is_wanted)(struct dso *module));

/* Give all the symbols to @dso, at the file offsets that its kcore maps in @kmaps have. */
int kallsyms__load_for_kcore(struct kallsyms *kallsyms, struct maps *kmaps, struct dso *dso);

/* Find a global symbol with one of @names among those that kallsyms gave @dso. Makes none. */
bool dso__find_kallsyms_address(struct dso *dso, const char *const *names, size_t nr, u64 *addr);

#endif /* __PERF_RESOLVE_KALLSYMS_H */
