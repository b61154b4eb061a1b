// SPDX-License-Identifier: GPL-2.0
#include "dump.h"

#include <elf.h>
#include <errno.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "resolve/object/file.h"
#include "util/hashmap.h"
#include "util/jitdump.h"
#include "util/util.h"

/* The specification's own version is 2, and some runtimes write that. */
#define MAX_VERSION 2

/* What V8 puts in the header's padding. */
#define V8_PADDING 0xdeadbeef

/* In place of a file name: the same as in the entry before. */
#define SAME_FILE "\xff"

#define MAX_SPACES_IN_PATH 16

/* @member of the struct @type at @offset. Records have no alignment. */
#define FIELD(dump, offset, type, member)                                  \
	read_uint((dump)->data + (offset) + offsetof(struct type, member), \
		  sizeof(((struct type *)0)->member), (dump)->big_endian)

static void blame(struct jitdump *dump, const char *fault)
{
	dump->fault = dump->fault ?: fault;
}

static void stop(struct jitdump *dump, const char *fault)
{
	dump->fault = fault;
	dump->stopped = true;
}

static size_t hash_number(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool same_number(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

static void read_header(struct jitdump *dump, size_t size)
{
	u64 flags, header_size;

	dump->big_endian = dump->data[0] == JITHEADER_MAGIC >> 24;
	flags = FIELD(dump, 0, jitheader, flags);
	header_size = FIELD(dump, 0, jitheader, total_size);
	if (FIELD(dump, 0, jitheader, magic) != JITHEADER_MAGIC ||
	    header_size < sizeof(struct jitheader) || header_size > size)
		return stop(dump, "not a jitdump");
	if (FIELD(dump, 0, jitheader, version) > MAX_VERSION || (flags & JITDUMP_FLAGS_RESERVED))
		return stop(dump, "of a version that this perf cannot read");

	dump->by_index = hashmap__new(hash_number, same_number, NULL);
	dump->waiting_lines = hashmap__new(hash_number, same_number, NULL);
	if (IS_ERR(dump->by_index) || IS_ERR(dump->waiting_lines))
		return stop(dump, strerror(ENOMEM));

	dump->arch_timestamps = flags & JITDUMP_FLAGS_ARCH_TIMESTAMP;
	dump->e_machine = FIELD(dump, 0, jitheader, elf_mach);
	dump->pid = FIELD(dump, 0, jitheader, pid);
	dump->is_v8 = FIELD(dump, 0, jitheader, pad1) == V8_PADDING;
	dump->pos = header_size;
}

bool jitdump__is_64_bit(const struct jitdump *dump, bool otherwise)
{
	switch (dump->e_machine) {
	case EM_386:
	case EM_ARM:
	case EM_PPC:
	case EM_SPARC:
		return false;
	case EM_AARCH64:
	case EM_PPC64:
	case EM_SPARCV9:
	case EM_X86_64:
		return true;
	default:
		return otherwise;
	}
}

/*
 * A walk over the entries of a JIT_CODE_DEBUG_INFO record. With @file_is_known,
 * their names are as long as @file, but are not read.
 */
struct line_reader {
	const struct jitdump *dump;
	size_t pos, end;
	u64 nr_left;
	u64 addr;
	u32 line;
	u32 file_len;
	const char *file;
	bool file_is_known;
};

static struct line_reader line_reader(const struct jitdump *dump,
				      const struct jit_function *function)
{
	return (struct line_reader){
		.dump = dump,
		.pos = function->lines + sizeof(struct jr_code_debug_info),
		.end = function->lines + function->lines_size,
		.nr_left = FIELD(dump, function->lines, jr_code_debug_info, nr_entry),
		.file = "",
	};
}

static bool line_reader__next(struct line_reader *reader)
{
	size_t name = reader->pos + sizeof(struct debug_entry);
	const char *data = (const char *)reader->dump->data, *name_end;

	if (!reader->nr_left || name >= reader->end)
		return false;
	name_end = memchr(data + name, '\0', reader->end - name);
	if (!name_end)
		return false;

	reader->addr = FIELD(reader->dump, reader->pos, debug_entry, addr);
	reader->line = FIELD(reader->dump, reader->pos, debug_entry, lineno);
	/* For one negative line, libdw would refuse all of the function's. */
	if (reader->line > INT_MAX)
		reader->line = 0;
	if (!strcmp(data + name, SAME_FILE)) {
		/* The file stays. */
	} else if (reader->file_is_known) {
		name_end = data + name + reader->file_len;
		if (reader->file_len >= reader->end - name || *name_end)
			return false;
	} else {
		reader->file = data + name;
		reader->file_len = name_end - reader->file;
	}
	reader->pos = name_end + 1 - data;
	reader->nr_left--;
	return true;
}

/* Whether the entries are of @function, and fill their record but for padding. */
static bool line_reader__fits(struct line_reader reader, const struct jit_function *function)
{
	while (line_reader__next(&reader)) {
		if (reader.addr - function->addr > function->size + sizeof(Elf64_Ehdr))
			return false;
	}
	return !reader.nr_left && reader.end - reader.pos < sizeof(u64) &&
	       !memchr_inv(reader.dump->data + reader.pos, 0, reader.end - reader.pos);
}

/* Where the ":NUMBER" starts that ends the text up to @end. NULL if there is none. */
static const char *before_number(const char *text, const char *end)
{
	const char *colon = end ? memrchr(text, ':', end - text) : NULL;

	return colon && colon + 1 + strspn(colon + 1, "0123456789") == end ? colon : NULL;
}

/*
 * V8 often frees a script's name before it writes the entries, which then have
 * as many bytes of rubbish, with zeros among them. But the function's name is
 * "NAME SCRIPT:LINE:COLUMN". Both parts may have spaces, so see which split fits.
 */
static void line_reader__mend_v8(struct line_reader *reader, const struct jit_function *function)
{
	const char *name = jitdump__name(reader->dump, function);
	const char *end = before_number(name, before_number(name, name + strlen(name)));
	const char *first =
		(const char *)reader->dump->data + reader->pos + sizeof(struct debug_entry);
	struct line_reader mended = *reader;
	const char *space = end;

	mended.file_is_known = true;
	for (int i = 0; end && reader->nr_left && i < MAX_SPACES_IN_PATH; i++) {
		space = memrchr(name, ' ', space - name);
		if (!space)
			return;
		mended.file = space + 1;
		mended.file_len = end - mended.file;
		if (!line_reader__fits(mended, function))
			continue;
		if (strncmp(first, mended.file, mended.file_len))
			*reader = mended;
		return;
	}
}

/*
 * Old perf forgot that the code follows an ELF header, so V8 and LLVM add the
 * size of one to the address of every line. Only the addresses themselves tell.
 */
static u64 ehdr_size(const struct jitdump *dump)
{
	return dump->is_v8 && !jitdump__is_64_bit(dump, true) ? sizeof(Elf32_Ehdr) :
								sizeof(Elf64_Ehdr);
}

static void study_lines(struct jitdump *dump, const struct jit_function *function)
{
	struct line_reader reader = line_reader(dump, function);

	for (bool first = true; !dump->has_early_line && line_reader__next(&reader);
	     first = false) {
		u64 offset = reader.addr - function->addr;

		dump->has_early_line = offset < ehdr_size(dump);
		dump->has_late_start |= first && offset != ehdr_size(dump);
		dump->has_line_past_end |= offset > function->size;
		if (dump->is_v8 || dump->has_line_past_end)
			break;
	}
}

static u64 line_bias(const struct jitdump *dump)
{
	bool is_biased = dump->is_v8 || dump->has_line_past_end || !dump->has_late_start;

	return is_biased && !dump->has_early_line ? ehdr_size(dump) : 0;
}

static int by_offset(const void *a, const void *b)
{
	const struct jit_line *left = a, *right = b;

	if (left->offset != right->offset)
		return left->offset < right->offset ? -1 : 1;
	return left->order < right->order ? -1 : 1;
}

struct jit_line *jitdump__lines(const struct jitdump *dump, const struct jit_function *function,
				size_t *nr)
{
	u64 base = function->addr + line_bias(dump);
	struct jit_line *lines = NULL;
	struct line_reader reader;
	size_t allocated = 0;

	*nr = 0;
	if (!function->lines)
		return NULL;

	reader = line_reader(dump, function);
	if (dump->is_v8)
		line_reader__mend_v8(&reader, function);
	while (line_reader__next(&reader)) {
		if (reader.addr - base >= function->size)
			continue;
		if (realloc_array_as_needed(lines, allocated, *nr, NULL))
			break;
		lines[*nr] = (struct jit_line){ reader.addr - base, *nr, reader.line,
						reader.file_len, reader.file };
		++*nr;
	}
	if (lines)
		qsort(lines, *nr, sizeof(*lines), by_offset);
	return lines;
}

/* A move starts like a load, as far as the process and thread. */
static int place(struct jitdump *dump, size_t record, u32 function, u64 addr)
{
	if (addr + dump->functions[function].extent < addr)
		return -EINVAL;
	if (realloc_array_as_needed(dump->placements, dump->allocated_placements,
				    dump->nr_placements, NULL))
		return -ENOMEM;

	dump->placements[dump->nr_placements] = (struct jit_placement){
		.time = FIELD(dump, record, jr_prefix, timestamp),
		.addr = addr,
		.function = function,
		.order = dump->nr_placements,
		.pid = FIELD(dump, record, jr_code_load, pid),
		.tid = FIELD(dump, record, jr_code_load, tid),
	};
	dump->nr_placements++;
	return 0;
}

static void take_lines(struct jitdump *dump, struct jit_function *function)
{
	long record;

	if (!hashmap__delete(dump->waiting_lines, function->addr, NULL, &record))
		return;
	function->lines = record;
	function->lines_size = FIELD(dump, record, jr_prefix, total_size);
	study_lines(dump, function);
}

/* The specification has the header first. Every runtime follows perf, and has it last. */
static void take_unwinding(struct jitdump *dump, struct jit_function *function, size_t record)
{
	u64 size = FIELD(dump, record, jr_code_unwinding_info, unwinding_size);
	u64 mapped = FIELD(dump, record, jr_code_unwinding_info, mapped_size);

	function->unwinding = record + sizeof(struct jr_code_unwinding_info);
	function->hdr_size = FIELD(dump, record, jr_code_unwinding_info, eh_frame_hdr_size);
	function->eh_frame_size = size - function->hdr_size;
	if (mapped && mapped <= JITDUMP__MAX_RECORD_SIZE)
		function->extent = ALIGN_8(function->size) + mapped;
}

static int read_load(struct jitdump *dump, size_t record, size_t size)
{
	struct jit_function function = { .name = record + sizeof(struct jr_code_load) };
	size_t nr = dump->nr_functions, unwinding = dump->waiting_unwinding;
	u64 code_size;

	dump->waiting_unwinding = 0;
	if (size <= sizeof(struct jr_code_load))
		return -EINVAL;
	code_size = FIELD(dump, record, jr_code_load, code_size);
	if (code_size >= size - sizeof(struct jr_code_load))
		return -EINVAL;
	/* The code ends the record. Padding may come between it and the name. */
	function.code = record + size - code_size;
	if (!memchr(dump->data + function.name, '\0', function.code - function.name))
		return -EINVAL;

	function.size = code_size;
	function.extent = code_size;
	function.addr = FIELD(dump, record, jr_code_load, code_addr);
	function.index = FIELD(dump, record, jr_code_load, code_index);
	take_lines(dump, &function);
	if (unwinding)
		take_unwinding(dump, &function, unwinding);
	if (!code_size)
		return 0;

	if (realloc_array_as_needed(dump->functions, dump->allocated_functions, nr, NULL))
		return -ENOMEM;
	dump->functions[nr] = function;
	if (hashmap__find(dump->by_index, function.index, NULL))
		dump->functions[nr].index = UINT64_MAX - nr;
	if (hashmap__set(dump->by_index, function.index, nr, NULL, NULL))
		return -ENOMEM;
	dump->nr_functions++;
	return place(dump, record, nr, function.addr);
}

static int read_move(struct jitdump *dump, size_t record, size_t size)
{
	long function;

	if (size < sizeof(struct jr_code_move))
		return -EINVAL;
	if (!hashmap__find(dump->by_index, FIELD(dump, record, jr_code_move, code_index),
			   &function))
		return FIELD(dump, record, jr_code_move, code_size) ? -EINVAL : 0;
	return place(dump, record, function, FIELD(dump, record, jr_code_move, new_code_addr));
}

/* Another thread's function may come between lines and their own, so they wait by address. */
static int read_debug_info(struct jitdump *dump, size_t record, size_t size)
{
	if (size < sizeof(struct jr_code_debug_info))
		return -EINVAL;
	return hashmap__set(dump->waiting_lines, FIELD(dump, record, jr_code_debug_info, code_addr),
			    record, NULL, NULL);
}

static int read_unwinding_info(struct jitdump *dump, size_t record, size_t size)
{
	u64 data_size;

	dump->waiting_unwinding = 0;
	if (size < sizeof(struct jr_code_unwinding_info))
		return -EINVAL;
	data_size = FIELD(dump, record, jr_code_unwinding_info, unwinding_size);
	if (data_size > size - sizeof(struct jr_code_unwinding_info) ||
	    FIELD(dump, record, jr_code_unwinding_info, eh_frame_hdr_size) > data_size)
		return -EINVAL;
	dump->waiting_unwinding = record;
	return 0;
}

static int read_record(struct jitdump *dump, size_t record, size_t size)
{
	switch (FIELD(dump, record, jr_prefix, id)) {
	case JIT_CODE_LOAD:
		return read_load(dump, record, size);
	case JIT_CODE_MOVE:
		return read_move(dump, record, size);
	case JIT_CODE_DEBUG_INFO:
		return read_debug_info(dump, record, size);
	case JIT_CODE_UNWINDING_INFO:
		return read_unwinding_info(dump, record, size);
	default:
		return 0;
	}
}

static void read_records(struct jitdump *dump, size_t end)
{
	while (!dump->stopped && end - dump->pos >= sizeof(struct jr_prefix)) {
		size_t size = FIELD(dump, dump->pos, jr_prefix, total_size);
		int err;

		/* A runtime that maps its dump makes room ahead, which reads as zeros. */
		if (!size && !memchr_inv(dump->data + dump->pos, 0, end - dump->pos))
			return;
		if (size < sizeof(struct jr_prefix))
			return stop(dump, "damaged, and unreadable from there on");
		if (size > JITDUMP__MAX_RECORD_SIZE)
			return stop(dump,
				    "has a record of over 256 MiB, and is unreadable from there on");
		if (size > end - dump->pos)
			break;

		err = read_record(dump, dump->pos, size);
		if (err == -EINVAL)
			blame(dump, "has a damaged record");
		else if (err)
			stop(dump, strerror(-err));
		dump->pos += size;
	}
	dump->cut_off = !dump->stopped && dump->pos != end;
}

static int by_time(const void *a, const void *b)
{
	const struct jit_placement *left = a, *right = b;

	if (left->time != right->time)
		return left->time < right->time ? -1 : 1;
	return left->order < right->order ? -1 : 1;
}

void jitdump__read(struct jitdump *dump, const u8 *data, size_t size)
{
	size_t known = dump->nr_placements;

	dump->data = data;
	dump->cut_off = size < sizeof(struct jitheader);
	if (dump->cut_off || dump->stopped)
		return;
	if (!dump->pos)
		read_header(dump, size);
	read_records(dump, size);

	if (dump->nr_placements > known)
		qsort(dump->placements + known, dump->nr_placements - known,
		      sizeof(*dump->placements), by_time);
}

void jitdump__exit(struct jitdump *dump)
{
	hashmap__free(dump->by_index);
	hashmap__free(dump->waiting_lines);
	free(dump->functions);
	free(dump->placements);
}
