/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SOURCE_H
#define __PERF_RESOLVE_SOURCE_H

#include <sys/types.h>

#include "dump.h"
#include "resolve/object/elf-writer.h"
#include "resolve/object/file.h"
#include "util/tsc.h"

struct machine;
struct thread;

/**
 * struct jit_source - A jitdump as part of a recording. It belongs to the machine.
 * @name_pid: The pid in its name, which in a container is not the recording's.
 * @mapped_at: When its process announced it.
 * @has_clock: Its times can be compared with the recording's.
 * @format: That of its functions' objects.
 * @injected: perf inject has written its mappings.
 *
 * Only @file, @name_pid and @mapped_at are set before jit_source__read().
 */
struct jit_source {
	struct jit_file *file;
	pid_t name_pid;
	u64 mapped_at;
	struct jitdump dump;
	bool has_clock;
	struct elf_format format;
	bool injected;

	/* private: */
	bool is_final;
	u64 next_read;
	struct object_file bytes;
	struct perf_tsc_conversion tsc;
	struct dso **dsos;
	struct map **maps;
	size_t nr_dsos, nr_maps;
};

/* Whether @name is that of a jitdump, which a process maps to announce it, and for which pid. */
bool is_jitdump_name(const char *name, pid_t *pid);

struct jit_source *thread__new_jit_source(struct thread *thread, const char *name, pid_t name_pid,
					  u64 addr);

/* Read the dump, if that is yet to be done. Beside a live pipe, also what it has gained since. */
void jit_source__read(struct jit_source *source);

/* When @placement took effect, on the recording's clock. */
u64 jit_source__time(const struct jit_source *source, const struct jit_placement *placement);

/* The process that @placement is for: the dump's own, or a child that writes to it too. */
pid_t jit_source__pid(const struct jit_source *source, const struct jit_placement *placement);

/* The path of @function's object, in the folder of @dump_path. */
void jit_source__object_name(const struct jit_source *source, const struct jit_function *function,
			     const char *dump_path, char *buf, size_t size);

/* A new reference to a mapping of placement @idx, whose object exists only in memory. */
struct map *jit_source__map(struct jit_source *source, size_t idx);

void machine__free_jit_sources(struct machine *machine);

#endif /* __PERF_RESOLVE_SOURCE_H */
