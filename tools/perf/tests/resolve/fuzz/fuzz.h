/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_RESOLVE_FUZZ_H
#define __PERF_TESTS_RESOLVE_FUZZ_H

#include <assert.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

#include "resolve/object/file.h"

struct map;
struct unwind_abi;
struct unwind_rule;
struct unwind_stack;
struct unwind_state;

/* Each other file of this folder is one libFuzzer target, and defines this. */
void fuzz(const u8 *data, size_t size);

/* Take an integer of @width bytes off the front of the input. 0 once that has run out. */
u64 fuzz__take(const u8 **data, size_t *size, size_t width);

/* Read all of @string, if it is not NULL, so that a sanitizer sees a bad one. */
void fuzz__read_string(const char *string);

/* The path of a file that holds @data, until the next call. */
const char *fuzz__file(const u8 *data, size_t size);

/* An ELF file, and a mapping of it at address 0. */
struct fuzz_object {
	struct object_file *file;
	struct map *map;
};

/* Return: false, with nothing to free, if @data is no ELF file that perf would use. */
bool fuzz_object__init(struct fuzz_object *object, const char *name, const u8 *data, size_t size);
void fuzz_object__exit(struct fuzz_object *object);

/* Call @fn for file offsets all over the object's code, but not for more than a few hundred. */
void fuzz_object__visit_offsets(const struct fuzz_object *object,
				void (*fn)(const struct fuzz_object *object, u64 file_offset));

/* Ask for the lines and inlined calls at @file_offset. */
void fuzz_object__find_lines(const struct fuzz_object *object, u64 file_offset);

/* Find the rule at @file_offset, and step by it. */
void fuzz_object__step(const struct fuzz_object *object, u64 file_offset);

/* A frame whose registers all point into @stack, which is made of @data. */
void fuzz__state(struct unwind_state *state, struct unwind_stack *stack,
		 const struct unwind_abi *abi, const u8 *data, size_t size);

/* Step by @rule from such a frame, and check that the stack pointer moves the right way. */
void fuzz__step(const struct unwind_rule *rule, const struct unwind_abi *abi, const u8 *data,
		size_t size);

#endif /* __PERF_TESTS_RESOLVE_FUZZ_H */
