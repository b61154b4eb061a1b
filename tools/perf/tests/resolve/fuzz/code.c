// SPDX-License-Identifier: GPL-2.0
/* Machine code that has no table, read as x86 and as Arm. */
#include <linux/kernel.h>

#include "fuzz.h"
#include "resolve/unwind/arm.h"
#include "resolve/unwind/x86.h"

static void read_as_x86(bool is_64_bit, const u8 *code, size_t size, size_t offset)
{
	const struct unwind_abi *abi = unwind_abi__find(EM_X86_64, 0, is_64_bit);
	size_t call_size = min_t(size_t, size, X86__MAX_CALL_SIZE);
	struct unwind_rule rule;

	if (x86__prologue_rule(abi, code, size, offset, &rule))
		fuzz__step(&rule, abi, code, size);
	if (x86__plt_rule(abi, code, size, offset, &rule))
		fuzz__step(&rule, abi, code, size);
	x86__ends_with_call(abi, code + size - call_size, call_size);
}

static void read_as_arm(const u8 *code, size_t size, size_t offset)
{
	const struct unwind_abi *abi = unwind_abi__find(EM_ARM, 0, /*is_64_bit=*/false);
	struct object_file image = { .data = (u8 *)code, .size = size };
	struct unwind_rule rule;

	elf_layout__add(&image.layout, 0, 0, size, size, /*executable=*/true);
	if (arm__epilogue_rule(&image, abi, offset, &rule))
		fuzz__step(&rule, abi, code, size);
	elf_layout__exit(&image.layout);
}

void fuzz(const u8 *data, size_t size)
{
	size_t offset = fuzz__take(&data, &size, 1);

	read_as_x86(/*is_64_bit=*/true, data, size, offset);
	read_as_x86(/*is_64_bit=*/false, data, size, offset);
	read_as_arm(data, size, offset);
}
