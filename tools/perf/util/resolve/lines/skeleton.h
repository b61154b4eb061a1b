/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SKELETON_H
#define __PERF_RESOLVE_SKELETON_H

#include "dwarf-file.h"
#include "resolve/object/file.h"

/*
 * A split unit takes its lines, addresses and base address from its skeleton.
 * libdw joins the two only when it opens the file that the skeleton names. So
 * it gets a stand-in for the skeleton, which names the file of our choice.
 */

/**
 * skeleton__join - Join @skeleton with the split unit in @other_half.
 * @joined: Set to a file for dwarf_file__exit(). It borrows from @skeleton's, but not from
 *          @other_half.
 * @die: Set to the split unit's DIE.
 */
enum object_fault skeleton__join(Dwarf_Die *skeleton, struct object_file *other_half,
				 struct dwarf_file *joined, Dwarf_Die *die);

#endif /* __PERF_RESOLVE_SKELETON_H */
