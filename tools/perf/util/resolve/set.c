// SPDX-License-Identifier: GPL-2.0
#include "set.h"

#include <linux/string.h>
#include <stdlib.h>

#define FIRST_BITS 2
#define MAX_BITS 31

static size_t set__capacity(const struct set *set)
{
	return set->slots ? 1UL << set->bits : 0;
}

static void set__place(struct set *set, struct set_slot slot)
{
	size_t i = hash_64(slot.hash, set->bits);

	while (set->slots[i].item)
		i = (i + 1) & (set__capacity(set) - 1);
	set->slots[i] = slot;
	set->nr++;
}

static bool set__grow(struct set *set)
{
	struct set grown = { .bits = set->slots ? set->bits + 1 : FIRST_BITS };

	if (grown.bits <= MAX_BITS)
		grown.slots = calloc(1UL << grown.bits, sizeof(*grown.slots));
	if (!grown.slots)
		return false;
	for (size_t i = 0; i < set__capacity(set); i++) {
		if (set->slots[i].item)
			set__place(&grown, set->slots[i]);
	}
	free(set->slots);
	*set = grown;
	return true;
}

void *set__add_copy(struct set *set, u64 hash, const void *item, size_t size)
{
	void *copy = set->nr < set__capacity(set) / 2 || set__grow(set) ? memdup(item, size) : NULL;

	if (copy)
		set__place(set, (struct set_slot){ hash, copy });
	return copy;
}

void set__exit(struct set *set, void (*exit_item)(void *item))
{
	for (size_t i = 0; i < set__capacity(set); i++) {
		if (set->slots[i].item && exit_item)
			exit_item(set->slots[i].item);
		free(set->slots[i].item);
	}
	free(set->slots);
	*set = (struct set){};
}
