/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a jitdump in either byte order, from the specification and not from perf's structs. */
#ifndef DUMP_WRITER_H
#define DUMP_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* @time is that of the next record. @slack is added to the header. */
struct dump_writer {
	FILE *out;
	bool big_endian;
	uint32_t pid;
	uint32_t slack;
	uint64_t time;
};

/* @file_size counts the terminator. */
struct dump_line {
	uint64_t addr;
	uint32_t line;
	const char *file;
	size_t file_size;
};

static inline void dump__uint(struct dump_writer *dump, uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		putc_unlocked((uint8_t)(value >> 8 * (dump->big_endian ? size - 1 - i : i)),
			      dump->out);
}

static inline void dump__string(struct dump_writer *dump, const char *string)
{
	fwrite(string, strlen(string) + 1, 1, dump->out);
}

static inline void dump__header(struct dump_writer *dump, uint32_t e_machine, uint32_t padding,
				uint64_t flags)
{
	dump__uint(dump, 0x4a695444, 4);
	dump__uint(dump, 1, 4); /* version */
	dump__uint(dump, 40 + dump->slack, 4); /* total_size */
	dump__uint(dump, e_machine, 4);
	dump__uint(dump, padding, 4);
	dump__uint(dump, dump->pid, 4);
	dump__uint(dump, dump->time, 8);
	dump__uint(dump, flags, 8);
	for (uint32_t i = 0; i < dump->slack; i++)
		dump__uint(dump, 0xff, 1);
}

static inline void dump__record(struct dump_writer *dump, uint32_t id, size_t payload_size)
{
	dump__uint(dump, id, 4);
	dump__uint(dump, 16 + payload_size, 4);
	dump__uint(dump, dump->time, 8);
}

static inline void dump__load(struct dump_writer *dump, uint64_t index, const char *name,
			      uint64_t addr, const void *code, size_t size)
{
	dump__record(dump, 0, 40 + strlen(name) + 1 + size);
	dump__uint(dump, dump->pid, 4);
	dump__uint(dump, dump->pid, 4);
	dump__uint(dump, addr, 8);
	dump__uint(dump, addr, 8);
	dump__uint(dump, size, 8);
	dump__uint(dump, index, 8);
	dump__string(dump, name);
	fwrite(code, size, 1, dump->out);
}

static inline void dump__move(struct dump_writer *dump, uint64_t index, uint64_t from, uint64_t to,
			      size_t size)
{
	dump__record(dump, 1, 48);
	dump__uint(dump, dump->pid, 4);
	dump__uint(dump, dump->pid, 4);
	dump__uint(dump, to, 8);
	dump__uint(dump, from, 8);
	dump__uint(dump, to, 8);
	dump__uint(dump, size, 8);
	dump__uint(dump, index, 8);
}

static inline void dump__lines(struct dump_writer *dump, uint64_t addr,
			       const struct dump_line *lines, size_t nr)
{
	size_t size = 16;

	for (size_t i = 0; i < nr; i++)
		size += 16 + lines[i].file_size;
	dump__record(dump, 2, size);
	dump__uint(dump, addr, 8);
	dump__uint(dump, nr, 8);
	for (size_t i = 0; i < nr; i++) {
		dump__uint(dump, lines[i].addr, 8);
		dump__uint(dump, lines[i].line, 4);
		dump__uint(dump, 0, 4); /* discriminator */
		fwrite(lines[i].file, lines[i].file_size, 1, dump->out);
	}
}

/* The last @hdr_size of @size bytes are .eh_frame_hdr. */
static inline void dump__unwinding(struct dump_writer *dump, const void *data, size_t size,
				   size_t hdr_size, bool is_mapped)
{
	dump__record(dump, 4, 24 + size);
	dump__uint(dump, size, 8);
	dump__uint(dump, hdr_size, 8);
	dump__uint(dump, is_mapped ? size : 0, 8);
	fwrite(data, size, 1, dump->out);
}

#endif /* DUMP_WRITER_H */
