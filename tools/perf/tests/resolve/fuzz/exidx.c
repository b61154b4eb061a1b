// SPDX-License-Identifier: GPL-2.0
/* An Arm exception index, and the table that it points into. */
#include "resolve/unwind/exidx.h"

#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	const struct unwind_abi *abi = unwind_abi__find(EM_ARM, 0, /*is_64_bit=*/false);
	u64 vaddr = fuzz__take(&data, &size, 2), table_size = fuzz__take(&data, &size, 1);
	struct object_file image = { .data = (u8 *)data, .size = size, .big_endian = size % 2 };
	struct unwind_rule rule;

	elf_layout__add(&image.layout, 0, 0, size, size, /*executable=*/true);
	if (exidx__rule(&image, 0, table_size, abi, vaddr, &rule))
		fuzz__step(&rule, abi, data, size);
	elf_layout__exit(&image.layout);
}
