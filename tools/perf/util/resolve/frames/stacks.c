// SPDX-License-Identifier: GPL-2.0
#include "stacks.h"

#include <errno.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>

#include "graph.h"
#include "resolve/set.h"
#include "util/comm.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "util/thread.h"

/**
 * struct step_key - All that decides a frame's entry, and its place in a graph.
 * @owner: The histogram or, if the other fields do not decide it, the entry.
 *
 * What no sort key looks at is left zero.
 */
struct step_key {
	const void *owner;
	const void *comm;
	pid_t tid;
	int filtered;
	const struct symbol *sym;
	const struct dso *dso;
	const char *srcline;
	u64 ip;
};

/* A frame of any number of stacks. @he is NULL without children. */
struct step {
	struct step_key key;
	struct hist_entry *he;
	struct graph_call call;
};

/* @calls are those of steps, and end with NULL. */
struct stack {
	struct stack *next;
	u64 period;
	u64 latency;
	u64 count;
	size_t nr;
	struct hist_entry *self;
	struct graph_call *calls[];
};

/**
 * struct stacks - See stacks.h.
 * @first: A list in the order of their first samples.
 * @recent: The last sample's stack, with room for @room calls.
 * @by_address: Two addresses in one function may differ.
 * @by_sample: Some sort key looks at more than a step_key has.
 */
struct stacks {
	struct set steps;
	struct set stacks;
	struct stack *first, **last;
	struct stack *recent;
	size_t room;
	bool by_address;
	bool by_comm;
	bool by_thread;
	bool by_sample;
};

static u64 step_key__hash(const struct step_key *key)
{
	u64 hash = (uintptr_t)key->owner + (uintptr_t)key->comm + key->tid;

	return set__mix(set__mix(hash, (uintptr_t)key->sym), key->ip + (uintptr_t)key->srcline);
}

static bool step__has_key(const void *step, const void *key)
{
	return !memcmp(&((const struct step *)step)->key, key, sizeof(struct step_key));
}

static void step__exit(void *step)
{
	map_symbol__exit(&((struct step *)step)->call.list.ms);
}

static u64 stack__hash(const struct stack *stack)
{
	u64 hash = (uintptr_t)stack->self;

	for (size_t i = 0; i < stack->nr; i++)
		hash = set__mix(hash, (uintptr_t)stack->calls[i]);
	return hash;
}

static bool stack__equal(const void *item, const void *key)
{
	const struct stack *a = item, *b = key;

	return a->self == b->self && a->nr == b->nr &&
	       !memcmp(a->calls, b->calls, a->nr * sizeof(a->calls[0]));
}

static size_t stack__size(size_t nr)
{
	return sizeof(struct stack) + (nr + 1) * sizeof(struct graph_call *);
}

static struct step *stack__step(const struct stack *stack, size_t idx)
{
	return container_of(stack->calls[idx], struct step, call);
}

struct stacks *stacks__new(void)
{
	struct stacks *stacks = zalloc(sizeof(*stacks));
	struct perf_hpp_fmt *fmt;

	if (!stacks)
		return NULL;
	stacks->last = &stacks->first;
	stacks->by_address = callchain_param.key != CCKEY_FUNCTION;

	perf_hpp_list__for_each_sort_list(&perf_hpp_list, fmt) {
		if (perf_hpp__is_comm_entry(fmt))
			stacks->by_comm = true;
		else if (perf_hpp__is_thread_entry(fmt))
			stacks->by_thread = true;
		else if (perf_hpp__is_srcline_entry(fmt) || perf_hpp__is_srcfile_entry(fmt))
			stacks->by_address = true;
		else if (perf_hpp__is_dynamic_entry(fmt) ||
			 (perf_hpp__is_sort_entry(fmt) && !perf_hpp__is_dso_entry(fmt) &&
			  !perf_hpp__is_sym_entry(fmt)))
			stacks->by_sample = true;
	}
	symbol_conf.callchain_without_lines = !stacks->by_address;
	return stacks;
}

/* The entry of the caller at @node, which is made if need be but gains nothing yet. */
static struct hist_entry *findnew_entry(struct hist_entry_iter *iter, struct addr_location *al,
					struct callchain_cursor_node *node)
{
	struct perf_sample sample = *iter->sample;
	struct hist_entry *he;

	sample.period = 0;
	al->latency = 0;
	fill_callchain_info(al, node, /*hide_unresolved=*/false);
	he = hists__add_entry(evsel__hists(sample.evsel), al, iter->parent, NULL, NULL, NULL,
			      &sample, /*sample_self=*/false);
	if (he)
		he->stat_acc->nr_events--;
	return he;
}

static struct step *add_step(struct stacks *stacks, const struct step_key *key,
			     struct callchain_cursor_node *node, struct hist_entry *he)
{
	const struct step model = {
		.key = *key,
		.he = he,
		.call.list = { .ip = node->ip, .srcline = node->srcline },
	};
	struct step *step =
		set__add_copy(&stacks->steps, step_key__hash(key), &model, sizeof(model));

	if (step)
		map_symbol__copy(&step->call.list.ms, &node->ms);
	return step;
}

/* Set call @idx of @stacks->recent. @key comes with the sample's part filled in. */
static int set_step(struct stacks *stacks, size_t idx, struct step_key *key,
		    struct callchain_cursor_node *node, struct hist_entry_iter *iter,
		    struct addr_location *al)
{
	bool by_address = stacks->by_address || !node->ms.sym;
	struct stack *recent = stacks->recent;
	struct hist_entry *he = NULL;
	struct step *step;

	key->sym = node->ms.sym;
	key->dso = node->ms.map ? map__dso(node->ms.map) : NULL;
	key->srcline = by_address ? node->srcline : NULL;
	key->ip = by_address ? node->ip : 0;
	if (symbol_conf.cumulate_callchain && stacks->by_sample) {
		he = findnew_entry(iter, al, node);
		if (!he)
			return -ENOMEM;
		key->owner = he;
	}

	/* Most of a stack is that of the sample before. */
	if (idx < recent->nr && step__has_key(stack__step(recent, idx), key))
		return 0;

	step = set__find(&stacks->steps, step_key__hash(key), step__has_key, key);
	if (!step) {
		if (symbol_conf.cumulate_callchain && !he) {
			he = findnew_entry(iter, al, node);
			if (!he)
				return -ENOMEM;
		}
		step = add_step(stacks, key, node, he);
		if (!step)
			return -ENOMEM;
	}
	recent->calls[idx] = &step->call;
	return 0;
}

/* Make @stacks->recent the stack in @cursor. */
static int set_recent(struct stacks *stacks, struct callchain_cursor *cursor,
		      struct hist_entry_iter *iter, struct addr_location *al)
{
	struct callchain_cursor_node *node = cursor->first;
	struct hist_entry *self = iter->he;
	struct step_key key = {};

	if (cursor->nr > stacks->room) {
		free(stacks->recent);
		stacks->recent = zalloc(stack__size(2 * cursor->nr));
		stacks->room = stacks->recent ? 2 * cursor->nr : 0;
		if (!stacks->recent)
			return -ENOMEM;
	}

	key.owner = self->hists;
	/* The stand-in name of a thread that has none yet is freed when it gets one. */
	if (stacks->by_comm)
		key.comm = thread__comm_set(self->thread) ? (void *)comm__str(self->comm) :
							    self->comm;
	key.tid = stacks->by_thread ? thread__tid(self->thread) : 0;
	key.filtered = !!self->filtered;
	for (size_t i = 0; i < cursor->nr; i++, node = node->next) {
		int err = set_step(stacks, i, &key, node, iter, al);

		if (err)
			return err;
	}
	stacks->recent->self = self;
	stacks->recent->nr = cursor->nr;
	stacks->recent->calls[cursor->nr] = NULL;
	return 0;
}

static struct stack *findnew_recent(struct stacks *stacks)
{
	u64 hash = stack__hash(stacks->recent);
	struct stack *stack = set__find(&stacks->stacks, hash, stack__equal, stacks->recent);

	if (stack)
		return stack;

	stack = set__add_copy(&stacks->stacks, hash, stacks->recent,
			      stack__size(stacks->recent->nr));
	if (!stack)
		return NULL;
	*stacks->last = stack;
	stacks->last = &stack->next;
	return stack;
}

int stacks__add_sample(struct stacks *stacks, struct hist_entry_iter *iter,
		       struct addr_location *al, int max_stack, void *arg)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	struct perf_sample *sample = iter->sample;
	struct hists *hists = evsel__hists(sample->evsel);
	struct stack *stack;
	u64 latency;
	int err;

	if (!cursor)
		return -ENOMEM;
	callchain_cursor_reset(cursor);
	err = sample__resolve_callchain(sample, cursor, &iter->parent, al, max_stack);
	if (err)
		return err;

	iter->he = hists__add_entry(hists, al, iter->parent, NULL, NULL, NULL, sample,
				    /*sample_self=*/true);
	if (!iter->he)
		return -ENOMEM;
	hists__inc_nr_samples(hists, iter->he->filtered);
	err = iter->add_entry_cb(iter, al, /*single=*/true, arg);
	if (err || !cursor->nr)
		return err;

	latency = al->latency;
	stack = set_recent(stacks, cursor, iter, al) ? NULL : findnew_recent(stacks);
	if (!stack)
		return -ENOMEM;
	stack->period += sample->period;
	stack->latency += latency;
	stack->count++;
	return 0;
}

/* Give @he's graph @stack, from call @idx on. */
static int add_chain(struct hist_entry *he, struct stack *stack, size_t idx)
{
	const struct graph_chain chain = { &stack->calls[idx], stack->period, stack->count };

	he->last_stack = stack;
	if (!hist_entry__has_callchains(he) || !symbol_conf.use_callchain)
		return 0;
	he->callchain->max_depth = max_t(u64, he->callchain->max_depth, stack->nr - idx);
	return callchain_root__defer(he->callchain, &chain);
}

int stacks__flush(struct stacks *stacks)
{
	int err = 0;

	for (struct stack *stack = stacks->first; stack && !err; stack = stack->next) {
		err = add_chain(stack->self, stack, 0);

		for (size_t i = 0; i < stack->nr && !err; i++) {
			struct hist_entry *he = stack__step(stack, i)->he;

			/* A recursive function counts once. */
			if (!he || he->last_stack == stack)
				continue;
			he->stat_acc->period += stack->period;
			he->stat_acc->latency += stack->latency;
			he->stat_acc->nr_events += stack->count;
			err = add_chain(he, stack, i);
		}
	}
	return err;
}

void stacks__delete(struct stacks *stacks)
{
	if (!stacks)
		return;
	set__exit(&stacks->steps, step__exit);
	set__exit(&stacks->stacks, NULL);
	free(stacks->recent);
	free(stacks);
}
