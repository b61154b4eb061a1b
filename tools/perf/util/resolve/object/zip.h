/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ZIP_H
#define __PERF_RESOLVE_ZIP_H

#include <linux/types.h>
#include <stdbool.h>

struct object_file;

/*
 * A library stored uncompressed in a zip archive can be mapped in place, as
 * Android does from an APK. Its name is the archive's, this, and the member's.
 */
#define ZIP_SEPARATOR "!/"

/* @name points into the archive, and is not terminated. */
struct zip_member {
	const char *name;
	size_t name_len;
	u64 offset;
	u64 size;
};

/* Find the stored member whose bytes hold @offset. False too if @archive is no zip. */
bool zip__member_at(const struct object_file *archive, u64 offset, struct zip_member *member);

/* Open "ARCHIVE!/MEMBER". NULL if @path is not of that form, or there is no such member. */
struct object_file *zip__open_member(const char *path);

#endif /* __PERF_RESOLVE_ZIP_H */
