// SPDX-License-Identifier: GPL-2.0
/* An ELF file: the rule for each address, from whichever table has one, and a step by it. */
#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	struct fuzz_object object;

	if (!fuzz_object__init(&object, "/input", data, size))
		return;
	fuzz_object__visit_offsets(&object, fuzz_object__step);
	fuzz_object__exit(&object);
}
