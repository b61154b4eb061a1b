/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_CAUSE_H
#define __PERF_RESOLVE_CAUSE_H

#include <stdbool.h>
#include <stddef.h>

#include "resolve/unwind/end.h"

struct dso;
struct jit_source;
struct object_file;
struct perf_sample;

/* Why a sample lacks a name, a line or callers. perf-explain(1) describes each. */
enum cause {
	CAUSE__NONE,
	CAUSE__NO_MAPPING,
	CAUSE__FILE_MISSING,
	CAUSE__FILE_MISMATCH,
	CAUSE__FILE_DAMAGED,
	CAUSE__STRIPPED,
	CAUSE__NO_SYMBOL,
	CAUSE__NO_KERNEL_SYMBOLS,
	CAUSE__NO_PERF_MAP,
	CAUSE__JIT_FILE,
	CAUSE__JIT_CLOCK,
	CAUSE__NO_DEBUG_INFO,
	CAUSE__NO_LINE,
	CAUSE__DUMP_TOO_SHORT,
	CAUSE__DUMP_STOPPED,
	CAUSE__MAX_STACK,
	CAUSE__NO_UNWIND_INFO,
	CAUSE__BAD_UNWIND_INFO,
	CAUSE__LOST_REGISTER,
	NR_CAUSES,
};

/* The name that scripts know it by, and the words for people. */
const char *cause__id(enum cause cause);
const char *cause__str(enum cause cause);

/**
 * dso__name_cause - Why an address in @dso has no symbol.
 * @dso: NULL if nothing is mapped there.
 * @dump: The newest jitdump of the process, or NULL.
 */
enum cause dso__name_cause(struct dso *dso, const struct jit_source *dump);

/* Why an address in @dso that has a symbol has no line. */
enum cause dso__line_cause(struct dso *dso);

/* Why the stack ended short of its root, or CAUSE__NONE. */
enum cause unwind_outcome__cause(const struct unwind_outcome *outcome);

/* The same for @sample, which may have had nothing to unwind. */
enum cause sample__stack_cause(const struct perf_sample *sample);

/* Whether @dso is the worse for what is wrong with @file, one of its candidates. */
bool dso__suffers_from(struct dso *dso, const struct object_file *file);

/* The first file of which that holds, or NULL. */
const struct object_file *dso__faulty_file(struct dso *dso);

#define FAULT_STR_SIZE 128

/* What is wrong with @file. @buf has FAULT_STR_SIZE bytes. */
const char *object_file__fault_str(const struct object_file *file, char *buf);

#endif /* __PERF_RESOLVE_CAUSE_H */
