/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_TEXT_FILE_H
#define __PERF_RESOLVE_TEXT_FILE_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

/* Lists of addresses and names, as the kernel, a JIT or an editor wrote them. */

/* An offset into such a file fits a range's value. */
#define TEXT_FILE__MAX_SIZE (1U << 30)

/* All that @fd holds, with a terminator after it. NULL with errno set. */
char *text_file__read(int fd, size_t *size);

/**
 * text_file__next_line - Terminate the line at *@pos, and move on to the next.
 *
 * Return: the line without its byte order mark and the blanks around it, or NULL at @end.
 */
char *text_file__next_line(char **pos, char *end);

static inline bool text__is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

/* Read a hexadecimal number, with or without 0x, and the blanks that must follow it. */
bool text__read_hex(char **pos, u64 *value);

#endif /* __PERF_RESOLVE_TEXT_FILE_H */
