// SPDX-License-Identifier: GPL-2.0
#include "ranges.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define RADIX_BITS 11
#define RADIX (1U << RADIX_BITS)

/* Below this, clearing the radix sort's counters costs more than it saves. */
#define MIN_RADIX_SORT 96

int ranges__add(struct ranges *ranges, u64 start, u64 end, u32 value)
{
	if (ranges->nr == ranges->allocated) {
		u32 allocated = ranges->allocated ? ranges->allocated * 2 : 4;
		struct range *entries;

		if (!allocated)
			return -E2BIG;
		entries = reallocarray(ranges->entries, allocated, sizeof(*entries));
		if (!entries)
			return -ENOMEM;
		ranges->entries = entries;
		ranges->allocated = allocated;
	}
	ranges->entries[ranges->nr++] =
		(struct range){ .start = start, .end = end, .value = value };
	return 0;
}

void ranges__reverse(struct ranges *ranges)
{
	for (u32 i = 0; i < ranges->nr / 2; i++) {
		struct range range = ranges->entries[i];

		ranges->entries[i] = ranges->entries[ranges->nr - 1 - i];
		ranges->entries[ranges->nr - 1 - i] = range;
	}
}

static void insertion_sort(struct range *entries, u32 nr)
{
	for (u32 i = 1; i < nr; i++) {
		struct range range = entries[i];
		u32 j;

		for (j = i; j > 0 && entries[j - 1].start > range.start; j--)
			entries[j] = entries[j - 1];
		entries[j] = range;
	}
}

static void radix_pass(struct range *to, const struct range *from, u32 nr, unsigned int shift)
{
	u32 next[RADIX] = { 0 };
	u32 sum = 0;

	for (u32 i = 0; i < nr; i++)
		next[(from[i].start >> shift) % RADIX]++;
	for (u32 digit = 0; digit < RADIX; digit++) {
		u32 count = next[digit];

		next[digit] = sum;
		sum += count;
	}
	for (u32 i = 0; i < nr; i++)
		to[next[(from[i].start >> shift) % RADIX]++] = from[i];
}

int ranges__sort(struct ranges *ranges)
{
	struct range *from = ranges->entries, *to;
	u64 differing_bits = 0;
	bool sorted = true;

	for (u32 i = 1; i < ranges->nr; i++) {
		differing_bits |= from[i].start ^ from[0].start;
		sorted &= from[i - 1].start <= from[i].start;
	}
	if (sorted)
		return 0;
	if (ranges->nr < MIN_RADIX_SORT) {
		insertion_sort(from, ranges->nr);
		return 0;
	}

	to = reallocarray(NULL, ranges->nr, sizeof(*to));
	if (!to)
		return -ENOMEM;
	while (differing_bits) {
		unsigned int shift = __builtin_ctzll(differing_bits);
		struct range *done = to;

		radix_pass(to, from, ranges->nr, shift);
		to = from;
		from = done;
		differing_bits &= ~((u64)(RADIX - 1) << shift);
	}
	free(to);
	ranges->entries = from;
	ranges->allocated = ranges->nr;
	return 0;
}

/* Walk outward from the range before index @nr to the first that is open at @addr. */
static u32 first_open(const struct ranges *ranges, u32 nr, u64 addr)
{
	while (nr && ranges->entries[nr - 1].end <= addr)
		nr = ranges->entries[nr - 1].outer;
	return nr;
}

void ranges__index(struct ranges *ranges)
{
	for (u32 i = 0; i < ranges->nr; i++)
		ranges->entries[i].outer = first_open(ranges, i, ranges->entries[i].start);
}

int ranges__finish(struct ranges *ranges)
{
	int err = ranges__sort(ranges);

	if (err)
		ranges__exit(ranges);
	ranges__index(ranges);
	return err;
}

u32 ranges__count_up_to(const struct ranges *ranges, u64 addr)
{
	u32 low = 0, high = ranges->nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (ranges->entries[middle].start <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct range *ranges__find(const struct ranges *ranges, u64 addr)
{
	u32 nr = first_open(ranges, ranges__count_up_to(ranges, addr), addr);

	return nr ? &ranges->entries[nr - 1] : NULL;
}

void ranges__exit(struct ranges *ranges)
{
	free(ranges->entries);
	memset(ranges, 0, sizeof(*ranges));
}
