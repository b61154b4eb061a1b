/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_FDE_H
#define __PERF_RESOLVE_FDE_H

#include <linux/types.h>
#include <stdbool.h>

struct object_file;

/* One row of the search table in .eh_frame_hdr. Both are distances from a base. */
struct fde_row {
	s32 code;
	s32 fde;
};

/**
 * object_file__fde_row - The row for @vaddr that a missing .eh_frame_hdr would have.
 * @base: Set to the vaddr from which @row counts.
 *
 * gcc links a static program without that section, and libunwind needs it.
 */
bool object_file__fde_row(struct object_file *file, u64 vaddr, u64 *base, struct fde_row *row);

#endif /* __PERF_RESOLVE_FDE_H */
