// SPDX-License-Identifier: GPL-2.0
#include "graph.h"

#include <errno.h>
#include <linux/rbtree.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/debug.h"
#include "util/symbol.h"

struct deferred_chains {
	size_t nr;
	size_t allocated;
	struct graph_chain chains[];
};

/* What is left of a chain below some node. */
struct tail {
	struct graph_chain chain;
	struct tail *next;
};

/* The tails that go on with the same call, in the order of their first samples. */
struct fork {
	struct rb_node rb_node;
	struct rb_node by_name;
	struct graph_call *call;
	struct tail *tails;
	struct tail **last;
	u64 period;
	u64 count;
};

/*
 * match_chain() takes some functions by name and others by address, so a search
 * of a tree in its order can miss. That order only settles ties in the output.
 */
struct forks {
	struct rb_root in_order;
	struct rb_root by_name;
};

struct threshold {
	u64 min_hit;
	double min_share;
};

int callchain_root__defer(struct callchain_root *root, const struct graph_chain *chain)
{
	struct deferred_chains *deferred = root->deferred;
	size_t nr = deferred ? deferred->nr : 0;

	if (!deferred || nr == deferred->allocated) {
		size_t allocated = nr + nr / 2 + 1;

		deferred = realloc(root->deferred, sizeof(*deferred) + allocated * sizeof(*chain));
		if (!deferred)
			return -ENOMEM;
		deferred->allocated = allocated;
		root->deferred = deferred;
	}
	deferred->chains[nr] = *chain;
	deferred->nr = nr + 1;
	return 0;
}

int callchain_root__merge_deferred(struct callchain_root *dst, struct callchain_root *src)
{
	int err = 0;

	for (size_t i = 0; !err && src->deferred && i < src->deferred->nr; i++)
		err = callchain_root__defer(dst, &src->deferred->chains[i]);
	zfree(&src->deferred);
	return err;
}

static enum match_result match_calls(struct graph_call *new, struct graph_call *old)
{
	struct callchain_cursor_node node = {
		.ip = new->list.ip,
		.ms = new->list.ms,
		.srcline = new->list.srcline,
	};

	return match_chain(&node, &old->list);
}

static const char *call__name(const struct graph_call *call)
{
	return callchain_param.key == CCKEY_FUNCTION && call->list.ms.sym ?
		       call->list.ms.sym->name :
		       "";
}

static void add_in_order(struct forks *forks, struct fork *fork)
{
	struct rb_node **link = &forks->in_order.rb_node, *parent = NULL;

	while (*link) {
		parent = *link;
		if (match_calls(fork->call, rb_entry(parent, struct fork, rb_node)->call) ==
		    MATCH_LT)
			link = &parent->rb_left;
		else
			link = &parent->rb_right;
	}
	rb_link_node(&fork->rb_node, parent, link);
	rb_insert_color(&fork->rb_node, &forks->in_order);
}

static struct fork *findnew_fork(struct forks *forks, struct graph_call *call)
{
	struct rb_node **link = &forks->by_name.rb_node, *parent = NULL;
	struct fork *fork;

	while (*link) {
		enum match_result match;
		int cmp;

		parent = *link;
		fork = rb_entry(parent, struct fork, by_name);
		cmp = strcmp(call__name(fork->call), call__name(call));
		match = cmp ? (cmp < 0 ? MATCH_LT : MATCH_GT) : match_calls(call, fork->call);
		if (match == MATCH_EQ)
			return fork;
		link = match == MATCH_LT ? &parent->rb_left : &parent->rb_right;
	}

	fork = malloc(sizeof(*fork));
	if (!fork)
		return NULL;
	*fork = (struct fork){ .call = call, .last = &fork->tails };
	rb_link_node(&fork->by_name, parent, link);
	rb_insert_color(&fork->by_name, &forks->by_name);
	add_in_order(forks, fork);
	return fork;
}

/* Deal @tails out to @forks by their next calls. Those that have none end at @node. */
static int split(struct callchain_node *node, struct tail *tails, struct forks *forks)
{
	static u64 visit;

	visit++;
	for (struct tail *tail = tails, *next; tail; tail = next) {
		struct graph_call *call = *tail->chain.calls++;
		struct fork *fork;

		next = tail->next;
		if (!call) {
			node->hit += tail->chain.period;
			node->count += tail->chain.count;
			continue;
		}
		if (call->visit != visit) {
			call->fork = findnew_fork(forks, call);
			if (!call->fork)
				return -ENOMEM;
			call->visit = visit;
		}

		fork = call->fork;
		fork->period += tail->chain.period;
		fork->count += tail->chain.count;
		tail->next = NULL;
		*fork->last = tail;
		fork->last = &tail->next;
	}
	return 0;
}

static void free_forks(struct forks *forks)
{
	struct fork *fork, *next;

	rbtree_postorder_for_each_entry_safe(fork, next, &forks->by_name, by_name)
		free(fork);
	*forks = (struct forks){};
}

static int add_call(struct callchain_node *node, struct graph_call *call)
{
	struct callchain_list *list = malloc(sizeof(*list));

	if (!list)
		return -ENOMEM;
	*list = call->list;
	map_symbol__copy(&list->ms, &call->list.ms);
	list_add_tail(&list->list, &node->val);
	node->val_nr++;
	return 0;
}

/* Give @node the calls that all of @fork's tails share. @forks gets the ways they part. */
static int add_shared_calls(struct callchain_node *node, const struct fork *fork,
			    struct forks *forks)
{
	struct fork only = *fork;

	for (;;) {
		int err = add_call(node, only.call) ?: split(node, only.tails, forks);

		if (err || node->count || !forks->in_order.rb_node ||
		    rb_first(&forks->in_order) != rb_last(&forks->in_order))
			return err;
		only = *rb_entry(forks->in_order.rb_node, struct fork, rb_node);
		free_forks(forks);
	}
}

static struct callchain_node *add_last_child(struct callchain_node *parent)
{
	struct rb_node *last = rb_last(&parent->rb_root_in);
	struct callchain_node *child = create_child(parent, /*inherit_children=*/false);

	if (child) {
		rb_link_node(&child->rb_node_in, last,
			     last ? &last->rb_right : &parent->rb_root_in.rb_node);
		rb_insert_color(&child->rb_node_in, &parent->rb_root_in);
	}
	return child;
}

static int add_children(struct callchain_node *node, struct forks *forks,
			const struct threshold *threshold)
{
	struct rb_node *pos;
	int err = 0;
	u64 min_hit;

	for (pos = rb_first(&forks->in_order); pos; pos = rb_next(pos)) {
		node->children_hit += rb_entry(pos, struct fork, rb_node)->period;
		node->children_count += rb_entry(pos, struct fork, rb_node)->count;
	}
	min_hit = ceil(node->children_hit * threshold->min_share);
	min_hit = max(min_hit, threshold->min_hit);

	for (pos = rb_first(&forks->in_order); pos && !err; pos = rb_next(pos)) {
		const struct fork *fork = rb_entry(pos, struct fork, rb_node);
		struct forks below = {};
		struct callchain_node *child;

		if (fork->period < min_hit)
			continue;
		child = add_last_child(node);
		if (!child)
			return -ENOMEM;
		err = add_shared_calls(child, fork, &below);
		if (!err)
			err = add_children(child, &below, threshold);
		free_forks(&below);
	}
	return err;
}

void callchain_root__build(struct callchain_root *root, u64 min_hit, double min_percent)
{
	const struct threshold threshold = { min_hit, min_percent / 100.0 };
	const struct deferred_chains *deferred = root->deferred;
	struct callchain_node *node = &root->node;
	struct forks forks = {};
	struct tail *tails;

	if (!deferred)
		return;

	/* The browser sorts again when its threshold changes. */
	free_callchain_node(node);
	node->children_hit = 0;
	node->children_count = 0;

	tails = reallocarray(NULL, deferred->nr, sizeof(*tails));
	for (size_t i = 0; tails && i < deferred->nr; i++) {
		tails[i].chain = deferred->chains[i];
		tails[i].next = i + 1 < deferred->nr ? &tails[i + 1] : NULL;
	}
	if (!tails || split(node, tails, &forks) || add_children(node, &forks, &threshold))
		pr_err("Not enough memory for a call graph.\n");
	free_forks(&forks);
	free(tails);
}
