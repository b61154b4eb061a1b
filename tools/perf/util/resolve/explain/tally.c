// SPDX-License-Identifier: GPL-2.0
#include "tally.h"

#include <errno.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "mend.h"
#include "resolve/jit/file.h"
#include "resolve/jit/process.h"
#include "resolve/jit/source.h"
#include "util/addr_location.h"
#include "util/callchain.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/srcline.h"
#include "util/thread.h"
#include "util/util.h"

static size_t owner__hash(long owner, void *ctx __maybe_unused)
{
	return owner;
}

static bool owner__equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

static size_t loss__hash(long key, void *ctx __maybe_unused)
{
	const struct loss *loss = (void *)key;

	return ((size_t)loss->place * NR_LOSS_KINDS + loss->kind) * NR_CAUSES + loss->cause;
}

static bool loss__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct loss *a = (void *)key_a, *b = (void *)key_b;

	return a->place == b->place && a->kind == b->kind && a->cause == b->cause;
}

void tally__init(struct tally *tally, int max_stack)
{
	*tally = (struct tally){ .max_stack = max_stack };
	hashmap__init(&tally->by_owner, owner__hash, owner__equal, NULL);
	hashmap__init(&tally->by_loss, loss__hash, loss__equal, NULL);
}

void tally__exit(struct tally *tally)
{
	for (size_t i = 0; i < tally->nr_objects; i++) {
		dso__put(tally->objects[i]->dso);
		free(tally->objects[i]);
	}
	for (size_t i = 0; i < tally->nr_losses; i++)
		free(tally->losses[i]);
	zfree(&tally->objects);
	zfree(&tally->losses);
	hashmap__clear(&tally->by_owner);
	hashmap__clear(&tally->by_loss);
}

const char *tally_object__name(const struct tally_object *object)
{
	return object->is_dump ? object->dump->file->recorded : dso__long_name(object->dso);
}

/* Set @object, to NULL if @dso is. */
static int findnew_object(struct tally *tally, struct dso *dso, struct thread *thread,
			  struct tally_object **object)
{
	const struct jit_source *dump = dso ? dso__resolved(dso)->jitdump : NULL;
	const void *owner = dump ?: (void *)(dso ? RC_CHK_ACCESS(dso) : NULL);
	struct tally_object *new;

	*object = NULL;
	if (!dso || hashmap__find(&tally->by_owner, owner, object))
		return 0;

	new = zalloc(sizeof(*new));
	if (!new ||
	    realloc_array_as_needed(tally->objects, tally->allocated_objects, tally->nr_objects,
				    NULL) ||
	    hashmap__add(&tally->by_owner, owner, new)) {
		free(new);
		return -ENOMEM;
	}
	new->dso = dso__get(dso);
	new->is_dump = dump;
	new->dump = dump ?: maps__jitdump(thread__maps(thread), 0);
	tally->objects[tally->nr_objects++] = new;
	*object = new;
	return 0;
}

/* Count the present sample, once however many of its frames have @loss. */
static int add_loss(struct tally *tally, const struct loss *loss)
{
	struct loss *found;

	if (!hashmap__find(&tally->by_loss, loss, &found)) {
		found = memdup(loss, sizeof(*loss));
		if (!found ||
		    realloc_array_as_needed(tally->losses, tally->allocated_losses,
					    tally->nr_losses, NULL) ||
		    hashmap__add(&tally->by_loss, found, found)) {
			free(found);
			return -ENOMEM;
		}
		tally->losses[tally->nr_losses++] = found;
	}
	found->samples += found->last_sample != tally->samples;
	found->last_sample = tally->samples;
	return 0;
}

static struct loss name_loss(enum loss_kind kind, struct tally_object *object)
{
	if (!object)
		return (struct loss){ .kind = kind, .cause = CAUSE__NO_MAPPING };
	if (!object->name_cause)
		object->name_cause = dso__name_cause(object->dso, object->dump);
	return (struct loss){ .kind = kind, .cause = object->name_cause, .place = object };
}

/* Count the walk of @sample, and set @loss to what it lost. */
static int add_stack(struct tally *tally, struct thread *thread, const struct perf_sample *sample,
		     struct loss *loss)
{
	const struct unwind_outcome *outcome = &sample->unwound;

	*loss = (struct loss){ .kind = LOSS__CALLERS, .cause = sample__stack_cause(sample) };
	tally->stacks += outcome->end != UNWIND_END__NONE || loss->cause;
	tally->rooted += outcome->end == UNWIND_END__ROOT;
	tally->guessed += outcome->guessed;

	if (loss->cause == CAUSE__DUMP_TOO_SHORT)
		tally->dump_size = sample->evsel->core.attr.sample_stack_user;
	else if (loss->cause && loss->cause != CAUSE__MAX_STACK &&
		 loss->cause != CAUSE__DUMP_STOPPED &&
		 findnew_object(tally, outcome->dso, thread, &loss->place))
		return -ENOMEM;
	return loss->cause ? add_loss(tally, loss) : 0;
}

int tally__add(struct tally *tally, const struct addr_location *al,
	       const struct perf_sample *sample)
{
	struct loss name = {}, callers;
	struct tally_object *object;

	tally->samples++;
	if (findnew_object(tally, al->map ? map__dso(al->map) : NULL, al->thread, &object) ||
	    add_stack(tally, al->thread, sample, &callers))
		return -ENOMEM;
	if (object) {
		object->samples++;
		object->named += !!al->sym;
	}
	if (!al->sym)
		name = name_loss(LOSS__NAME, object);

	if (!name.cause && !callers.cause)
		tally->complete++;
	else if (loss__is_mendable(&name, tally) || loss__is_mendable(&callers, tally))
		tally->mendable++;
	return name.cause ? add_loss(tally, &name) : 0;
}

static int add_line(struct tally *tally, const struct addr_location *al)
{
	struct loss loss = { .kind = LOSS__LINE };
	struct dso *dso = map__dso(al->map);
	unsigned int line;
	char *file;

	if (findnew_object(tally, dso, al->thread, &loss.place))
		return -ENOMEM;
	if (!loss.place)
		return 0;
	file = get_srcline_split(dso, map__rip_2objdump(al->map, al->addr), &line);
	if (file) {
		free(file);
		loss.place->with_lines++;
		return 0;
	}
	/* The step that mends the name gives the line too. */
	if (!al->sym)
		return 0;
	if (!loss.place->line_cause)
		loss.place->line_cause = loss.place->is_dump ? CAUSE__NO_LINE :
							       dso__line_cause(dso);
	loss.cause = loss.place->line_cause;
	return add_loss(tally, &loss);
}

int tally__add_details(struct tally *tally, const struct addr_location *al,
		       struct callchain_cursor *cursor)
{
	const struct callchain_cursor_node *node = cursor->first;
	int err = al->map ? add_line(tally, al) : 0;

	for (u64 i = 0; i < cursor->nr && !err; i++, node = node->next) {
		struct tally_object *object;
		struct loss loss;

		/*
		 * The first is the sample itself. A frame-pointer chain often ends
		 * in no mapping.
		 */
		if (!i || node->ms.sym || !node->ms.map)
			continue;
		if (findnew_object(tally, map__dso(node->ms.map), al->thread, &object))
			return -ENOMEM;
		loss = name_loss(LOSS__CALLER_NAME, object);
		err = add_loss(tally, &loss);
	}
	return err;
}

static int by_samples(u64 left, u64 right)
{
	return (left < right) - (left > right);
}

static int compare_objects(const void *left, const void *right)
{
	const struct tally_object *a = *(void *const *)left, *b = *(void *const *)right;

	return by_samples(a->samples, b->samples) ?:
		       strcmp(tally_object__name(a), tally_object__name(b));
}

/* A sample without its name or callers is much worse off than one without a detail. */
static u64 loss__weight(const struct loss *loss)
{
	return loss->samples * (loss->kind == LOSS__NAME || loss->kind == LOSS__CALLERS ? 10 : 1);
}

static int compare_losses(const void *left, const void *right)
{
	const struct loss *a = *(void *const *)left, *b = *(void *const *)right;

	if (loss__weight(a) != loss__weight(b))
		return by_samples(loss__weight(a), loss__weight(b));
	if (a->kind != b->kind || a->cause != b->cause)
		return ((int)a->kind - (int)b->kind) ?: (int)a->cause - (int)b->cause;
	return a->place && b->place ? compare_objects(&a->place, &b->place) : !a->place - !b->place;
}

void tally__sort(struct tally *tally)
{
	if (tally->nr_objects)
		qsort(tally->objects, tally->nr_objects, sizeof(*tally->objects), compare_objects);
	if (tally->nr_losses)
		qsort(tally->losses, tally->nr_losses, sizeof(*tally->losses), compare_losses);
}
