/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_WHOLE_H
#define __PERF_RESOLVE_WHOLE_H

#include "dwarf-file.h"

/*
 * A dso's DWARF for perf probe and for data types, which search DIEs by
 * themselves. It lives as long as the dso, and so does each Dwarf_Die of it.
 */

/* NULL if @dso has none. The functions below need it to have some. */
const struct dwarf_file *dso__whole_dwarf(struct dso *dso);

/* The @idx-th compilation unit, or the one at @address, wherever its DIEs are kept. */
bool dso__dwarf_unit(struct dso *dso, size_t idx, Dwarf_Die *unit);
bool dso__dwarf_unit_at(struct dso *dso, u64 address, Dwarf_Die *unit);

/* The next @unit, other than its own, into which @function is inlined. @pos is 0 at first. */
bool dso__next_inliner(struct dso *dso, Dwarf_Die *function, u32 *pos, Dwarf_Die *unit);

/* The .eh_frame of the code, which a separate debug file lacks. For dwarf_cfi_end(), or NULL. */
Dwarf_CFI *dso__dwarf_eh_frame(struct dso *dso);

/*
 * Between an address in the DWARF and the file offset by which @dso keeps its
 * symbols. The address is the vaddr, but for a module, whose sections libdw
 * has placed. One that the kernel has loaded needs map__load() first.
 */
bool dso__dwarf_to_file_offset(struct dso *dso, u64 address, u64 *file_offset);
bool dso__file_offset_to_dwarf(struct dso *dso, u64 file_offset, u64 *address);

#endif /* __PERF_RESOLVE_WHOLE_H */
