/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_RANGES_H
#define __PERF_RESOLVE_RANGES_H

#include <linux/types.h>
#include <stddef.h>

/**
 * struct range - Addresses [@start, @end), and what they stand for.
 * @value: The owner's, usually an index into an array of its own.
 * @outer: One more than the index of the nearest earlier range that is still
 *         open at @start, or 0. Set by ranges__index().
 */
struct range {
	u64 start;
	u64 end;
	u32 value;
	u32 outer;
};

/**
 * struct ranges - Ranges that may nest, searchable by address.
 *
 * A zeroed struct is empty. Fill it with ranges__add(), call ranges__sort() and
 * ranges__index(), and search it with ranges__find(). Ends may change between
 * sorting and indexing.
 */
struct ranges {
	struct range *entries;
	u32 nr;
	u32 allocated;
};

int ranges__add(struct ranges *ranges, u64 start, u64 end, u32 value);

/* Turn the order of adding round, so that of ranges with one start the first is found. */
void ranges__reverse(struct ranges *ranges);

/* Sort by start. Ranges with one start keep the order in which they were added. */
int ranges__sort(struct ranges *ranges);

void ranges__index(struct ranges *ranges);

/* Sort and index. On failure @ranges is left empty. */
int ranges__finish(struct ranges *ranges);

/* The number of ranges that start at or before @addr. */
u32 ranges__count_up_to(const struct ranges *ranges, u64 addr);

/**
 * ranges__find - The range that holds @addr, or NULL.
 *
 * Of several, the one that starts last; of those, the one added last.
 */
struct range *ranges__find(const struct ranges *ranges, u64 addr);

void ranges__exit(struct ranges *ranges);

#endif /* __PERF_RESOLVE_RANGES_H */
