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
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/vdso.h"
#ifdef HAVE_LIBDW_SUPPORT
#include <dwarf.h>

#include "dwarf-image.h"
#include "resolve/lines/split.h"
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
	/* Its kallsyms also names the code of a module that has no file. */
	if (kernel && sample->cpumode == PERF_RECORD_MISC_KERNEL)
		dso__set_hit(map__dso(kernel));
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
/* A file to add under @name. */
struct companion {
	struct entry *entry;
	char name[PATH_MAX];
};

static bool add_companion(struct object_file *file, void *arg)
{
	struct companion *companion = arg;
	bool is_elf = file->elf;

	if (is_elf)
		entry__add(companion->entry, file, companion->name);
	object_file__delete(file);
	return is_elf;
}

static void entry__add_dwo_files(struct entry *entry, struct object_file *source)
{
	struct companion dwo = { .entry = entry };
	struct dwarf_section section;
	struct dwarf_file file;
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	u8 type;

	/* Skeletons need this section, and opening DWARF can mean inflating all of it. */
	if (!dwarf_section__init(&section, source, ".debug_addr") ||
	    !dwarf_file__init(&file, entry->dso, source, /*whole=*/false))
		return;
	while (!dwarf_get_units(file.dwarf, cu, &cu, NULL, &type, &die, NULL)) {
		if (type == DW_UT_skeleton &&
		    skeleton__cached_name(&die, dwo.name, sizeof(dwo.name)))
			skeleton__find_dwo(&die, entry->dso, source, add_companion, &dwo);
	}
	dwarf_file__exit(&file);
}

/* The files that DWARF refers to by name are also looked for beside it. */
static void entry__add_companions(struct entry *entry, struct object_file *dwarf)
{
	const char *link = NULL;
	struct object_file *dwz = dwarf_file__find_supplementary(entry->dso, dwarf, &link);
	struct companion package = { .entry = entry };

	if (dwz)
		entry__add(entry, dwz, perf_basename(link));
	scnprintf(package.name, sizeof(package.name), "%s.dwp",
		  perf_basename(dso__long_name(entry->dso)));
	if (!dso__find_beside(entry->dso, dwarf, package.name, add_companion, &package))
		entry__add_dwo_files(entry, dwarf);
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
	bool is_kernel = kernel && RC_CHK_EQUAL(dso, map__dso(kernel));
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

	if (is_kernel)
		entry.err = machine__cache_kallsyms(machine);
	entry__add_files(&entry);

	if (entry.err)
		pr_warning("Cannot add %s to %s: %s.\n", dso__long_name(dso), buildid_dir,
			   str_error_r(-entry.err, path, sizeof(path)));
	else if ((is_kernel || dso__has_files(dso)) && !build_id_cache__cached(entry.build_id))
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
