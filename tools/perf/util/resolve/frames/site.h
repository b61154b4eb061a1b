/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SITE_H
#define __PERF_RESOLVE_SITE_H

#include <linux/types.h>

struct machine;
struct thread;

/**
 * struct site - What lies at one ip of one address space.
 * @map: NULL if nothing does.
 *
 * The rest is private.
 */
struct site {
	struct map *map;
	struct frame *frame;
	u64 ip;
	u64 generation;
};

/**
 * thread__site - As thread__find_map(), through a cache that the machine keeps.
 *
 * Return: Never NULL. The site and its reference to the map last until the next call.
 */
struct site *thread__site(struct thread *thread, u8 cpumode, u64 ip);

/* The frame of @site, or NULL if it has no map. This loads the dso's symbols. */
struct frame *site__frame(struct site *site);

void machine__free_sites(struct machine *machine);

#endif /* __PERF_RESOLVE_SITE_H */
