// SPDX-License-Identifier: GPL-2.0
#include "inject.h"

#include <errno.h>
#include <fcntl.h>
#include <internal/lib.h>
#include <linux/string.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "file.h"
#include "image.h"
#include "overlay.h"
#include "process.h"
#include "source.h"
#include "util/build-id.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/namespaces.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/thread.h"

/* A new file, always: the old one may be a link, to the build-id cache or to anything. */
static int write_file(const char *path, const void *data, size_t size)
{
	int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	int fd = open(path, flags, 0644), err;

	if (fd < 0 && errno == EEXIST && !unlink(path))
		fd = open(path, flags, 0644);
	if (fd < 0)
		return -errno;
	err = writen(fd, data, size) < 0 ? -errno : 0;
	return close(fd) ? -errno : err;
}

static int write_objects(const struct jit_source *source, struct build_id *ids)
{
	char path[PATH_MAX];

	for (size_t i = 0; i < source->dump.nr_functions; i++) {
		const struct jit_function *function = &source->dump.functions[i];
		size_t size;
		u8 *image =
			jit_image__new(&source->dump, function, &source->format, &ids[i], &size);
		int err;

		jit_source__object_name(source, function, source->file->path, path, sizeof(path));
		pr_debug("write ELF image %s\n", path);
		err = image ? write_file(path, image, size) : -ENOMEM;
		free(image);
		if (err) {
			pr_warning("%s: cannot be written: %s. %s is left as it is.\n", path,
				   strerror(-err), source->file->path);
			return err;
		}
	}
	return 0;
}

/* This gets the object into the output's table of build ids. */
static void mark_hit(struct machine *machine, struct thread *thread, const char *name,
		     const struct build_id *bid)
{
	struct dso_id id = { .build_id = *bid };
	struct dso *dso = machine__findnew_dso_id(machine, name, &id);

	if (!dso)
		return;
	mutex_lock(dso__lock(dso));
	dso__set_nsinfo(dso, nsinfo__get(thread__nsinfo(thread)));
	mutex_unlock(dso__lock(dso));
	dso__set_hit(dso);
	dso__put(dso);
}

static int write_events(const struct jit_injection *mapping, struct thread *thread,
			const struct jit_source *source, const struct build_id *ids)
{
	const struct jit_file *file = source->file;
	struct perf_sample sample = *mapping->sample;
	char dump_path[PATH_MAX], name[PATH_MAX];
	int err = 0;

	if (!file->is_copy || !realpath(file->path, dump_path))
		strlcpy(dump_path, file->recorded, sizeof(dump_path));

	for (size_t i = 0; i < source->dump.nr_placements && !err; i++) {
		const struct jit_placement *placement = &source->dump.placements[i];
		const struct jit_function *function = &source->dump.functions[placement->function];
		const struct build_id *bid = &ids[placement->function];

		sample.pid = jit_source__pid(source, placement);
		sample.tid = sample.pid;
		sample.time = jit_source__time(source, placement);
		jit_source__object_name(source, function, dump_path, name, sizeof(name));
		if (mapping->lists_build_ids)
			mark_hit(mapping->machine, thread, name, bid);
		err = perf_event__synthesize_mmap2_build_id(mapping->tool, &sample,
							    mapping->machine, mapping->write,
							    PERF_RECORD_MISC_USER, sample.pid,
							    sample.tid, placement->addr,
							    function->extent,
							    JIT_IMAGE__TEXT_OFFSET, bid,
							    PROT_READ | PROT_EXEC, MAP_SHARED,
							    name);
	}
	return err;
}

static int inject_dump(const struct jit_injection *mapping, struct thread *thread,
		       struct jit_source *source)
{
	struct build_id *ids;
	int err = 0;

	jit_source__read(source);
	if (source->injected || !source->dump.nr_functions)
		return source->injected;
	if (!source->has_clock) {
		pr_err("%s: jitted code must be sampled with perf record %s\n", source->file->path,
		       source->dump.arch_timestamps ? "on the TSC's clock" : "-k 1");
		return -EINVAL;
	}

	ids = calloc(source->dump.nr_functions, sizeof(*ids));
	if (!ids)
		return -ENOMEM;
	/* If the objects cannot be written, the dump stays announced and is read directly. */
	if (!write_objects(source, ids)) {
		err = write_events(mapping, thread, source, ids);
		source->injected = true;
	}
	free(ids);
	return err ?: source->injected;
}

/* Whether the output has executable JIT memory at @addr. If so, set its @start and @end. */
static bool is_written(struct maps *maps, u64 addr, u64 *start, u64 *end)
{
	struct map *map = maps__find(maps, addr);
	bool written = map && (map__prot(map) & PROT_EXEC) && map__is_jit_memory(map);

	if (written) {
		*start = map__start(map);
		*end = map__end(map);
	}
	map__put(map);
	return written;
}

static int write_piece(const struct jit_injection *mapping, u64 start, u64 end)
{
	struct perf_sample sample = *mapping->sample;
	struct build_id none = {};

	return perf_event__synthesize_mmap2_build_id(mapping->tool, &sample, mapping->machine,
						     mapping->write, PERF_RECORD_MISC_USER,
						     mapping->pid, mapping->tid, start, end - start,
						     mapping->pgoff + (start - mapping->start),
						     &none, mapping->prot, mapping->flags,
						     mapping->name);
}

/*
 * A reader would let this mapping replace the functions in it. But stacks also go
 * through stubs that no dump describes, so write what lies between the functions.
 * A mapping that grows is reported whole each time, and only its new part counts.
 */
static int write_around_functions(const struct jit_injection *mapping, struct maps *maps)
{
	u64 start = mapping->start, end = start + mapping->len, unused;
	int err = 0;

	if (!maps__first_jit_code(maps, start, end))
		return 0;
	if (!(mapping->prot & PROT_EXEC))
		return 1;

	while (start < end && is_written(maps, start, &unused, &start))
		;
	while (start < end && is_written(maps, end - 1, &end, &unused))
		;
	while (start < end && !err) {
		const struct span *code = maps__first_jit_code(maps, start, end);

		if (!code || code->start > start)
			err = write_piece(mapping, start, code ? code->start : end);
		start = code ? code->end : end;
	}
	return err ?: 1;
}

int jit__inject(const struct jit_injection *mapping)
{
	struct thread *thread =
		machine__findnew_thread(mapping->machine, mapping->pid, mapping->tid);
	struct jit_source *source;
	int ret = 0;

	if (!thread)
		return 0;
	source = thread__add_jitdump(thread, mapping->name, mapping->start);
	if (source)
		ret = inject_dump(mapping, thread, source);
	else if (is_jit_memory(mapping->name))
		ret = write_around_functions(mapping, thread__maps(thread));
	thread__put(thread);
	return ret;
}
