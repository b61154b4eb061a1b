/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_OBJECT_H
#define __PERF_RESOLVE_OBJECT_H

#include "file.h"

struct dso;
struct machine;
struct map;

/*
 * Which file does what for a dso. Everything that reads a dso's code, symbols
 * or debug info asks here, so all of them agree, and none sees a file that is
 * not the recorded one. A file is looked for when its role is first wanted,
 * and lives as long as the dso. Documentation/files.md has the order.
 */

/* False for a dso that no file stands behind: kallsyms, kcore, BPF, a perf map. */
bool dso__has_files(struct dso *dso);

/* The file that serves @dso in @role, or NULL with errno set. debuginfod is asked last. */
struct object_file *dso__file(struct dso *dso, enum object_role role);

/* The same without debuginfod, for a dso that may have no samples. */
struct object_file *dso__local_file(struct dso *dso, enum object_role role);

/* The file in which objdump gets both code and DWARF: if need be, the two joined in memory. */
struct object_file *dso__unstripped_file(struct dso *dso);

/* The table of the runtime file. Never NULL, but empty if that is unknown. */
const struct elf_layout *dso__layout(struct dso *dso);

/* Work out the layout of a module, or from @map that of a dso with only a debug file. */
void dso__infer_layout(struct dso *dso, const struct map *map);

/**
 * dso__open_candidate - Open a file of the caller's choice, with the usual checks.
 *
 * Return: the file, which belongs to @dso, or NULL with dso__load_errno() set.
 */
struct object_file *dso__open_candidate(struct dso *dso, const char *path,
					enum dso_binary_type origin);

/* Give @file, from dso__open_candidate(), every role that it can serve. */
void dso__use_file(struct dso *dso, struct object_file *file);

/* Make @file, which now belongs to @dso, the only one that it has. */
void dso__adopt_file(struct dso *dso, struct object_file *file);

/**
 * dso__supplementary_file - The dwz file that @user's DWARF refers to, or NULL.
 * @name: The path in the link, often relative to where @user was installed.
 * @bid: The build id in the link. If it is empty, the caller must check the file.
 */
struct object_file *dso__supplementary_file(struct dso *dso, const struct object_file *user,
					    const char *name, const struct build_id *bid);

/**
 * dso__find_beside - Offer @fn each file that @name may mean, until it takes one.
 * @name: A path from @user's DWARF, such as that of a .dwo file.
 * @fn: Returns true to stop. It owns the file either way.
 */
bool dso__find_beside(struct dso *dso, const struct object_file *user, const char *name,
		      bool (*fn)(struct object_file *file, void *arg), void *arg);

/* Make @file, from dso__find_beside(), one of @dso's candidates, so that its fault is known. */
struct object_file *dso__keep_file(struct dso *dso, struct object_file *file);

/* The files found so far, used or rejected, in the order of finding. NULL past the last. */
struct object_file *dso__candidate(struct dso *dso, size_t idx);

/* The machine whose recording names @dso, or NULL. */
struct machine *dso__machine(struct dso *dso);

/* Make @dso, which stands for one section of kernel or module @owner, use @owner's files. */
void dso__share_files(struct dso *dso, struct dso *owner);

void dso__free_files(struct dso *dso);

#endif /* __PERF_RESOLVE_OBJECT_H */
