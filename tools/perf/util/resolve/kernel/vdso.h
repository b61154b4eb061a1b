/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_VDSO_H
#define __PERF_RESOLVE_VDSO_H

#include "util/dso.h"
#include "util/synthetic-events.h"

struct evlist;
struct machine;

/**
 * perf_event__synthesize_vdso_build_id - Record which vdso the running kernel has.
 * @will_cache: The vdso is going to be in the build-id cache.
 *
 * The kernel's mmap events have no build id for it.
 */
int perf_event__synthesize_vdso_build_id(const struct perf_tool *tool, struct evlist *evlist,
					 perf_event__handler_t process, struct machine *machine,
					 bool will_cache);

/* A dso for a vdso that is not the running kernel's, for a process of kind @type. */
struct dso *machine__new_foreign_vdso(struct machine *machine, enum dso_type type);

#endif /* __PERF_RESOLVE_VDSO_H */
