/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ELF_WRITER_H
#define __PERF_RESOLVE_ELF_WRITER_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

/* Makes a small shared object in memory, for any machine. libelf writes only to a descriptor. */

/* Where the first section starts: after the ELF header and one program header. */
#define ELF_WRITER__FIRST_OFFSET 0x80
#define ELF_WRITER__MAX_SECTIONS 20

struct elf_format {
	u16 e_machine;
	u32 e_flags;
	bool is_64_bit;
	bool big_endian;
};

/* The fields of a section header. With SHF_ALLOC, the section's address is its offset. */
struct new_section {
	const char *name;
	u32 type;
	u32 flags;
	u32 link;
	u32 info;
	u32 align;
	u32 entsize;
	size_t offset;
	size_t size;
};

/**
 * struct elf_writer - A file in the making.
 * @size: The offset of the next byte.
 * @failed: Memory ran out. Writing goes on without effect until the end.
 *
 * With only @format set, and neither init nor finish, it is a plain buffer.
 */
struct elf_writer {
	struct elf_format format;
	u8 *data;
	size_t size, allocated;
	bool failed;
	struct new_section sections[ELF_WRITER__MAX_SECTIONS];
	unsigned int nr_sections;
};

void elf_writer__init(struct elf_writer *out, const struct elf_format *format);

/* What is written from now on belongs to @section. Returns its index. */
unsigned int elf_writer__section(struct elf_writer *out, struct new_section section);

/* Room for the caller to fill before the next write, or NULL. */
u8 *elf_writer__room(struct elf_writer *out, size_t size);

void elf_writer__bytes(struct elf_writer *out, const void *bytes, size_t size);
void elf_writer__string(struct elf_writer *out, const char *str);
void elf_writer__uint(struct elf_writer *out, u64 value, size_t size);
void elf_writer__uint_at(struct elf_writer *out, size_t offset, u64 value, size_t size);

static inline size_t elf_writer__word_size(const struct elf_writer *out)
{
	return out->format.is_64_bit ? sizeof(u64) : sizeof(u32);
}

static inline void elf_writer__word(struct elf_writer *out, u64 value)
{
	elf_writer__uint(out, value, elf_writer__word_size(out));
}

/**
 * elf_writer__finish - Add the headers. A first section of code gets a segment.
 *
 * Return: the file's @out->size bytes, for the caller to free, or NULL.
 */
u8 *elf_writer__finish(struct elf_writer *out);

#endif /* __PERF_RESOLVE_ELF_WRITER_H */
