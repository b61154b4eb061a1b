// SPDX-License-Identifier: GPL-2.0
/* A DWARF expression, as libdw hands it over: for each operation an opcode and two numbers. */
#include "resolve/unwind/expr.h"

#include <linux/kernel.h>

#include "fuzz.h"

void fuzz(const u8 *data, size_t size)
{
	const struct unwind_abi *abi = unwind_abi__find(EM_X86_64, 0, size % 2);
	struct unwind_stack stack;
	struct unwind_state state;
	size_t nr = 0;
	Dwarf_Op ops[128];
	u64 value;

	fuzz__state(&state, &stack, abi, data, size);
	for (; size && nr < ARRAY_SIZE(ops); nr++) {
		ops[nr].offset = nr;
		ops[nr].atom = fuzz__take(&data, &size, 1);
		ops[nr].number = (s8)fuzz__take(&data, &size, 1);
		ops[nr].number2 = fuzz__take(&data, &size, 1);
		/* That reaches the ends of the range too. */
		ops[nr].number <<= ops[nr].number2 % 64;
	}
	if (!unwind_expr__eval(ops, nr, &state, &value))
		assert(value == unwind_abi__word(abi, value));
}
