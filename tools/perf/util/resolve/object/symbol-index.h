/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SYMBOL_INDEX_H
#define __PERF_RESOLVE_SYMBOL_INDEX_H

#include <stdbool.h>

#include "resolve/ranges.h"
#include "util/mutex.h"

struct dso;
struct symbol;

/* In a range's value: it wins over its aliases, whatever their names. */
#define SYMBOL_INDEX__PREFERRED (1U << 31)

/**
 * struct symbol_index - A dso's symbols, sorted by address but left where they were read.
 * @make: Make the symbol for one of @ranges. Its value is the source's to choose.
 * @delete: Free the source's own struct, which this one is part of.
 * @ranges: Sorted by the source.
 * @nested: Symbols may lie inside others, which the dso's tree cannot search.
 * @lock: perf top looks symbols up from two threads.
 * @made: For the first range of each start, its symbol once that is made. The
 *        dso's tree owns them.
 *
 * A struct symbol is made, and its name demangled, when an address hits it.
 * dso__symbols() makes all the rest.
 */
struct symbol_index {
	struct symbol *(*make)(struct symbol_index *index, struct dso *dso,
			       const struct range *range);
	void (*delete)(struct symbol_index *index);
	struct ranges ranges;
	bool nested;

	struct mutex lock;
	struct symbol **made;
};

/**
 * dso__set_symbol_index - Give @index to @dso, in place of any that it has.
 *
 * Return: the number of symbols, or a negative errno. Unless it is positive,
 * @index has been deleted.
 */
int dso__set_symbol_index(struct dso *dso, struct symbol_index *index);

/* Whether to search @dso with dso__find_indexed_symbol(), and not in its tree. */
bool dso__uses_symbol_index(struct dso *dso);

/* The innermost symbol that holds @addr, or NULL. */
struct symbol *dso__find_indexed_symbol(struct dso *dso, u64 addr);

/* The same for @make to call, which runs under the lock. */
struct symbol *symbol_index__find(struct symbol_index *index, struct dso *dso, u64 addr);

/* The start of @dso's first symbol and the end of its last. False if it has none. */
bool dso__symbol_span(struct dso *dso, u64 *start, u64 *end);

/* Free the index. The symbols made so far stay in the tree. */
void dso__free_symbol_index(struct dso *dso);

#endif /* __PERF_RESOLVE_SYMBOL_INDEX_H */
