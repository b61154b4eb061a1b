// SPDX-License-Identifier: GPL-2.0
#include "symbol-index.h"

#include <errno.h>
#include <stdlib.h>

#include "util/dso.h"
#include "util/symbol.h"

static void symbol_index__delete(struct symbol_index *index)
{
	ranges__exit(&index->ranges);
	free(index->made);
	index->delete(index);
}

void dso__free_symbol_index(struct dso *dso)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;

	if (!index)
		return;
	dso__resolved(dso)->symbols_pending = false;
	dso__resolved(dso)->symbol_index = NULL;
	mutex_destroy(&index->lock);
	symbol_index__delete(index);
}

int dso__set_symbol_index(struct dso *dso, struct symbol_index *index)
{
	int nr = index->ranges.nr;

	index->made = nr ? calloc(nr, sizeof(*index->made)) : NULL;
	if (!index->made) {
		symbol_index__delete(index);
		return nr ? -ENOMEM : 0;
	}
	ranges__index(&index->ranges);
	mutex_init(&index->lock);

	dso__free_symbol_index(dso);
	dso__resolved(dso)->symbol_index = index;
	dso__resolved(dso)->symbols_pending = true;
	dso__reset_find_symbol_cache(dso);
	return nr;
}

/* Make the symbol for all the ranges that share the start of range @first. */
static void make_symbol(struct symbol_index *index, struct dso *dso, u32 first)
{
	const struct range *range = &index->ranges.entries[first];
	const struct range *end = index->ranges.entries + index->ranges.nr;
	struct rb_root_cached *tree = __dso__symbols(dso);
	struct symbol *best = NULL;

	for (u64 start = range->start; range < end && range->start == start; range++) {
		struct symbol *next = index->make(index, dso, range), *loser = next;

		if (!next)
			continue;
		if (!best || (range->value & SYMBOL_INDEX__PREFERRED) ||
		    symbol__choose_best(best, next) == SYMBOL_B) {
			loser = best;
			best = next;
		}
		if (!loser)
			continue;

		if (symbol__type(loser) == STT_GNU_IFUNC || symbol__ifunc_alias(loser))
			symbol__set_ifunc_alias(best, true);
		if (symbol_conf.allow_aliases)
			symbols__insert(tree, loser);
		else
			symbol__delete(loser);
	}
	if (best)
		symbols__insert(tree, best);
	index->made[first] = best;
}

struct symbol *symbol_index__find(struct symbol_index *index, struct dso *dso, u64 addr)
{
	const struct range *range = ranges__find(&index->ranges, addr);
	struct symbol *symbol;
	u32 first;

	if (!range)
		return NULL;
	first = range - index->ranges.entries;
	while (first && index->ranges.entries[first - 1].start == range->start)
		first--;

	if (!index->made[first])
		make_symbol(index, dso, first);
	symbol = index->made[first];
	/* The alias that won may be shorter than the one that was hit. */
	return symbol && addr < symbol->end ? symbol : NULL;
}

bool dso__uses_symbol_index(struct dso *dso)
{
	const struct dso_resolved *resolved = dso__resolved(dso);

	return resolved->symbols_pending ||
	       (resolved->symbol_index && resolved->symbol_index->nested);
}

struct symbol *dso__find_indexed_symbol(struct dso *dso, u64 addr)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;
	struct symbol *symbol;

	mutex_lock(&index->lock);
	symbol = symbol_index__find(index, dso, addr);
	mutex_unlock(&index->lock);
	return symbol;
}

void dso__make_pending_symbols(struct dso *dso)
{
	struct symbol_index *index = dso__resolved(dso)->symbol_index;
	const struct range *entries = index->ranges.entries;

	mutex_lock(&index->lock);
	for (u32 i = 0; i < index->ranges.nr; i++) {
		if (!index->made[i] && (!i || entries[i - 1].start != entries[i].start))
			make_symbol(index, dso, i);
	}
	dso__resolved(dso)->symbols_pending = false;
	mutex_unlock(&index->lock);
}

bool dso__symbol_span(struct dso *dso, u64 *start, u64 *end)
{
	if (dso__resolved(dso)->symbols_pending) {
		const struct ranges *ranges = &dso__resolved(dso)->symbol_index->ranges;

		*start = ranges->entries[0].start;
		*end = ranges->entries[ranges->nr - 1].end;
	} else if (dso__has_symbols(dso)) {
		*start = dso__first_symbol(dso)->start;
		*end = dso__last_symbol(dso)->end;
	}
	return dso__has_symbols(dso);
}
