/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_FILE_H
#define __PERF_RESOLVE_FILE_H

#include <limits.h>
#include <linux/types.h>
#include <stdbool.h>

#include "layout.h"
#include "resolve/ranges.h"
#include "util/build-id.h"
#include "util/dso.h"

/* The compressed DWARF of one file is not expanded beyond this. */
#define OBJECT__MAX_INFLATED_SIZE (16ULL << 30)

/**
 * enum object_role - What a file can do for a dso. One file may do several.
 * @OBJECT_IMAGE: It has the bytes that ran: code, .eh_frame and the true layout.
 * @OBJECT_SYMBOLS: It has a full symbol table.
 * @OBJECT_DWARF: It has source lines.
 * @OBJECT_DEBUG_FRAME: It has .debug_frame.
 */
enum object_role {
	OBJECT_IMAGE,
	OBJECT_SYMBOLS,
	OBJECT_DWARF,
	OBJECT_DEBUG_FRAME,
	OBJECT_NR_ROLES,
};

/* Why a file was rejected, or can be used only in part. */
enum object_fault {
	OBJECT_FAULT__NONE,
	OBJECT_FAULT__UNREADABLE,
	OBJECT_FAULT__NOT_A_FILE,
	OBJECT_FAULT__NOT_ELF,
	OBJECT_FAULT__TRUNCATED,
	OBJECT_FAULT__BAD_HEADERS,
	OBJECT_FAULT__BAD_SYMBOLS,
	OBJECT_FAULT__BAD_CFI,
	OBJECT_FAULT__BAD_DWARF,
	OBJECT_FAULT__COMPRESSION,
	OBJECT_FAULT__TOO_LARGE,
	OBJECT_FAULT__TOO_MANY_SEGMENTS,
	OBJECT_FAULT__TOO_DEEP,
	OBJECT_FAULT__LONG_EXPRESSION,
	OBJECT_FAULT__NO_BUILD_ID,
	OBJECT_FAULT__BUILD_ID,
	OBJECT_FAULT__CRC,
	OBJECT_FAULT__UNIT_ID,
	OBJECT_FAULT__ARCHITECTURE,
	OBJECT_NR_FAULTS,
};

const char *object_fault__str(enum object_fault fault);

/**
 * struct object_file - One file's bytes, in memory. It holds no descriptor.
 * @path: Where it was found.
 * @data: A private, writable copy or mapping. NULL if it could not be read.
 * @mapped_node: In the list of all files that are @mapped.
 * @on_disk: @path has exactly these bytes. Not so for a file that was
 *           decompressed, generated, or cut out of another.
 * @origin: The kind of place where it was found.
 * @roles: A mask of 1 << enum object_role. Empty once the file is rejected.
 * @fault: The first thing found wrong with it.
 * @open_errno: The detail of OBJECT_FAULT__UNREADABLE.
 * @elf: NULL if it is not ELF, or perf was built without libelf.
 * @is_program: The kernel can execute it, as against a library.
 * @layout: From its own headers. Offsets hold only in a runtime file.
 * @debuglink: The name in .gnu_debuglink, or NULL.
 * @fdes: Code to offset in .eh_frame. With @eh_frame_vaddr, private to fde.c.
 * @supplementary: Its dwz file, looked for once @supplementary_path is set.
 */
struct object_file {
	char *path;
	u8 *data;
	size_t size;
	bool mapped;
	struct list_head mapped_node;
	bool on_disk;
	dev_t dev;
	ino_t ino;
	int name_fd;
	unsigned int nr_name_users;
	char fd_name[32];
	enum dso_binary_type origin;

	unsigned int roles;
	enum object_fault fault;
	int open_errno;
	struct build_id build_id;

	struct Elf *elf;
	u16 e_type;
	u16 e_machine;
	u32 e_flags;
	u64 e_entry;
	bool is_64_bit;
	bool big_endian;
	bool is_program;
	struct elf_layout layout;
	char *debuglink;
	u32 debuglink_crc;
	struct ranges fdes;
	u64 eh_frame_vaddr;
	struct object_file *supplementary;
	const char *supplementary_path;
};

/**
 * object_file__open - Read the file at @path and find out what it can do.
 * @comp: A kernel module's compression, as dso__comp() gives it, or 0.
 *
 * Return: NULL if nothing is there. What is there but cannot be used comes
 * back with a fault and no roles.
 */
struct object_file *object_file__open(const char *path, int comp);

/* The same for bytes from malloc(), which now belong to the file. */
struct object_file *object_file__from_memory(const char *path, void *data, size_t size);

/* A copy of the vdso that this process has, or NULL. */
struct object_file *object_file__own_vdso(void);

void object_file__delete(struct object_file *file);

/* Lengthen our copy of the file to @size with zeros, if memory allows. Not once libelf has it. */
void object_file__pad(struct object_file *file, size_t size);

/* Note @fault, unless the file has one already. -v shows it. */
void object_file__blame(struct object_file *file, enum object_fault fault);

/* Take every role from a file that is not the one wanted, and free its bytes. */
void object_file__reject(struct object_file *file, enum object_fault fault);

/* Why @file, which may be NULL, is of no use, as dso__load_errno() would put it. */
int object_file__load_errno(const struct object_file *file);

static inline bool object_file__has(const struct object_file *file, enum object_role role)
{
	return file && (file->roles & (1U << role));
}

static inline bool object_file__holds(const struct object_file *file, u64 offset, u64 size)
{
	return offset <= file->size && size <= file->size - offset;
}

/**
 * object_file__bytes - The bytes that are loaded at @vaddr.
 * @size: Set to how many follow, to the end of the segment.
 *
 * Return: NULL if the file has none there.
 */
const u8 *object_file__bytes(const struct object_file *file, u64 vaddr, u64 *size);

/* A new descriptor for the file's bytes, or a negative errno. */
int object_file__fd(const struct object_file *file);

/**
 * object_file__name - A name by which a library or child process can open the file.
 *
 * For a file that is only in memory this takes a descriptor, which is held
 * until each call is paired with object_file__put_name(), or the file goes.
 *
 * Return: NULL on failure.
 */
const char *object_file__name(struct object_file *file);
void object_file__put_name(struct object_file *file);

/* The 64-bit machine whose kernel also runs programs for @e_machine, or @e_machine itself. */
u16 e_machine__family(u16 e_machine);

/* The unsigned integer of @size bytes at @bytes, which need not be aligned. */
static inline u64 read_uint(const u8 *bytes, size_t size, bool big_endian)
{
	u64 value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | bytes[big_endian ? i : size - 1 - i];
	return value;
}

#endif /* __PERF_RESOLVE_FILE_H */
