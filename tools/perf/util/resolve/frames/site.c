// SPDX-License-Identifier: GPL-2.0
#include "site.h"

#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "frame.h"
#include "util/addr_location.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/thread.h"

#define MIN_BITS 10
#define MAX_BITS 16

/* One slot for each hash: a site that is pushed out is simply looked up again. */
struct sites {
	unsigned int bits;
	size_t nr_misses;
	struct site slots[];
};

/* Start afresh with a larger table once the misses would have filled this one. */
static struct sites *machine__sites(struct machine *machine)
{
	struct sites *sites = machine->sites;
	unsigned int bits;

	if (sites && (sites->bits == MAX_BITS || !(sites->nr_misses >> sites->bits)))
		return sites;
	bits = sites ? sites->bits + 2 : MIN_BITS;
	machine__free_sites(machine);
	sites = zalloc(sizeof(*sites) + (sizeof(struct site) << bits));
	if (sites)
		sites->bits = bits;
	machine->sites = sites;
	return sites;
}

/* The maps whose changes outdate a site. thread__find_map() decides what is searched. */
static struct maps *watched_maps(struct thread *thread, struct machine *machine, u8 cpumode)
{
	if (cpumode == PERF_RECORD_MISC_USER || cpumode == PERF_RECORD_MISC_GUEST_USER)
		return thread__maps(thread);
	if (cpumode == PERF_RECORD_MISC_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_KERNEL)
		return machine__kernel_maps(machine);
	return NULL;
}

static noinline void site__fill(struct site *site, struct thread *thread, u8 cpumode, u64 ip,
				u64 generation)
{
	struct addr_location al;
	struct map *map;

	addr_location__init(&al);
	map = map__get(thread__find_map(thread, cpumode, ip, &al));
	addr_location__exit(&al);

	/* JIT code comes and goes with no change to the maps. */
	if (!map || RC_CHK_ACCESS(map)->shadowed)
		generation = 0;
	map__put(site->map);
	*site = (struct site){ .map = map, .ip = ip, .generation = generation };
}

struct site *thread__site(struct thread *thread, u8 cpumode, u64 ip)
{
	struct machine *machine = maps__machine(thread__maps(thread));
	struct maps *maps = machine ? watched_maps(thread, machine, cpumode) : NULL;
	struct sites *sites = maps ? machine__sites(machine) : NULL;
	static struct site nowhere;
	struct site *site;
	u64 generation;

	if (!sites)
		return &nowhere;

	/* Read first: a search that changes the maps must not be remembered. */
	generation = maps__generation(maps);
	site = &sites->slots[hash_64(ip ^ generation << 32, sites->bits)];
	if (site->ip != ip || site->generation != generation) {
		sites->nr_misses++;
		site__fill(site, thread, cpumode, ip, generation);
	}
	return site;
}

struct frame *site__frame(struct site *site)
{
	struct map *map = site->map;

	if (map && !frame__is_current(site->frame, map__dso(map)))
		site->frame = map__frame(map, map__map_ip(map, site->ip));
	return site->frame;
}

void machine__free_sites(struct machine *machine)
{
	struct sites *sites = machine->sites;

	for (size_t i = 0; sites && i < 1UL << sites->bits; i++)
		map__put(sites->slots[i].map);
	zfree(&machine->sites);
}
