/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_X86_H
#define __PERF_RESOLVE_X86_H

#include "abi.h"

/* Reading x86 code that has no CFI. */

/* No more of a function than this is read. */
#define X86__MAX_SCAN 0x10000

/**
 * x86__prologue_rule - Follow the stack pointer from a function's entry to @offset.
 * @code: The function's first byte, and @size bytes from there.
 *
 * Return: false if the function has set up a frame pointer by then, or does
 * something to the stack pointer that cannot be followed.
 */
bool x86__prologue_rule(const struct unwind_abi *abi, const u8 *code, size_t size, size_t offset,
			struct unwind_rule *rule);

/* The rule @offset bytes into the PLT stub or header at @code. */
bool x86__plt_rule(const struct unwind_abi *abi, const u8 *code, size_t size, size_t offset,
		   struct unwind_rule *rule);

/* The rule anywhere in the i386 thunk, "mov (%esp), %reg; ret", if one starts at @code. */
bool x86__thunk_rule(const struct unwind_abi *abi, const u8 *code, size_t size,
		     struct unwind_rule *rule);

#define X86__THUNK_RETURN 3

/* Can a call instruction end with the @size bytes at @code? */
bool x86__ends_with_call(const struct unwind_abi *abi, const u8 *code, size_t size);

#define X86__MAX_CALL_SIZE 8

#endif /* __PERF_RESOLVE_X86_H */
