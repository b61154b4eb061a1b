/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DWARF_IMAGE_H
#define __PERF_RESOLVE_DWARF_IMAGE_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

struct object_file;

/*
 * libdw reads DWARF from an ELF file, inflates every section of it, and before
 * 0.189 knows no zstd. So it gets a file made in memory, of just the sections
 * that perf reads, already plain.
 */

/**
 * struct dwarf_section - Bytes for one section of such a file.
 * @compression: ELFCOMPRESS_*, or 0 if @data is plain.
 * @size: The plain size.
 */
struct dwarf_section {
	const char *name;
	const u8 *data;
	size_t data_size;
	u32 compression;
	size_t size;
};

static inline struct dwarf_section dwarf_section__plain(const char *name, const void *data,
							size_t size)
{
	return (struct dwarf_section){ .name = name, .data = data, .size = size };
}

/* Describe @file's section @name, which may be compressed. False if it has none. */
bool dwarf_section__init(struct dwarf_section *section, struct object_file *file, const char *name);

/**
 * dwarf_image__new - Make a file of @sections, for the machine of @model.
 *
 * Return: the file, or NULL after blaming @model.
 */
struct object_file *dwarf_image__new(struct object_file *model,
				     const struct dwarf_section *sections, size_t nr);

/**
 * dwarf_image__plain - A file in which @file's sections @names are not compressed.
 * @names: Ends with NULL.
 *
 * Return: @file itself if none is compressed, else as dwarf_image__new().
 */
struct object_file *dwarf_image__plain(struct object_file *file, const char *const *names);

/* A new descriptor for all of @file, in which no section is zstd. Or a negative errno. */
int dwarf_image__whole_fd(struct object_file *file);

#endif /* __PERF_RESOLVE_DWARF_IMAGE_H */
