// SPDX-License-Identifier: GPL-2.0
/* The .dwp package of ./split, a program with split DWARF. */
#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	static struct object_file *program;
	const char *input = fuzz__file(data, size);
	struct fuzz_object object;

	if (!program) {
		program = object_file__open("split", 0);
		unlink("split.dwp");
		if (!program || symlink(input, "split.dwp"))
			abort();
	}
	if (!fuzz_object__init(&object, "./split", program->data, program->size))
		abort();
	fuzz_object__visit_offsets(&object, fuzz_object__find_lines);
	fuzz_object__exit(&object);
}
