/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SPLIT_H
#define __PERF_RESOLVE_SPLIT_H

#include "dwarf-file.h"

/*
 * With -gsplit-dwarf the binary has a skeleton of each unit, and its functions
 * are in a .dwo file or a .dwp package. libdw looks for those in too few places
 * and, before 0.191, cannot read a package. So the file is found here, and each
 * unit's share is cut out of it and joined with its skeleton.
 */

/* The binary's package, which is looked for once. Zeroed, it is ready. @source is the dso's. */
struct split_package {
	bool tried;
	struct object_file *source;
	struct object_file *plain;
};

/**
 * split_unit__init - Open the other half of @skeleton, a unit of @binary.
 * @split: Set to a file for dwarf_file__exit().
 * @die: Set to the split unit's DIE.
 */
bool split_unit__init(struct dwarf_file *split, Dwarf_Die *die, struct split_package *package,
		      struct dso *dso, const struct dwarf_file *binary, Dwarf_Die *skeleton);

void split_package__exit(struct split_package *package);

/* Offer @fn each file that may be the .dwo of @skeleton, as dso__find_beside() does. */
bool skeleton__find_dwo(Dwarf_Die *skeleton, struct dso *dso, const struct object_file *binary,
			bool (*fn)(struct object_file *file, void *arg), void *arg);

/* What that file is called in the build-id cache, where those of one binary share a folder. */
bool skeleton__cached_name(Dwarf_Die *skeleton, char *buf, size_t size);

#endif /* __PERF_RESOLVE_SPLIT_H */
