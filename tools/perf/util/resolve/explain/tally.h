/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_TALLY_H
#define __PERF_RESOLVE_TALLY_H

#include <linux/types.h>

#include "cause.h"
#include "util/hashmap.h"

struct addr_location;
struct callchain_cursor;
struct machine;
struct perf_sample;

/* What a sample can lose. */
enum loss_kind {
	LOSS__NAME,
	LOSS__CALLERS,
	LOSS__CALLER_NAME,
	LOSS__LINE,
	NR_LOSS_KINDS,
};

/**
 * struct loss - The samples that lost one thing in one place for one reason.
 * @place: NULL if that makes no difference, or nothing is mapped.
 * @last_sample: The last that was counted.
 */
struct loss {
	enum loss_kind kind;
	enum cause cause;
	struct tally_object *place;
	u64 samples;
	u64 last_sample;
};

/**
 * struct tally_object - A dso, or all the functions of a jitdump.
 * @dso: A reference. For a jitdump, to its first function.
 * @dump: The jitdump of the first process that was seen to have it, or NULL.
 * @name_cause: CAUSE__NONE until it is needed, as is @line_cause.
 */
struct tally_object {
	struct dso *dso;
	const struct jit_source *dump;
	bool is_dump;
	u64 samples;
	u64 named;
	u64 with_lines;
	enum cause name_cause;
	enum cause line_cause;
};

/**
 * struct tally - What the samples of a recording have and lack.
 * @max_stack: The deepest stack that the tool asks for.
 * @dump_size: That of the last stack dump that was too short.
 * @complete: Samples with a name and, if they were unwound, all their callers.
 * @mendable: Samples that lack either, for a cause that the user can mend.
 * @stacks: Samples that were unwound. The kernel's own chains are not.
 */
struct tally {
	int max_stack;
	u32 dump_size;
	u64 samples;
	u64 complete;
	u64 mendable;
	u64 stacks;
	u64 rooted;
	u64 guessed;
	struct tally_object **objects;
	size_t nr_objects;
	struct loss **losses;
	size_t nr_losses;

	/* private: */
	size_t allocated_objects, allocated_losses;
	struct hashmap by_owner;
	struct hashmap by_loss;
};

void tally__init(struct tally *tally, int max_stack);
void tally__exit(struct tally *tally);

/* Count a sample's name and stack, once its callchain has been resolved. */
int tally__add(struct tally *tally, const struct addr_location *al,
	       const struct perf_sample *sample);

/* After that, and at some cost, count its source line and its callers' names too. */
int tally__add_details(struct tally *tally, const struct addr_location *al,
		       struct callchain_cursor *cursor);

/* Put the objects with most samples first, and the worst losses. */
void tally__sort(struct tally *tally);

/* The path of @object's file on the recorded machine. */
const char *tally_object__name(const struct tally_object *object);

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif /* __PERF_RESOLVE_TALLY_H */
