// SPDX-License-Identifier: GPL-2.0
/* A jitdump, whole and as it grows, and the object of each of its functions. */
#include <stdlib.h>

#include "fuzz.h"
#include "resolve/jit/image.h"

#define MAX_OBJECTS 4

static void make_object(const struct jitdump *dump, const struct jit_function *function)
{
	struct elf_format format = {
		.e_machine = dump->e_machine,
		.is_64_bit = jitdump__is_64_bit(dump, /*otherwise=*/true),
		.big_endian = dump->big_endian,
	};
	struct fuzz_object object;
	struct build_id bid;
	size_t size;
	u8 *image = jit_image__new(dump, function, &format, &bid, &size);

	/* Whatever the dump holds, what we write from it is sound. */
	if (!image || !fuzz_object__init(&object, "/input", image, size) || object.file->fault)
		abort();
	fuzz_object__find_lines(&object, JIT_IMAGE__TEXT_OFFSET + function->size / 2);
	fuzz_object__step(&object, JIT_IMAGE__TEXT_OFFSET + function->size / 2);
	assert(object.file->fault != OBJECT_FAULT__BAD_DWARF);
	fuzz_object__exit(&object);
	free(image);
}

void fuzz(const u8 *data, size_t size)
{
	struct jitdump dump = {}, growing = {};

	jitdump__read(&dump, data, size);
	jitdump__read(&growing, data, size / 2);
	jitdump__read(&growing, data, size);
	assert(growing.stopped || growing.nr_placements == dump.nr_placements);

	for (size_t i = 0; i < dump.nr_placements; i++) {
		assert(dump.placements[i].function < dump.nr_functions);
		assert(!i || dump.placements[i - 1].time <= dump.placements[i].time);
	}
	for (size_t i = 0; i < dump.nr_functions && i < MAX_OBJECTS; i++)
		make_object(&dump, &dump.functions[i]);
	jitdump__exit(&dump);
	jitdump__exit(&growing);
}
