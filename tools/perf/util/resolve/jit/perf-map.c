// SPDX-License-Identifier: GPL-2.0
#include "perf-map.h"

#include <elf.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "file.h"
#include "overlay.h"
#include "resolve/object/symbol-index.h"
#include "resolve/text-file.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/namespaces.h"
#include "util/symbol.h"
#include "util/thread.h"

#define PERF_MAP_NAME "/tmp/perf-%d.map"

static struct jit_file *dso__jit_file(struct dso *dso, struct thread *thread, u64 addr)
{
	struct dso_resolved *resolved = dso__resolved(dso);
	char own_name[64];

	if (!resolved->perf_map) {
		scnprintf(own_name, sizeof(own_name), PERF_MAP_NAME,
			  nsinfo__nstgid(thread__nsinfo(thread)));
		resolved->perf_map =
			thread__new_jit_file(thread, dso__long_name(dso), own_name, addr);
	}
	return resolved->perf_map;
}

/* .NET writes code through one mapping of a memfd, and runs it through another. */
static void claim_memfd(struct thread *thread, struct map *map)
{
	struct jit_file *file;
	struct dso *dso;
	char name[64];

	scnprintf(name, sizeof(name), PERF_MAP_NAME, thread__pid(thread));
	dso = machine__findnew_dso(maps__machine(thread__maps(thread)), name);
	file = dso ? dso__jit_file(dso, thread, map__start(map)) : NULL;
	if (file && jit_file__exists(file)) {
		dso__put(map__dso(map));
		map__set_dso(map, dso__get(dso));
		map__set_mapping_type(map, MAPPING_TYPE__IDENTITY);
	}
	dso__put(dso);
}

void thread__attach_perf_map(struct thread *thread, struct map *map)
{
	struct dso *dso = map__dso(map);

	if (!(map__prot(map) & PROT_EXEC) || !thread__nsinfo(thread) ||
	    !maps__machine(thread__maps(thread)))
		return;
	if (is_perf_pid_map_name(dso__long_name(dso)))
		dso__jit_file(dso, thread, map__start(map));
	else if (strstarts(dso__long_name(dso), "/memfd:") && !dso__has_build_id(dso))
		claim_memfd(thread, map);
}

/* A range's value is the offset of its line in @text. */
struct perf_map {
	struct symbol_index index;
	char *text;
};

/* The name on @line, or NULL if the line is malformed. */
static const char *parse_line(char *line, u64 *start, u64 *size)
{
	if (!text__read_hex(&line, start) || !text__read_hex(&line, size))
		return NULL;
	return *start + *size >= *start ? line : NULL;
}

/* A symbol keeps its own start, even where a later one has taken part of it. */
static struct symbol *perf_map__make(struct symbol_index *index, struct dso *dso __maybe_unused,
				     const struct range *range)
{
	char *line = container_of(index, struct perf_map, index)->text + range->value;
	u64 start = 0, size = 0;
	const char *name = parse_line(line, &start, &size);

	return symbol__new(start, size, STB_GLOBAL, STT_FUNC, name);
}

static void perf_map__delete(struct symbol_index *index)
{
	struct perf_map *map = container_of(index, struct perf_map, index);

	free(map->text);
	free(map);
}

int dso__parse_perf_map(struct dso *dso, char *text, size_t size)
{
	struct perf_map *map = zalloc(sizeof(*map));
	struct overlay latest = {};
	char *pos = text, *line;
	struct span *span;
	u64 start, len;
	int err = 0;

	if (!map) {
		free(text);
		return -ENOMEM;
	}
	map->text = text;
	map->index.make = perf_map__make;
	map->index.delete = perf_map__delete;
	map->index.nested = true;

	while (!err && (line = text_file__next_line(&pos, text + size))) {
		if (parse_line(line, &start, &len))
			err = overlay__cover(&latest, start, start + (len ?: 1), line - text);
	}
	overlay__for_each(&latest, span, 0, UINT64_MAX)
		err = err ?: ranges__add(&map->index.ranges, span->start, span->end, span->value);
	overlay__exit(&latest);

	if (err)
		ranges__exit(&map->index.ranges);
	return dso__set_symbol_index(dso, &map->index) ?: err;
}

int dso__load_perf_map(struct dso *dso)
{
	struct jit_file *file = dso__resolved(dso)->perf_map;
	int fd = file ? jit_file__open(file) : -1, nr;
	size_t size;
	char *text;

	if (fd < 0)
		return -ENOENT;
	text = text_file__read(fd, &size);
	nr = text ? dso__parse_perf_map(dso, text, size) : -errno;
	close(fd);

	if (nr < 0)
		jit_file__complain(file, strerror(-nr));
	else if (!nr && size)
		jit_file__complain(file, "has no line of the form START SIZE NAME");
	return nr;
}
