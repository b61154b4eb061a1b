// SPDX-License-Identifier: GPL-2.0
/* A zip archive. */
#include "resolve/object/zip.h"

#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	struct object_file archive = { .data = (u8 *)data, .size = size };
	struct zip_member member;

	for (size_t offset = 0; offset < size; offset += size / 8 + 1) {
		if (!zip__member_at(&archive, offset, &member))
			continue;
		assert(member.offset <= offset &&
		       object_file__holds(&archive, member.offset, member.size));
		assert(object_file__holds(&archive, (u8 *)member.name - data, member.name_len));
	}
}
