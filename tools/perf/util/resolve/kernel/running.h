/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_RUNNING_H
#define __PERF_RESOLVE_RUNNING_H

#include <stdbool.h>

struct dso;
struct machine;
struct map;

/* What the running kernel can lend to a recording: only what is the recorded kernel's too. */

/* By build id if the recording has one, else by architecture and release. */
bool machine__is_running_kernel(struct machine *machine);

/**
 * dso__load_recorded_kallsyms - Load kernel @dso from the best kallsyms that is its own.
 * @with_kcore: A kallsyms with a matching kcore beside it, which is tried first. Or NULL.
 *
 * Next come the copy in the build-id cache, and /proc/kallsyms.
 *
 * Return: the number of symbols, or a negative value.
 */
int dso__load_recorded_kallsyms(struct dso *dso, struct map *map, const char *with_kcore);

/**
 * map__load_module_kallsyms - Leave a module that has no usable file with kallsyms' symbols.
 *
 * Return: 1 if it has some, else -1.
 */
int map__load_module_kallsyms(struct map *map);

/**
 * machine__cache_kallsyms - Copy /proc/kallsyms to the build-id cache, if that serves better.
 *
 * The cache keeps a kernel's first copy for good. That may have hidden its
 * addresses, or predate a module that has samples and no file.
 *
 * Return: 0, or a negative errno.
 */
int machine__cache_kallsyms(struct machine *machine);

#endif /* __PERF_RESOLVE_RUNNING_H */
