/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DUMP_H
#define __PERF_RESOLVE_DUMP_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

/* The reader of the format in Documentation/jitdump-specification.txt. */

#define JITDUMP__MAX_RECORD_SIZE (256U << 20)

/**
 * struct jit_function - One JIT_CODE_LOAD record, with the records that go with it.
 * @index: Its code_index, or another number if an earlier function took that.
 * @addr: Where it was first loaded. Its lines are relative to this.
 * @name: This and the next three are offsets into the dump, and 0 where there is nothing.
 * @unwinding: The contents of .eh_frame, directly followed by those of .eh_frame_hdr.
 * @lines_size: This and the next two were checked when read. The file may have changed since.
 * @extent: Its size, with any unwind information that is mapped after it.
 */
struct jit_function {
	u64 index;
	u64 addr;
	size_t name;
	size_t code;
	size_t lines;
	size_t unwinding;
	u32 lines_size;
	u32 eh_frame_size;
	u32 hdr_size;
	u32 size;
	u32 extent;
};

/* From @time on, @function lies at @addr in process @pid. @order breaks ties in time. */
struct jit_placement {
	u64 time;
	u64 addr;
	u32 function;
	u32 order;
	u32 pid;
	u32 tid;
};

/**
 * struct jitdump - What a dump says. Zeroed, it is ready for jitdump__read().
 * @data: The dump's bytes, which belong to the caller.
 * @placements: Loads and moves, in order of time.
 * @fault: The first thing found wrong, or NULL. What could be read is still there.
 * @cut_off: It ends inside a record, or its header.
 */
struct jitdump {
	const u8 *data;
	bool big_endian;
	bool arch_timestamps;
	u16 e_machine;
	u32 pid;
	struct jit_function *functions;
	size_t nr_functions;
	struct jit_placement *placements;
	size_t nr_placements;
	const char *fault;
	bool cut_off;

	/* private: */
	size_t pos, allocated_functions, allocated_placements;
	bool stopped;
	struct hashmap *by_index, *waiting_lines;
	size_t waiting_unwinding;
	bool is_v8, has_early_line, has_late_start, has_line_past_end;
};

/* Read @data. If the file grows, call again with all of it, to read what is new. */
void jitdump__read(struct jitdump *dump, const u8 *data, size_t size);

void jitdump__exit(struct jitdump *dump);

static inline const char *jitdump__name(const struct jitdump *dump,
					const struct jit_function *function)
{
	return (const char *)dump->data + function->name;
}

/*
 * The code from @offset in a function, up to the next such entry, is of @line in
 * @file, which has no terminator.
 */
struct jit_line {
	u32 offset;
	u32 order;
	u32 line;
	u32 file_len;
	const char *file;
};

/* A function's lines in order of offset, for the caller to free. NULL if it has none. */
struct jit_line *jitdump__lines(const struct jitdump *dump, const struct jit_function *function,
				size_t *nr);

/* Whether the dump's machine has 64-bit addresses. @otherwise where both kinds exist. */
bool jitdump__is_64_bit(const struct jitdump *dump, bool otherwise);

#endif /* __PERF_RESOLVE_DUMP_H */
