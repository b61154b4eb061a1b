/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_STAND_IN_H
#define __PERF_RESOLVE_STAND_IN_H

#include "dwarf-file.h"

/**
 * stand_in__open - Make a file of one childless unit, with the lines and addresses of @unit.
 * @file: Set to a file for dwarf_file__exit(). It borrows from @of, which is @unit's.
 * @dwo_path: NULL or, if @unit is a skeleton, the file of its other half.
 * @die: Set to the DIE of the new unit or, with @dwo_path, of that other half.
 *
 * libdw frees a line table only with its file. And it joins a split unit with
 * its skeleton only when it opens the path that the skeleton names. A stand-in
 * is a file that can be closed, and names the path of our choice.
 */
bool stand_in__open(struct dwarf_file *file, const struct dwarf_file *of, Dwarf_Die *unit,
		    const char *dwo_path, Dwarf_Die *die);

#endif /* __PERF_RESOLVE_STAND_IN_H */
