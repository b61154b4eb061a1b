// SPDX-License-Identifier: GPL-2.0
#include "object.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "debuginfod.h"
#include "module.h"
#include "search.h"
#include "unstrip.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/mutex.h"
#include "util/path.h"
#include "util/symbol.h"
#include "util/util.h"

enum searched {
	SEARCHED__NOWHERE,
	SEARCHED__LOCALLY,
	SEARCHED__EVERYWHERE,
};

/**
 * struct object - The files of one dso.
 * @owner: If set, a reference to the dso whose files this one uses instead.
 * @recorded_id: The dso's build id when the search began.
 * @inferred: The layout, where no image has one.
 * @unstripped: The image and the DWARF file in one, once that has been wanted.
 */
struct object {
	struct dso *owner;
	struct object_search search;
	struct build_id recorded_id;
	struct object_file *chosen[OBJECT_NR_ROLES];
	enum searched searched[OBJECT_NR_ROLES];
	struct elf_layout inferred;
	struct object_file *unstripped;
};

/* One lock for all: searches are rare, and callers may or may not hold the dso's. */
static pthread_mutex_t objects_lock = PTHREAD_MUTEX_INITIALIZER;

struct machine *dso__machine(struct dso *dso)
{
	return dso__dsos(dso) ? container_of(dso__dsos(dso), struct machine, dsos) : NULL;
}

static struct dso *dso__owner(struct dso *dso)
{
	struct object *object = dso__resolved(dso)->object;

	return object && object->owner ? object->owner : dso;
}

bool dso__has_files(struct dso *dso)
{
	dso = dso__owner(dso);
	if (dso__kernel(dso) && !dso__is_kmod(dso))
		return dso__is_vmlinux(dso);
	return dso__is_object_file(dso) && !is_perf_pid_map_name(dso__long_name(dso));
}

static bool same_build_id(const struct build_id *a, const struct build_id *b)
{
	return a->size == b->size && !memcmp(a->data, b->data, a->size);
}

static struct object *dso__object(struct dso *dso)
{
	struct object *object;

	dso = dso__owner(dso);
	object = dso__resolved(dso)->object;

	/* In a pipe, a build id can arrive after a glance at the file, but before its samples. */
	if (object && !dso__loaded(dso) && !same_build_id(&object->recorded_id, dso__bid(dso)) &&
	    !same_build_id(&object->search.build_id, dso__bid(dso))) {
		dso__free_files(dso);
		object = NULL;
	}
	if (object)
		return object;

	object = zalloc(sizeof(*object));
	if (object) {
		object->search.build_id = *dso__bid(dso);
		object->recorded_id = *dso__bid(dso);
	}
	dso__resolved(dso)->object = object;
	return object;
}

static struct object_file *object__file(struct object *object, enum object_role role,
					enum searched extent)
{
	struct object_search *search = &object->search;
	struct object_file *file;

	if (object->chosen[role] || object->searched[role] >= extent)
		return object->chosen[role];
	if (role != OBJECT_IMAGE)
		object__file(object, OBJECT_IMAGE, extent);

	search->starved = false;
	file = object_search__run(search, role, extent == SEARCHED__EVERYWHERE);
	if (role == OBJECT_IMAGE && file) {
		search->image = file;
		if (!build_id__is_defined(&search->build_id))
			search->build_id = file->build_id;
	}
	object->chosen[role] = file;
	if (file || !search->starved)
		object->searched[role] = extent;
	return file;
}

/* Lock, and return the object that serves @dso, or NULL. */
static struct object *object__lock(struct dso *dso)
{
	struct object *object;

	pthread_mutex_lock(&objects_lock);
	object = dso__object(dso);
	/* Not kept between calls: with reference-count checking, each reference differs. */
	if (object)
		object->search.dso = dso__owner(dso);
	return object;
}

static void object__unlock(void)
{
	pthread_mutex_unlock(&objects_lock);
}

static struct object_file *find_file(struct dso *dso, enum object_role role, enum searched extent)
{
	struct object_file *file = NULL;
	struct object *object;

	errno = ENOENT;
	if (!dso__has_files(dso))
		return NULL;
	object = object__lock(dso);
	if (object)
		file = object__file(object, role, extent);
	errno = object && object->search.starved ? EMFILE : ENOENT;
	object__unlock();
	return file;
}

struct object_file *dso__file(struct dso *dso, enum object_role role)
{
	return find_file(dso, role, SEARCHED__EVERYWHERE);
}

struct object_file *dso__local_file(struct dso *dso, enum object_role role)
{
	return find_file(dso, role, SEARCHED__LOCALLY);
}

struct object_file *dso__unstripped_file(struct dso *dso)
{
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	struct object_file *debug = image ? dso__file(dso, OBJECT_DWARF) : NULL;
	struct object *object;

	/* There objdump finds it, which spares us the copy. */
	if (!debug || strstarts(debug->path, SYSTEM_DEBUG_DIR "/.build-id/"))
		return image;
	if (object_file__has(debug, OBJECT_IMAGE))
		return debug;

	object = object__lock(dso);
	if (!object->unstripped)
		object->unstripped = object_file__unstrip(image, debug);
	object__unlock();
	return object->unstripped ?: image;
}

const struct elf_layout *dso__layout(struct dso *dso)
{
	static const struct elf_layout empty;
	struct object *object = dso__resolved(dso)->object;

	if (!object || !object->searched[OBJECT_IMAGE]) {
		dso__local_file(dso, OBJECT_IMAGE);
		object = dso__resolved(dso)->object;
	}
	if (!object)
		return &empty;
	if (object->inferred.nr || !object->search.image)
		return &object->inferred;
	return &object->search.image->layout;
}

void dso__infer_layout(struct dso *dso, const struct map *map)
{
	struct object_file *image = dso__file(dso, OBJECT_IMAGE);
	struct object_file *file = image ?: dso__file(dso, OBJECT_SYMBOLS);
	struct object *object;

	if (!file || !file->elf)
		return;

	object = object__lock(dso);
	elf_layout__exit(&object->inferred);
	if (dso__is_kmod(dso))
		module__layout(file, &object->inferred);
	else if (!image && (map__prot(map) & PROT_EXEC))
		elf_layout__anchor(&object->inferred, &file->layout, map__pgoff(map),
				   map__size(map));
	object__unlock();
}

struct object_file *dso__open_candidate(struct dso *dso, const char *path,
					enum dso_binary_type origin)
{
	struct object *object = object__lock(dso);
	struct object_file *file = object ? object_search__open(&object->search, path, origin) :
					    NULL;

	object__unlock();
	if (file && file->roles)
		return file;
	*dso__load_errno(dso) = object_file__load_errno(file);
	return NULL;
}

void dso__use_file(struct dso *dso, struct object_file *file)
{
	struct object *object = object__lock(dso);

	for (int role = 0; role < OBJECT_NR_ROLES; role++) {
		object->chosen[role] = object_file__has(file, role) ? file : NULL;
		object->searched[role] = SEARCHED__NOWHERE;
	}
	object->search.image = object->chosen[OBJECT_IMAGE];
	if (!build_id__is_defined(&object->search.build_id))
		object->search.build_id = file->build_id;
	object__unlock();
}

void dso__adopt_file(struct dso *dso, struct object_file *file)
{
	struct object *object = object__lock(dso);

	if (object)
		file = object_search__keep(&object->search, file, DSO_BINARY_TYPE__SYSTEM_PATH_DSO);
	else
		object_file__delete(file);
	object__unlock();
	if (!object || !file)
		return;

	dso__use_file(dso, file);
	for (int role = 0; role < OBJECT_NR_ROLES; role++)
		object->searched[role] = SEARCHED__EVERYWHERE;
}

/* Offer @fn what is at @dir/@name on the recorded machine. */
static bool offer_recorded(struct object_search *search, const char *dir, int dir_len,
			   const char *name, bool (*fn)(struct object_file *file, void *arg),
			   void *arg)
{
	char path[PATH_MAX], joined[PATH_MAX];

	scnprintf(path, sizeof(path), "%.*s%s", dir_len, dir, name);
	symbol__join_symfs(joined, path);
	for (int nth = 0; object_search__rooted(search, joined, nth, path, sizeof(path)); nth++) {
		struct object_file *file = object_file__open(path, 0);

		if (file && fn(file, arg))
			return true;
	}
	return false;
}

/* Offer @fn what is at @name, seen from the folder that @user really lies in. */
static bool offer_relative(const struct object_file *user, const char *name,
			   bool (*fn)(struct object_file *file, void *arg), void *arg)
{
	char real[PATH_MAX], path[PATH_MAX];
	struct object_file *file;

	if (!realpath(user->path, real))
		return false;
	scnprintf(path, sizeof(path), "%.*s%s", (int)(perf_basename(real) - real), real, name);
	file = object_file__open(path, 0);
	return file && fn(file, arg);
}

static bool find_beside(struct object_search *search, const struct object_file *user,
			const char *name, bool (*fn)(struct object_file *file, void *arg),
			void *arg)
{
	const char *binary = dso__long_name(search->dso);
	int dir_len = perf_basename(binary) - binary;

	if (name[0] == '/' ? offer_recorded(search, "", 0, name, fn, arg) :
			     offer_relative(user, name, fn, arg) ||
				     offer_recorded(search, binary, dir_len, name, fn, arg))
		return true;
	/* The build tree may be gone, and the file shipped with the binary or in an archive. */
	return strchr(name, '/') && find_beside(search, user, perf_basename(name), fn, arg);
}

bool dso__find_beside(struct dso *dso, const struct object_file *user, const char *name,
		      bool (*fn)(struct object_file *file, void *arg), void *arg)
{
	struct object_search search = { .dso = dso, .build_id = *dso__bid(dso) };

	return find_beside(&search, user, name, fn, arg);
}

struct object_file *dso__keep_file(struct dso *dso, struct object_file *file)
{
	struct object *object = object__lock(dso);
	struct object_file *kept = object ? object_search__recall(&object->search, file->path) :
					    NULL;

	file->roles = 0;
	if (object && !kept)
		kept = object_search__keep(&object->search, file, DSO_BINARY_TYPE__NOT_FOUND);
	else
		object_file__delete(file);
	object__unlock();
	return kept;
}

struct supplementary {
	struct object_search *search;
	const struct build_id *bid;
	struct object_file *file;
};

static bool take_supplementary(struct object_file *file, void *arg)
{
	struct supplementary *wanted = arg;

	if (file->roles && build_id__is_defined(wanted->bid)) {
		enum object_fault fault = object_file__check_build_id(file, wanted->bid);

		if (fault)
			object_file__reject(file, fault);
	}
	/* It serves the DWARF of other files, and has no role of its own. */
	file->roles = 0;
	file = object_search__keep(wanted->search, file, DSO_BINARY_TYPE__NOT_FOUND);
	if (file && file->elf)
		wanted->file = file;
	return wanted->file;
}

static void find_supplementary_by_id(struct supplementary *wanted)
{
	char name[PATH_MAX];
	struct object_file *file;
	char *path;

	build_id__debug_path(wanted->bid, name);
	if (offer_recorded(wanted->search, "", 0, name, take_supplementary, wanted))
		return;

	path = debuginfod__fetch(wanted->bid, /*executable=*/false,
				 dso__short_name(wanted->search->dso));
	file = path ? object_file__open(path, 0) : NULL;
	if (file)
		take_supplementary(file, wanted);
	free(path);
}

struct object_file *dso__supplementary_file(struct dso *dso, const struct object_file *user,
					    const char *name, const struct build_id *bid)
{
	struct object *object = object__lock(dso);
	struct supplementary wanted = { .search = &object->search, .bid = bid };

	if (!find_beside(wanted.search, user, name, take_supplementary, &wanted) &&
	    build_id__is_defined(bid))
		find_supplementary_by_id(&wanted);
	object__unlock();
	return wanted.file;
}

struct object_file *dso__candidate(struct dso *dso, size_t idx)
{
	struct object *object = dso__resolved(dso__owner(dso))->object;

	return object && idx < object->search.nr_files ? object->search.files[idx] : NULL;
}

void dso__share_files(struct dso *dso, struct dso *owner)
{
	struct object *object = object__lock(dso);

	if (object)
		object->owner = dso__get(owner);
	object__unlock();
}

void dso__free_files(struct dso *dso)
{
	struct object *object = dso__resolved(dso)->object;

	if (!object)
		return;
	object_search__exit(&object->search);
	elf_layout__exit(&object->inferred);
	object_file__delete(object->unstripped);
	dso__put(object->owner);
	zfree(&dso__resolved(dso)->object);
}
