// SPDX-License-Identifier: GPL-2.0
#include "archive.h"

#include <errno.h>
#include <fcntl.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "object.h"
#include "resolve/kernel/running.h"
#include "util/debug.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/path.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/vdso.h"
#ifdef HAVE_LIBDW_SUPPORT
#include "resolve/lines/dwarf-file.h"
#endif

/* A dso's folder in the cache. @err is the first failure to add to it. */
struct entry {
	struct dso *dso;
	char build_id[SBUILD_ID_SIZE];
	char dir[PATH_MAX];
	int err;
};

int archive__mark_dso_hit(const struct perf_tool *tool, union perf_event *event,
			  struct perf_sample *sample, struct machine *machine)
{
	struct map *kernel = machine__kernel_map(machine);

	if (kernel)
		dso__set_loaded(map__dso(kernel));
	return build_id__mark_dso_hit(tool, event, sample, machine);
}

/* Under another name first, so that no reader sees half a file. */
static int write_copy(const struct object_file *file, const char *path)
{
	char partial[PATH_MAX];
	struct stat st;
	int fd, err = 0;

	scnprintf(partial, sizeof(partial), "%s.XXXXXX", path);
	fd = mkstemp(partial);
	if (fd < 0)
		return -errno;
	if (writen(fd, file->data, file->size) < 0 ||
	    fchmod(fd, stat(file->path, &st) ? 0644 : st.st_mode & 0666) || rename(partial, path)) {
		err = -errno;
		unlink(partial);
	}
	close(fd);
	return err;
}

/* A file that is there already stays. */
static void entry__add(struct entry *entry, const struct object_file *file, const char *name)
{
	char path[PATH_MAX];

	path__join(path, sizeof(path), entry->dir, name);
	if (entry->err || !file || !access(path, F_OK))
		return;
	if (!file->on_disk || linkat(AT_FDCWD, file->path, AT_FDCWD, path, AT_SYMLINK_FOLLOW))
		entry->err = write_copy(file, path);
}

#ifdef HAVE_LIBDW_SUPPORT
static bool add_package(struct object_file *file, void *entry)
{
	bool is_elf = file->elf;

	if (is_elf)
		entry__add(entry, file, perf_basename(file->path));
	object_file__delete(file);
	return is_elf;
}

/* The files that DWARF refers to by name are also looked for beside it. */
static void entry__add_companions(struct entry *entry, struct object_file *dwarf)
{
	const char *link = NULL;
	struct object_file *dwz = dwarf_file__find_supplementary(entry->dso, dwarf, &link);
	char package[PATH_MAX];

	if (dwz)
		entry__add(entry, dwz, perf_basename(link));
	scnprintf(package, sizeof(package), "%s.dwp", perf_basename(dso__long_name(entry->dso)));
	dso__find_beside(entry->dso, dwarf, package, add_package, entry);
}
#else
static void entry__add_companions(struct entry *entry __maybe_unused,
				  struct object_file *dwarf __maybe_unused)
{
}
#endif

/* The separate file that does most, or NULL. MiniDebugInfo travels inside the image. */
static struct object_file *separate_file(struct dso *dso, const struct object_file *image)
{
	static const enum object_role roles[] = { OBJECT_DWARF, OBJECT_SYMBOLS,
						  OBJECT_DEBUG_FRAME };

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		struct object_file *file = dso__file(dso, roles[i]);

		if (file && !object_file__has(image, roles[i]) &&
		    file->origin != DSO_BINARY_TYPE__GNU_DEBUGDATA)
			return file;
	}
	return NULL;
}

static void entry__add_files(struct entry *entry)
{
	struct dso *dso = entry->dso;
	struct object_file *image = dso__file(dso, OBJECT_IMAGE),
			   *debug = separate_file(dso, image);
	struct object_file *first = image ?: debug, *dwarf = dso__file(dso, OBJECT_DWARF);
	bool is_vdso = dso__is_vdso(dso);

	if (!first)
		return;
	if (!build_id_cache__cached(entry->build_id) &&
	    build_id_cache__add(entry->build_id, first->path, first->path, /*nsi=*/NULL,
				/*is_kallsyms=*/false, is_vdso, dso__long_name(dso),
				/*root_dir=*/NULL))
		entry->err = -errno;
	entry__add(entry, image, is_vdso ? "vdso" : "elf");
	entry__add(entry, debug, "debug");
	if (dwarf)
		entry__add_companions(entry, dwarf);
}

static int cache_dso(struct dso *dso, struct machine *machine, void *with_hits)
{
	struct map *kernel = machine__kernel_map(machine);
	struct entry entry = { .dso = dso };
	char path[PATH_MAX];

	if (*(bool *)with_hits && !dso__hit(dso))
		return 0;
	if (!dso__has_build_id(dso)) {
		if (!dso__kernel(dso) && dso__local_file(dso, OBJECT_IMAGE))
			pr_warning("%s has no build id, so it cannot be cached.\n",
				   dso__long_name(dso));
		return 0;
	}
	build_id__snprintf(dso__bid(dso), entry.build_id, sizeof(entry.build_id));
	build_id_cache__linkname(entry.build_id, entry.dir, sizeof(entry.dir));

	if (kernel && RC_CHK_EQUAL(dso, map__dso(kernel)) &&
	    !build_id_cache__kallsyms_path(entry.build_id, path, sizeof(path)) &&
	    machine__is_running_kernel(machine) &&
	    build_id_cache__add_s(entry.build_id, DSO__NAME_KALLSYMS, /*nsi=*/NULL,
				  /*is_kallsyms=*/true, /*is_vdso=*/false))
		entry.err = -errno;
	entry__add_files(&entry);

	if (entry.err)
		pr_warning("Cannot add %s to %s: %s.\n", dso__long_name(dso), buildid_dir,
			   str_error_r(-entry.err, path, sizeof(path)));
	else if (dso__has_files(dso) && !build_id_cache__cached(entry.build_id))
		pr_warning("%s was not found with build id %s.\n", dso__long_name(dso),
			   entry.build_id);
	return 0;
}

int perf_session__cache_files(struct perf_session *session, bool with_hits)
{
	struct map *kernel = machine__kernel_map(&session->machines.host);

	if (kernel && dso__has_build_id(map__dso(kernel)) && dso__hit(map__dso(kernel)))
		dso__load_vmlinux_path(map__dso(kernel), kernel);
	return __perf_session__cache_build_ids(session, cache_dso, &with_hits);
}
