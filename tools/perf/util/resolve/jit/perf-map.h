/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PERF_MAP_H
#define __PERF_RESOLVE_PERF_MAP_H

#include <stddef.h>

struct dso;
struct map;
struct thread;

/* /tmp/perf-PID.map: lines of "START SIZE NAME" for code that has no file. */

/* Tie @map, which @thread has just made, to a perf map if that describes it. */
void thread__attach_perf_map(struct thread *thread, struct map *map);

/* Return: the number of symbols, or a negative number if there is no file to read. */
int dso__load_perf_map(struct dso *dso);

/**
 * dso__parse_perf_map - Give @dso the symbols in @text. Of those that overlap, the later wins.
 * @text: From malloc(), with a terminator after its @size bytes. It now belongs to @dso.
 */
int dso__parse_perf_map(struct dso *dso, char *text, size_t size);

#endif /* __PERF_RESOLVE_PERF_MAP_H */
