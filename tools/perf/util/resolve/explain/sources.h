/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SOURCES_H
#define __PERF_RESOLVE_SOURCES_H

#include "resolve/object/file.h"

struct tally_object;

/* What an object's files supply. */
enum source {
	SOURCE__SYMBOLS,
	SOURCE__UNWIND,
	SOURCE__LINES,
	NR_SOURCES,
};

const char *source__str(enum source source);

/* Set each of the NR_SOURCES @paths to the file that supplies it, or NULL. */
void tally_object__sources(const struct tally_object *object, const char **paths);

/* The next file that was found for @object and has a fault, or NULL. Start @idx at 0. */
const struct object_file *tally_object__next_faulty(const struct tally_object *object, size_t *idx);

/* For such a file: "rejected", or "damaged" if some of it can be read. */
const char *object_file__verdict(const struct object_file *file);

#endif /* __PERF_RESOLVE_SOURCES_H */
