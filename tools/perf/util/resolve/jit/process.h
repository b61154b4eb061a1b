/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PROCESS_H
#define __PERF_RESOLVE_PROCESS_H

#include <linux/types.h>
#include <stdbool.h>
#include <sys/types.h>

struct jit_source;
struct map;
struct maps;
struct span;
struct thread;

/*
 * Which JIT code lay at an address of a process at the time of the event being
 * processed. It is kept beside the process's maps, and not among them, so that
 * a function costs nothing until an address falls in it.
 */

/* Called for each mapping that @thread makes, before it is inserted. */
void thread__note_jit_mapping(struct thread *thread, struct map *map);

/* Give @thread's process the jitdump that it announced by mapping @name at @addr, if it is one. */
struct jit_source *thread__add_jitdump(struct thread *thread, const char *name, u64 addr);

/* maps__find_backed(), but JIT code comes first unless a file has been mapped over it. */
struct map *maps__find_code(struct maps *maps, u64 ip);

/* The lowest stretch of JIT code with an address in [@start, @end), or NULL. */
const struct span *maps__first_jit_code(struct maps *maps, u64 start, u64 end);

/* Whether a function has been placed since the last call, for a cache that goes by address. */
bool maps__jit_code_changed(struct maps *maps);

/* The @nth jitdump of the process, newest first, or NULL. */
struct jit_source *maps__jitdump(struct maps *maps, unsigned int nth);

/* @child, of process @pid, has just been forked from @parent. */
void maps__inherit_jit_code(struct maps *child, struct maps *parent, pid_t pid);

void maps__forget_jit_code(struct maps *maps);

/* Whether a mapping of this name may be memory in which a runtime puts its code. */
bool is_jit_memory(const char *name);
bool map__is_jit_memory(const struct map *map);

#endif /* __PERF_RESOLVE_PROCESS_H */
