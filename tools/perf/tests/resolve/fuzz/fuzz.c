// SPDX-License-Identifier: GPL-2.0
#include "fuzz.h"

#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "resolve/frames/frame.h"
#include "resolve/object/object.h"
#include "resolve/unwind/step.h"
#include "util/debug.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"

#define OFFSETS_PER_SEGMENT 128
#define MAX_SEGMENTS 4
#define STACK_START 0x10000

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerInitialize(int *argc __maybe_unused, char ***argv __maybe_unused)
{
	page_size = getpagesize();
	perf_quiet_option();
	/* Any other back end would start a program for each input. */
	symbol_conf.addr2line_style[0] = A2L_STYLE_LIBDW;
	return 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz(data, size);
	return 0;
}

u64 fuzz__take(const u8 **data, size_t *size, size_t width)
{
	size_t len = min(width, *size);

	*data += len;
	*size -= len;
	return read_uint(*data - len, len, /*big_endian=*/false);
}

void fuzz__read_string(const char *string)
{
	free(string ? strdup(string) : NULL);
}

const char *fuzz__file(const u8 *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!path[0]) {
		fd = memfd_create("input", MFD_CLOEXEC);
		scnprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, size) || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

bool fuzz_object__init(struct fuzz_object *object, const char *name, const u8 *data, size_t size)
{
	struct dso *dso;

	/* On the heap, where a read past its end is seen. */
	object->file = object_file__from_memory(name, memdup(data, size), size);
	if (!object->file->elf) {
		object_file__delete(object->file);
		return false;
	}

	dso = dso__new(name);
	dso__use_file(dso, object->file);
	object->map = map__new2(0, dso);
	map__set_end(object->map, UINT64_MAX);
	dso__put(dso);
	return true;
}

void fuzz_object__exit(struct fuzz_object *object)
{
	map__put(object->map);
	object_file__delete(object->file);
}

void fuzz_object__visit_offsets(const struct fuzz_object *object,
				void (*fn)(const struct fuzz_object *object, u64 file_offset))
{
	const struct elf_layout *layout = &object->file->layout;

	for (size_t i = 0, nr = 0; i < layout->nr && nr < MAX_SEGMENTS; i++) {
		const struct elf_segment *segment = &layout->segments[i];
		/* Odd, to reach return addresses as well as instructions. */
		u64 step = segment->size / OFFSETS_PER_SEGMENT | 1;

		if (!segment->executable)
			continue;
		for (u64 left = segment->size / step; left--;)
			fn(object, segment->file_offset + left * step);
		nr++;
	}
}

void fuzz_object__find_lines(const struct fuzz_object *object, u64 file_offset)
{
	struct frame *frame = map__frame(object->map, file_offset);
	struct inline_node *inlines = frame__inlines(frame, object->map);
	struct inline_list *call;

	fuzz__read_string(frame__srcline(frame, object->map));
	if (!inlines)
		return;
	list_for_each_entry(call, &inlines->val, list) {
		fuzz__read_string(call->symbol->name);
		fuzz__read_string(call->srcline);
	}
}

void fuzz_object__step(const struct fuzz_object *object, u64 file_offset)
{
	const struct object_file *file = object->file;
	const struct unwind_abi *abi;
	const struct unwind_rule *rule;

	abi = unwind_abi__find(file->e_machine, file->e_flags, file->is_64_bit);
	rule = abi ? frame__rule(map__frame(object->map, file_offset), object->map, abi) : NULL;
	if (rule)
		fuzz__step(rule, abi, file->data, file->size);
}

void fuzz__state(struct unwind_state *state, struct unwind_stack *stack,
		 const struct unwind_abi *abi, const u8 *data, size_t size)
{
	*stack = (struct unwind_stack){
		.data = data,
		.start = STACK_START,
		.size = size,
		.swapped = size % 16 == 8,
	};
	*state = (struct unwind_state){ .abi = abi, .stack = stack, .valid = ~0ULL };
	for (int i = 0; i < UNWIND_NR_REGS; i++)
		state->regs[i] = STACK_START + (i == abi->sp ? 0 : i * sizeof(u64));
}

void fuzz__step(const struct unwind_rule *rule, const struct unwind_abi *abi, const u8 *data,
		size_t size)
{
	struct unwind_stack stack;
	struct unwind_state state;
	struct unwind_step step;

	fuzz__state(&state, &stack, abi, data, size);
	if (unwind_step__try(&step, rule, &state))
		return;
	unwind_step__take(&step, &state);
	assert(rule->signal_frame || state.regs[abi->sp] >= STACK_START);
}
