// SPDX-License-Identifier: GPL-2.0
/* An ELF file: its source lines and inlined calls. */
#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	struct fuzz_object object;

	if (!fuzz_object__init(&object, "/input", data, size))
		return;
	fuzz_object__visit_offsets(&object, fuzz_object__find_lines);
	fuzz_object__exit(&object);
}
