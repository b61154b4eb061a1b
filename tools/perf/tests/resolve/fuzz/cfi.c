// SPDX-License-Identifier: GPL-2.0
/* An ELF file: the rule for each address, from whichever table has one, and a step by it. */
#include "fuzz.h"
#include "resolve/frames/frame.h"
#include "resolve/unwind/abi.h"

static void step(const struct fuzz_object *object, u64 file_offset)
{
	const struct object_file *file = object->file;
	const struct unwind_abi *abi;
	const struct unwind_rule *rule;

	abi = unwind_abi__find(file->e_machine, file->e_flags, file->is_64_bit);
	rule = abi ? frame__rule(map__frame(object->map, file_offset), object->map, abi) : NULL;
	if (rule)
		fuzz__step(rule, abi, file->data, file->size);
}

void fuzz(const u8 *data, size_t size)
{
	struct fuzz_object object;

	if (!fuzz_object__init(&object, "/input", data, size))
		return;
	fuzz_object__visit_offsets(&object, step);
	fuzz_object__exit(&object);
}
