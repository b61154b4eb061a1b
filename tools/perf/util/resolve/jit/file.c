// SPDX-License-Identifier: GPL-2.0
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/blake2s.h"
#include "util/build-id.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/machine.h"
#include "util/namespaces.h"
#include "util/path.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/thread.h"

#define NOT_OWNED "not owned by current user or root (use -f to override)"

static u64 make_key(pid_t pid, u64 addr, u64 time)
{
	struct blake2s_ctx hash;
	char text[64];
	__le64 key;

	/* As text, so that a host of either byte order gets the same. */
	blake2s_init(&hash, sizeof(key));
	blake2s_update(&hash, (u8 *)text,
		       scnprintf(text, sizeof(text), "%d %" PRIx64 " %" PRIu64, pid, addr, time));
	blake2s_final(&hash, (u8 *)&key);
	return le64_to_cpu(key);
}

struct jit_file *thread__new_jit_file(struct thread *thread, const char *recorded,
				      const char *own_name, u64 addr)
{
	struct machine *machine = maps__machine(thread__maps(thread));
	const struct nsinfo *nsi = thread__nsinfo(thread);
	struct jit_file *file = zalloc(sizeof(*file));

	if (!file)
		return NULL;
	file->machine = machine;
	file->pid = thread__pid(thread);
	file->key = make_key(file->pid, addr, machine->jit.now);
	file->recorded = strdup(recorded);
	if (!file->recorded) {
		free(file);
		return NULL;
	}
	if (nsi && (nsinfo__need_setns(nsi) || nsinfo__nstgid(nsi) != nsinfo__tgid(nsi)) &&
	    asprintf(&file->in_container, "/proc/%d/root%s", nsinfo__pid(nsi), own_name) < 0)
		file->in_container = NULL;

	file->next = machine->jit.files;
	machine->jit.files = file;
	return file;
}

void machine__free_jit_files(struct machine *machine)
{
	struct jit_file *file;

	while ((file = machine->jit.files)) {
		machine->jit.files = file->next;
		free(file->recorded);
		free(file->in_container);
		free(file->path);
		free(file);
	}
}

static const struct perf_data *jit_file__data(const struct jit_file *file)
{
	const struct machines *machines = file->machine->machines;

	return machines && machines->session ? machines->session->data : NULL;
}

static void archive_name(const struct jit_file *file, char *buf, size_t size)
{
	scnprintf(buf, size, ".jit/%016" PRIx64 "/%s", file->key, perf_basename(file->recorded));
}

static bool try_path(struct jit_file *file, bool is_copy, const char *dir, int dir_len,
		     const char *name)
{
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%.*s%s", dir_len, dir, name);
	if (access(path, F_OK))
		return false;
	file->path = strdup(path);
	file->is_copy = is_copy;
	return file->path;
}

bool jit_file__exists(struct jit_file *file)
{
	const struct perf_data *data = jit_file__data(file);
	const char *recording = data && !data->is_pipe ? data->path : NULL;
	char name[PATH_MAX] = "/";

	zfree(&file->path);
	/* On another machine, the recorded path may be that of another process's file. */
	archive_name(file, name + 1, sizeof(name) - 1);
	if (try_path(file, true, buildid_dir, INT_MAX, name))
		return true;
	if (symbol_conf.symfs[0]) {
		symbol__join_symfs(name, file->recorded);
		if (try_path(file, false, "", 0, name))
			return true;
	}
	if (file->in_container && try_path(file, false, "", 0, file->in_container))
		return true;
	/* Out here, a name with a container's pid is that of another process's file. */
	if (!(file->in_container && file->has_inner_pid) &&
	    try_path(file, false, "", 0, file->recorded))
		return true;
	return recording && try_path(file, true, recording, perf_basename(recording) - recording,
				     perf_basename(file->recorded));
}

static bool is_in_shared_folder(const struct jit_file *file)
{
	char dir[PATH_MAX];
	struct stat st;

	scnprintf(dir, sizeof(dir), "%.*s.", (int)(perf_basename(file->path) - file->path),
		  file->path);
	return strstarts(file->path, "/tmp/") || (!stat(dir, &st) && (st.st_mode & 0002));
}

/* Anyone can put a file of the right name in /tmp. */
static bool may_trust(const struct jit_file *file, uid_t owner)
{
	const struct perf_data *data = jit_file__data(file);
	char process[32];
	struct stat st;

	if (!owner || owner == geteuid() || symbol_conf.force || (data && data->force))
		return true;
	scnprintf(process, sizeof(process), "/proc/%d", file->pid);
	return (!stat(process, &st) && st.st_uid == owner) || !is_in_shared_folder(file);
}

static const char *check(const struct jit_file *file, const struct stat *st)
{
	if (!S_ISREG(st->st_mode))
		return "not a regular file";
	if (!may_trust(file, st->st_uid))
		return NOT_OWNED;
	return NULL;
}

int jit_file__open(struct jit_file *file)
{
	const char *fault;
	struct stat st;
	int fd = -1;

	if (!jit_file__exists(file)) {
		/* Most programs that make code write no perf map, and promise none. */
		if (file->source)
			jit_file__complain(file, "not found");
		file->fault = "not found";
		return -1;
	}

	/* Look first, since opening a device can do anything, and again at what was opened. */
	fault = stat(file->path, &st) ? strerror(errno) : check(file, &st);
	if (!fault && !lstat(file->path, &st) && !may_trust(file, st.st_uid))
		fault = NOT_OWNED;
	if (!fault) {
		fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
		fault = fd < 0 || fstat(fd, &st) ? strerror(errno) : check(file, &st);
	}
	if (!fault)
		return fd;
	if (fd >= 0)
		close(fd);
	jit_file__complain(file, fault);
	return -1;
}

void jit_file__complain(struct jit_file *file, const char *fault)
{
	if (!file->fault)
		pr_warning("%s: %s. JIT code of process %d may have no names.\n",
			   file->path ?: file->recorded, fault, file->pid);
	file->fault = file->fault ?: fault;
}

void machine__fprintf_jit_files(struct machine *machine, FILE *fp)
{
	char name[PATH_MAX];

	for (struct jit_file *file = machine->jit.files; file; file = file->next) {
		int fd = jit_file__open(file);

		if (fd < 0)
			continue;
		close(fd);
		archive_name(file, name, sizeof(name));
		if (strchr(file->path, '\n'))
			jit_file__complain(file, "has a line break in its path");
		else
			fprintf(fp, "%s %s\n", name, file->path);
	}
}
