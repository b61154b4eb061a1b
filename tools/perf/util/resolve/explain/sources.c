// SPDX-License-Identifier: GPL-2.0
#include "sources.h"

#include "resolve/jit/file.h"
#include "resolve/jit/source.h"
#include "resolve/object/object.h"
#include "tally.h"

const char *source__str(enum source source)
{
	static const char *const names[NR_SOURCES] = {
		[SOURCE__SYMBOLS] = "symbols",
		[SOURCE__UNWIND] = "unwind",
		[SOURCE__LINES] = "lines",
	};

	return names[source];
}

static const char *dso__path(struct dso *dso, enum object_role role)
{
	const struct object_file *file = dso__local_file(dso, role);

	return file ? file->path : NULL;
}

void tally_object__sources(const struct tally_object *object, const char **paths)
{
	struct dso *dso = object->dso;
	const struct jit_file *perf_map = dso__resolved(dso)->perf_map;

	if (object->is_dump) {
		paths[SOURCE__SYMBOLS] = object->dump->file->path;
		paths[SOURCE__UNWIND] = object->dump->file->path;
		paths[SOURCE__LINES] = object->with_lines ? object->dump->file->path : NULL;
		return;
	}

	paths[SOURCE__SYMBOLS] = dso__path(dso, OBJECT_SYMBOLS) ?: dso__path(dso, OBJECT_IMAGE);
	if (!dso__has_symbols(dso))
		paths[SOURCE__SYMBOLS] = NULL;
	else if (!paths[SOURCE__SYMBOLS])
		paths[SOURCE__SYMBOLS] = perf_map ? perf_map->path : "kallsyms";

	/* The kernel unwinds its own stacks. */
	paths[SOURCE__UNWIND] = NULL;
	if (!dso__kernel(dso))
		paths[SOURCE__UNWIND] = dso__path(dso, OBJECT_DEBUG_FRAME) ?:
						dso__path(dso, OBJECT_IMAGE);
	paths[SOURCE__LINES] = dso__path(dso, OBJECT_DWARF);
}

const struct object_file *tally_object__next_faulty(const struct tally_object *object, size_t *idx)
{
	const struct object_file *file;

	do {
		file = dso__candidate(object->dso, (*idx)++);
	} while (file && !file->fault);
	return file;
}

const char *object_file__verdict(const struct object_file *file)
{
	return file->roles ? "damaged" : "rejected";
}
