// SPDX-License-Identifier: GPL-2.0
/* The places where a dso's files may be, and the order in which they are tried. */
#include "search.h"

#include <dirent.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <unistd.h>

#include "debuginfod.h"
#include "elf-file.h"
#include "util/namespaces.h"
#include "util/path.h"
#include "util/symbol.h"
#include "util/util.h"
#include "util/vdso.h"
#include "zip.h"

/**
 * struct walk - One pass over the places.
 * @best: The first whole file that can serve @role, or else the first damaged one.
 */
struct walk {
	struct object_search *search;
	enum object_role role;
	struct object_file *best;
};

static bool walk__done(const struct walk *walk)
{
	return walk->best && !walk->best->fault;
}

static void walk__offer(struct walk *walk, struct object_file *file)
{
	if (!walk__done(walk) && object_file__has(file, walk->role) &&
	    (!walk->best || !file->fault))
		walk->best = file;
}

struct object_file *object_search__keep(struct object_search *search, struct object_file *file,
					enum dso_binary_type origin)
{
	if (!file)
		return NULL;
	if (realloc_array_as_needed(search->files, search->allocated, search->nr_files, NULL)) {
		object_file__delete(file);
		return NULL;
	}
	file->origin = origin;
	search->files[search->nr_files++] = file;
	return file;
}

static struct object_file *admit(struct object_search *search, struct object_file *file,
				 enum dso_binary_type origin)
{
	if (file && file->roles) {
		enum object_fault fault = object_search__check(search, file, origin);

		if (fault)
			object_file__reject(file, fault);
	}
	return object_search__keep(search, file, origin);
}

struct object_file *object_search__recall(const struct object_search *search, const char *path)
{
	for (size_t i = 0; i < search->nr_files; i++) {
		if (!strcmp(search->files[i]->path, path))
			return search->files[i];
	}
	return NULL;
}

struct object_file *object_search__open(struct object_search *search, const char *path,
					enum dso_binary_type origin)
{
	struct object_file *file = object_search__recall(search, path);

	if (file)
		return file;
	file = object_file__open(path, dso__comp(search->dso)) ?: zip__open_member(path);
	if (file && file->open_errno == EMFILE) {
		search->starved = true;
		object_file__delete(file);
		return NULL;
	}
	return admit(search, file, origin);
}

bool object_search__rooted(const struct object_search *search, const char *path, int nth, char *buf,
			   size_t size)
{
	const struct nsinfo *nsi = dso__nsinfo(search->dso);
	char *in_chroot;

	if (!nsi || symbol_conf.symfs[0] || path[0] != '/') {
		strlcpy(buf, path, size);
		return nth == 0;
	}

	if (nsinfo__need_setns(nsi)) {
		if (nth == 0)
			scnprintf(buf, size, "/proc/%d/root%s", nsinfo__pid(nsi), path);
		else
			strlcpy(buf, path, size);
		/* Outside the container, only a build id can show that a file is the same. */
		return nth == 0 || (nth == 1 && build_id__is_defined(&search->build_id));
	}

	if (nth == 0) {
		strlcpy(buf, path, size);
		return true;
	}
	in_chroot = nth == 1 ? dso__filename_with_chroot(search->dso, path) : NULL;
	if (!in_chroot)
		return false;
	strlcpy(buf, in_chroot, size);
	free(in_chroot);
	return true;
}

static void try_host_path(struct walk *walk, const char *path, enum dso_binary_type origin)
{
	if (!walk__done(walk))
		walk__offer(walk, object_search__open(walk->search, path, origin));
}

static void try_path(struct walk *walk, const char *path, enum dso_binary_type origin)
{
	char rooted[PATH_MAX];

	for (int nth = 0; !walk__done(walk); nth++) {
		if (!object_search__rooted(walk->search, path, nth, rooted, sizeof(rooted)))
			break;
		try_host_path(walk, rooted, origin);
	}
}

/* Try the path that perf's naming rule for @type gives. */
static void try_named(struct walk *walk, enum dso_binary_type type)
{
	char path[PATH_MAX];

	if (!dso__read_binary_type_filename(walk->search->dso, type, "", path, sizeof(path)))
		try_path(walk, path, type);
}

/* The path of a file that is named for the build id: @dir/.build-id/ab/cdef@suffix. */
static void build_id_path(const struct build_id *bid, const char *dir, const char *suffix,
			  char *path)
{
	char hex[SBUILD_ID_SIZE];

	build_id__snprintf(bid, hex, sizeof(hex));
	scnprintf(path, PATH_MAX, "%s/.build-id/%.2s/%s%s", dir, hex, hex + 2, suffix);
}

void build_id__debug_path(const struct build_id *bid, char *path)
{
	build_id_path(bid, SYSTEM_DEBUG_DIR, ".debug", path);
}

static void try_cache_dir(struct walk *walk, const char *dir, enum dso_binary_type type)
{
	const char *name = dso__is_vdso(walk->search->dso) ? "/vdso" : "/elf";
	char path[PATH_MAX];

	/* In the oldest caches the link leads to the file itself, not to a folder. */
	build_id_path(&walk->search->build_id, dir, "", path);
	if (!is_regular_file(path))
		build_id_path(&walk->search->build_id, dir,
			      type == DSO_BINARY_TYPE__BUILD_ID_CACHE ? name : "/debug", path);
	try_host_path(walk, path, type);
}

static void try_cache(struct walk *walk, enum dso_binary_type type)
{
	char dir[PATH_MAX];

	if (!build_id__is_defined(&walk->search->build_id))
		return;
	try_cache_dir(walk, buildid_dir, type);

	scnprintf(dir, sizeof(dir), "%s/.debug", symbol_conf.symfs);
	if (symbol_conf.symfs[0] && strcmp(dir, buildid_dir))
		try_cache_dir(walk, dir, type);
}

static void try_build_id_dir(struct walk *walk, enum dso_binary_type type)
{
	char path[PATH_MAX], joined[PATH_MAX];

	if (!build_id__is_defined(&walk->search->build_id))
		return;
	build_id__debug_path(&walk->search->build_id, path);
	scnprintf(joined, sizeof(joined), "%s%s", symbol_conf.symfs, path);
	try_path(walk, joined, type);
	if (symbol_conf.symfs_layout_flat) {
		/* There, /usr/lib/debug/.build-id/ has only its last part, which is empty. */
		scnprintf(joined, sizeof(joined), "%s/%s", symbol_conf.symfs,
			  path + strlen(SYSTEM_DEBUG_DIR "/.build-id/"));
		try_path(walk, joined, type);
	}
}

static void try_debuglink(struct walk *walk, enum dso_binary_type type)
{
	static const struct {
		const char *before, *after;
	} dirs[] = { { "", "" }, { "", "/.debug" }, { "/usr/lib/debug", "" } };
	const char *link = walk->search->image ? walk->search->image->debuglink : NULL;
	const char *name = dso__long_name(walk->search->dso);
	char path[PATH_MAX], joined[PATH_MAX];
	int dir_len = perf_basename(name) - name;

	if (!link)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++) {
		scnprintf(path, sizeof(path), "%s%.*s%s/%s", dirs[i].before,
			  dir_len ? dir_len - 1 : 1, dir_len ? name : ".", dirs[i].after, link);
		symbol__join_symfs(joined, path);
		try_path(walk, joined, type);
	}
	try_host_path(walk, link, type);
}

static void try_debugdata(struct walk *walk, enum dso_binary_type type)
{
	struct object_search *search = walk->search;

	/* It is part of the image, so it needs no check of its own. */
	if (walk->role == OBJECT_SYMBOLS && search->image && !walk->best)
		walk__offer(walk,
			    object_search__keep(search, elf_file__open_debugdata(search->image),
						type));
}

/* Distributions keep a module's debug file uncompressed, under the module's path. */
static void try_module_debug(struct walk *walk, enum dso_binary_type type)
{
	static const char *const suffixes[] = { "", ".debug" };
	struct dso *dso = walk->search->dso;
	const char *name = dso__long_name(dso), *end = strrchr(name, '.');
	char path[PATH_MAX], joined[PATH_MAX];

	if (!dso__comp(dso) || !end)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		scnprintf(path, sizeof(path), "/usr/lib/debug%.*s%s", (int)(end - name), name,
			  suffixes[i]);
		symbol__join_symfs(joined, path);
		try_path(walk, joined, type);
	}
}

static void try_recorded_path(struct walk *walk, enum dso_binary_type type)
{
	struct dso *dso = walk->search->dso;

	/* For a module, this type says where it is and how it is compressed. */
	if (dso__is_kmod(dso))
		try_named(walk, dso__symtab_type(dso));
	else if (dso__is_vdso(dso) && dso__long_name(dso)[0] == '/')
		try_host_path(walk, dso__long_name(dso), type);
	else if (!dso__kernel(dso))
		try_named(walk, type);
}

static void try_own_vdso(struct walk *walk, enum dso_binary_type type)
{
	struct object_search *search = walk->search;

	if (dso__is_vdso(search->dso) && build_id__is_defined(&search->build_id) &&
	    !search->own_vdso_tried) {
		search->own_vdso_tried = true;
		walk__offer(walk, admit(search, object_file__own_vdso(), type));
	}
}

/* A live process still holds its deleted files and memfds. */
static void try_process_links(struct walk *walk, enum dso_binary_type type)
{
	static const char *const dirs[] = { "map_files", "fd" };
	const struct nsinfo *nsi = dso__nsinfo(walk->search->dso);
	const char *name = dso__long_name(walk->search->dso);
	char path[PATH_MAX], target[PATH_MAX];

	/* Many memfds can have one name. */
	if (!nsi || !build_id__is_defined(&walk->search->build_id) || !strstr(name, " (deleted)"))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++) {
		int len = scnprintf(path, sizeof(path), "/proc/%d/%s/", nsinfo__pid(nsi), dirs[i]);
		DIR *dir = opendir(path);
		struct dirent *entry;

		if (!dir)
			continue;
		while (!walk__done(walk) && (entry = readdir(dir))) {
			ssize_t size;

			strlcpy(path + len, entry->d_name, sizeof(path) - len);
			size = readlink(path, target, sizeof(target));
			if (size == (ssize_t)strlen(name) && !memcmp(target, name, size))
				try_host_path(walk, path, type);
		}
		closedir(dir);
	}
}

/* A copy in the cache may be older: dwz, for one, changes DWARF but not the build id. */
static void try_image(struct walk *walk, enum dso_binary_type type __maybe_unused)
{
	walk__offer(walk, walk->search->image);
}

static void try_debuginfod(struct walk *walk)
{
	char *path = debuginfod__fetch(&walk->search->build_id, walk->role == OBJECT_IMAGE,
				       dso__short_name(walk->search->dso));

	if (path)
		try_host_path(walk, path, DSO_BINARY_TYPE__BUILDID_DEBUGINFO);
	free(path);
}

struct place {
	void (*try)(struct walk *walk, enum dso_binary_type type);
	enum dso_binary_type type;
};

static const struct place image_places[] = {
	{ try_cache, DSO_BINARY_TYPE__BUILD_ID_CACHE },
	{ try_recorded_path, DSO_BINARY_TYPE__SYSTEM_PATH_DSO },
	{ try_own_vdso, DSO_BINARY_TYPE__SYSTEM_PATH_DSO },
	{ try_process_links, DSO_BINARY_TYPE__SYSTEM_PATH_DSO },
	/* What passes for a debug file is sometimes the whole binary, unstripped. */
	{ try_cache, DSO_BINARY_TYPE__BUILD_ID_CACHE_DEBUGINFO },
	{ try_build_id_dir, DSO_BINARY_TYPE__BUILDID_DEBUGINFO },
	{ NULL, DSO_BINARY_TYPE__NOT_FOUND },
};

static const struct place debug_places[] = {
	{ try_debuglink, DSO_BINARY_TYPE__DEBUGLINK },
	{ try_image, DSO_BINARY_TYPE__SYSTEM_PATH_DSO },
	{ try_cache, DSO_BINARY_TYPE__BUILD_ID_CACHE },
	{ try_cache, DSO_BINARY_TYPE__BUILD_ID_CACHE_DEBUGINFO },
	{ try_named, DSO_BINARY_TYPE__FEDORA_DEBUGINFO },
	{ try_named, DSO_BINARY_TYPE__UBUNTU_DEBUGINFO },
	{ try_module_debug, DSO_BINARY_TYPE__UBUNTU_DEBUGINFO },
	{ try_build_id_dir, DSO_BINARY_TYPE__BUILDID_DEBUGINFO },
	{ try_recorded_path, DSO_BINARY_TYPE__SYSTEM_PATH_DSO },
	{ try_named, DSO_BINARY_TYPE__OPENEMBEDDED_DEBUGINFO },
	{ try_named, DSO_BINARY_TYPE__MIXEDUP_UBUNTU_DEBUGINFO },
	{ NULL, DSO_BINARY_TYPE__NOT_FOUND },
};

struct object_file *object_search__run(struct object_search *search, enum object_role role,
				       bool download)
{
	const struct place *place = role == OBJECT_IMAGE ? image_places : debug_places;
	struct walk walk = { .search = search, .role = role };

	for (; place->try && !walk__done(&walk); place++)
		place->try(&walk, place->type);

	/* The image, or a file found for another role, may have come from elsewhere. */
	for (size_t i = 0; i < search->nr_files; i++)
		walk__offer(&walk, search->files[i]);

	if (download && !walk__done(&walk))
		try_debuginfod(&walk);
	try_debugdata(&walk, DSO_BINARY_TYPE__GNU_DEBUGDATA);
	return walk.best;
}

void object_search__exit(struct object_search *search)
{
	for (size_t i = 0; i < search->nr_files; i++)
		object_file__delete(search->files[i]);
	free(search->files);
}
