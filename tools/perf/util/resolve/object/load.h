/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_LOAD_H
#define __PERF_RESOLVE_LOAD_H

struct dso;
struct map;
struct object_file;

/**
 * dso__load_files - Load the symbols of a program, library or module from its files.
 *
 * Return: the number of symbols, or a negative value if it has no usable file.
 */
int dso__load_files(struct dso *dso, struct map *map);

/* Copy to @dso what ELF file @file says of its word size, byte order and type. */
void dso__describe_file(struct dso *dso, const struct object_file *file);

#endif /* __PERF_RESOLVE_LOAD_H */
