/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_MAPPING_H
#define __PERF_RESOLVE_MAPPING_H

#include <stddef.h>

struct object_file;

/**
 * object_file__map - Map @size bytes of @fd as @file's data.
 *
 * If the file is cut short later, the lost bytes read as zeros and @file is
 * blamed, where a plain mapping would kill perf with SIGBUS.
 *
 * Return: 0, or a negative errno.
 */
int object_file__map(struct object_file *file, int fd, size_t size);
void object_file__unmap(struct object_file *file);

#endif /* __PERF_RESOLVE_MAPPING_H */
