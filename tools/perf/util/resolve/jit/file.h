/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_JIT_FILE_H
#define __PERF_RESOLVE_JIT_FILE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "state.h"

struct machine;
struct thread;

/**
 * struct jit_file - A jitdump or perf map that a recording refers to.
 * @next: The machine's next one.
 * @recorded: Its path on the recorded machine.
 * @in_container: Its path from here, while its process lives in a container. Or NULL.
 * @has_inner_pid: The pid in @recorded is not the one that the recording knows.
 * @key: Stands in for a build id. It comes from the mapping that led to the file.
 * @path: Where jit_file__open() last found it, or NULL.
 * @is_copy: @path is not where the runtime wrote it.
 * @fault: Why all or some of it could not be used, or NULL.
 * @source: For a jitdump, what it holds. NULL for a perf map.
 */
struct jit_file {
	struct jit_file *next;
	struct machine *machine;
	char *recorded;
	char *in_container;
	bool has_inner_pid;
	u64 key;
	pid_t pid;
	char *path;
	bool is_copy;
	const char *fault;
	struct jit_source *source;
};

/**
 * thread__new_jit_file - Note that @thread's process has file @recorded.
 * @own_name: The path as the process itself would give it.
 * @addr: The start of the mapping, made just now, that shows this.
 */
struct jit_file *thread__new_jit_file(struct thread *thread, const char *recorded,
				      const char *own_name, u64 addr);

/* Find and open @file. Returns a descriptor, or -1 with @file->fault set. */
int jit_file__open(struct jit_file *file);

bool jit_file__exists(struct jit_file *file);

/* Set @file->fault, and tell the user if it is the first. */
void jit_file__complain(struct jit_file *file, const char *fault);

/* For perf archive: a line "NAME PATH" for each file, where NAME is its place in the cache. */
void machine__fprintf_jit_files(struct machine *machine, FILE *fp);

void machine__free_jit_files(struct machine *machine);

#endif /* __PERF_RESOLVE_JIT_FILE_H */
