/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SET_H
#define __PERF_RESOLVE_SET_H

#include <linux/hash.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

struct set_slot {
	u64 hash;
	void *item;
};

/**
 * struct set - Items that it owns, and that stay until the end. Zeroed, it is empty.
 *
 * Unlike a hashmap it allocates nothing for an item, and a search touches only
 * the item that it finds. It probes linearly, and is at most half full.
 */
struct set {
	struct set_slot *slots;
	u32 nr;
	u32 bits;
};

/* The item with @hash that is @equal to @key, or NULL. With no @equal, @hash is the key. */
static inline void *set__find(const struct set *set, u64 hash,
			      bool (*equal)(const void *item, const void *key), const void *key)
{
	size_t mask = (1UL << set->bits) - 1;

	if (!set->nr)
		return NULL;
	for (size_t i = hash_64(hash, set->bits); set->slots[i].item; i = (i + 1) & mask) {
		if (set->slots[i].hash == hash && (!equal || equal(set->slots[i].item, key)))
			return set->slots[i].item;
	}
	return NULL;
}

/* Add a copy of the @size bytes at @item. Return: the copy, or NULL. */
void *set__add_copy(struct set *set, u64 hash, const void *item, size_t size);

/* Free each item, after calling @exit_item on it if there is one. */
void set__exit(struct set *set, void (*exit_item)(void *item));

/* Fold @value into @hash. */
static inline u64 set__mix(u64 hash, u64 value)
{
	return (hash + (hash >> 29) + value) * GOLDEN_RATIO_64;
}

#endif /* __PERF_RESOLVE_SET_H */
