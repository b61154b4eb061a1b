// SPDX-License-Identifier: GPL-2.0
#include "process.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "file.h"
#include "overlay.h"
#include "resolve/object/backing.h"
#include "source.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/thread.h"

/**
 * struct jit_view - One jitdump as one process sees it.
 * @forked_at: When the process stopped sharing the code of the dump's own process.
 * @nr_applied: How many of the dump's placements have had their time.
 * @changed: For maps__jit_code_changed().
 * @live: Address to index of placement.
 * @contested: Without a clock, the addresses that held more than one function.
 */
struct jit_view {
	struct jit_view *next;
	struct jit_source *source;
	pid_t pid;
	u64 forked_at;
	size_t nr_applied;
	bool changed;
	struct overlay live;
	struct overlay contested;
};

static void add_view(struct jit_view **link, struct jit_source *source, pid_t pid, u64 forked_at)
{
	struct jit_view *view = malloc(sizeof(*view));

	if (!view)
		return;
	*view = (struct jit_view){
		.next = *link, .source = source, .pid = pid, .forked_at = forked_at
	};
	*link = view;
}

static bool reads_dumps(const struct machine *machine)
{
	const struct perf_session *session = machine->machines ? machine->machines->session : NULL;

	return session && session->data && perf_data__is_read(session->data) &&
	       !machine->jit.ignore_dumps && machine->pid == HOST_KERNEL_ID;
}

struct jit_source *thread__add_jitdump(struct thread *thread, const char *name, u64 addr)
{
	struct maps *maps = thread__maps(thread);
	struct jit_source *source;
	pid_t name_pid;

	if (!is_jitdump_name(name, &name_pid) || !reads_dumps(maps__machine(maps)))
		return NULL;
	for (unsigned int i = 0; (source = maps__jitdump(maps, i)); i++) {
		if (!strcmp(source->file->recorded, name))
			return source;
	}
	/* A child that was forked before the recording began still has its parent's mapping. */
	if (name_pid != thread__pid(thread) && name_pid == thread__ppid(thread) &&
	    !maps__machine(maps)->jit.now)
		return NULL;

	source = thread__new_jit_source(thread, name, name_pid, addr);
	if (source)
		add_view(maps__jit_views(maps), source, thread__pid(thread), UINT64_MAX);
	return source;
}

void thread__note_jit_mapping(struct thread *thread, struct map *map)
{
	struct machine *machine = maps__machine(thread__maps(thread));

	if (!machine)
		return;
	RC_CHK_ACCESS(map)->time = machine->jit.now;
	if (map__prot(map) & PROT_EXEC)
		thread__add_jitdump(thread, dso__long_name(map__dso(map)), map__start(map));
}

static bool is_same_code(const struct jitdump *dump, const struct jit_placement *a,
			 const struct jit_placement *b)
{
	const struct jit_function *left = &dump->functions[a->function];
	const struct jit_function *right = &dump->functions[b->function];

	return a->addr == b->addr && left->size == right->size &&
	       !strcmp(jitdump__name(dump, left), jitdump__name(dump, right)) &&
	       !memcmp(dump->data + left->code, dump->data + right->code, left->size);
}

static void jit_view__apply(struct jit_view *view, size_t idx)
{
	const struct jitdump *dump = &view->source->dump;
	const struct jit_placement *placement = &dump->placements[idx];
	const struct jit_function *function = &dump->functions[placement->function];
	u64 start = placement->addr, end = start + function->extent;
	struct span *old;

	if (!view->source->has_clock) {
		overlay__for_each(&view->live, old, start, end) {
			if (!is_same_code(dump, &dump->placements[old->value], placement))
				overlay__cover(&view->contested, max(start, old->start),
					       min(end, old->end), 0);
		}
	}
	overlay__cover(&view->live, start, end, idx);
	view->changed = true;
}

static void jit_view__advance(struct jit_view *view, u64 now)
{
	struct jit_source *source = view->source;

	if (view->nr_applied == source->dump.nr_placements)
		jit_source__read(source);

	for (; view->nr_applied < source->dump.nr_placements; view->nr_applied++) {
		const struct jit_placement *placement = &source->dump.placements[view->nr_applied];
		u64 time = jit_source__time(source, placement);
		pid_t pid = jit_source__pid(source, placement);

		if (time > now && source->has_clock)
			break;
		if (pid == view->pid || (pid == source->file->pid && time <= view->forked_at))
			jit_view__apply(view, view->nr_applied);
	}
}

static void warn_of_clock(struct machine_jit *jit, const struct jit_source *source)
{
	if (!jit->warned_of_clock)
		pr_warning("%s: its clock is not the recording's, so JIT code at a reused address has no name. Record with %s.\n",
			   source->file->path,
			   source->dump.arch_timestamps ? "no -k option" : "-k 1");
	jit->warned_of_clock = true;
}

/* One dump's function at an address. */
struct claim {
	struct jit_source *source;
	size_t idx;
	u64 time;
};

/*
 * Without a clock, a dump that was announced later takes the address. That is
 * sure only if the other function came after it began, and so in another process.
 */
static bool is_in_doubt(const struct claim *older, const struct claim *newer)
{
	return !newer->source->has_clock && older->source->dump.placements[older->idx].time <=
						    newer->source->dump.placements[0].time;
}

static struct map *find_jit_code(struct maps *maps, u64 ip, const struct map *beneath)
{
	struct machine_jit *jit = &maps__machine(maps)->jit;
	struct claim newest = {};

	for (struct jit_view *view = *maps__jit_views(maps); view; view = view->next) {
		struct claim claim = { .source = view->source };
		const struct span *span;

		jit_view__advance(view, jit->now);
		span = overlay__find(&view->live, ip);
		if (!span)
			continue;
		claim.idx = span->value;
		claim.time =
			jit_source__time(claim.source, &claim.source->dump.placements[claim.idx]);

		if (!claim.source->has_clock) {
			warn_of_clock(jit, claim.source);
			if (newest.source ? is_in_doubt(&claim, &newest) :
					    !!overlay__find(&view->contested, ip))
				return NULL;
		} else if (claim.time > jit->now) {
			/* A sample that comes out of order is older than the code there now. */
			continue;
		}
		if (!newest.source || claim.time > newest.time)
			newest = claim;
	}

	/* A runtime maps or reprotects its own memory at any time. Only a file replaces code. */
	if (!newest.source ||
	    (beneath && RC_CHK_ACCESS(beneath)->time > newest.time && !map__is_jit_memory(beneath)))
		return NULL;
	return jit_source__map(newest.source, newest.idx);
}

struct map *maps__find_code(struct maps *maps, u64 ip)
{
	struct map *map = maps__find_backed(maps, ip), *code;

	if (!*maps__jit_views(maps))
		return map;

	code = find_jit_code(maps, ip, map);
	if (code) {
		map__put(map);
		map = code;
	}
	if (map)
		RC_CHK_ACCESS(map)->shadowed = true;
	return map;
}

const struct span *maps__first_jit_code(struct maps *maps, u64 start, u64 end)
{
	const struct span *first = NULL, *span;

	for (struct jit_view *view = *maps__jit_views(maps); view; view = view->next) {
		jit_view__advance(view, maps__machine(maps)->jit.now);
		span = overlay__first(&view->live, start, end);
		if (span && (!first || span->start < first->start))
			first = span;
	}
	return first;
}

bool maps__jit_code_changed(struct maps *maps)
{
	bool changed = false;

	for (struct jit_view *view = *maps__jit_views(maps); view; view = view->next) {
		jit_view__advance(view, maps__machine(maps)->jit.now);
		changed |= view->changed;
		view->changed = false;
	}
	return changed;
}

struct jit_source *maps__jitdump(struct maps *maps, unsigned int nth)
{
	struct jit_view *view = *maps__jit_views(maps);

	while (view && nth--)
		view = view->next;
	return view ? view->source : NULL;
}

void maps__inherit_jit_code(struct maps *child, struct maps *parent, pid_t pid)
{
	struct jit_view **link = maps__jit_views(child);

	for (struct jit_view *view = *maps__jit_views(parent); view; view = view->next) {
		add_view(link, view->source, pid,
			 min(view->forked_at, maps__machine(parent)->jit.now));
		if (*link)
			link = &(*link)->next;
	}
}

void maps__forget_jit_code(struct maps *maps)
{
	struct jit_view **views = maps__jit_views(maps), *view;

	while ((view = *views)) {
		*views = view->next;
		overlay__exit(&view->live);
		overlay__exit(&view->contested);
		free(view);
	}
}

bool is_jit_memory(const char *name)
{
	return strstarts(name, "//anon") || strstarts(name, "[anon:") || strstarts(name, "/memfd:");
}

bool map__is_jit_memory(const struct map *map)
{
	return map__is_anonymous(map) || is_jit_memory(dso__long_name(map__dso(map)));
}
