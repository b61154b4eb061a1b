/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SEARCH_H
#define __PERF_RESOLVE_SEARCH_H

#include "file.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

/**
 * struct object_search - The hunt for one dso's files. Private to object/.
 * @build_id: What every file must have, if it is defined.
 * @image: The runtime file, once found. It names some of the others.
 * @starved: A file could not be opened for want of a descriptor, which may pass.
 * @files: Every file that was opened, so that none is opened twice.
 */
struct object_search {
	struct dso *dso;
	struct build_id build_id;
	struct object_file *image;
	bool starved;
	bool own_vdso_tried;
	struct object_file **files;
	size_t nr_files;
	size_t allocated;
};

/* Walk the places for @role in order. A whole file is preferred to a damaged one. */
struct object_file *object_search__run(struct object_search *search, enum object_role role,
				       bool download);

/* The file that was opened as @path, or NULL. */
struct object_file *object_search__recall(const struct object_search *search, const char *path);

/* Open @path, or recall it. A file that is not the dso's comes back rejected. */
struct object_file *object_search__open(struct object_search *search, const char *path,
					enum dso_binary_type origin);

/* Keep @file until object_search__exit(). Return: @file, or NULL if that had to be deleted. */
struct object_file *object_search__keep(struct object_search *search, struct object_file *file,
					enum dso_binary_type origin);

/**
 * object_search__rooted - The @nth path here that may be @path of the recorded process.
 *
 * That process may have lived in a container or a chroot.
 *
 * Return: false when there are no more.
 */
bool object_search__rooted(const struct object_search *search, const char *path, int nth, char *buf,
			   size_t size);

void object_search__exit(struct object_search *search);

/* Where distributions put the debug file with @bid. @path has PATH_MAX bytes. */
void build_id__debug_path(const struct build_id *bid, char *path);

/* Why @file is not the one with @bid, or OBJECT_FAULT__NONE. */
enum object_fault object_file__check_build_id(const struct object_file *file,
					      const struct build_id *bid);

/* Why @file does not belong to the dso, or OBJECT_FAULT__NONE. */
enum object_fault object_search__check(const struct object_search *search,
				       const struct object_file *file, enum dso_binary_type origin);

#endif /* __PERF_RESOLVE_SEARCH_H */
