/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_TEXT_H
#define __PERF_RESOLVE_TEXT_H

#include <endian.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/**
 * struct text - Output on its way to @fp. A stack is many short pieces, and a
 *               stdio call for each would take most of perf script's time.
 * @flushed: The bytes already handed on.
 */
struct text {
	FILE *fp;
	size_t len;
	size_t flushed;
	char buf[16384];
};

static inline void text__init(struct text *text, FILE *fp)
{
	text->fp = fp;
	text->len = 0;
	text->flushed = 0;
}

/* Return: all the bytes written since text__init(). */
static inline size_t text__flush(struct text *text)
{
	/* NOLINTBEGIN(clang-analyzer-unix.StdCLibraryFunctions): text__take() bounds the length. */
	if (text->len)
		text->flushed += fwrite(text->buf, 1, text->len, text->fp);
	/* NOLINTEND(clang-analyzer-unix.StdCLibraryFunctions) */
	text->len = 0;
	return text->flushed;
}

/* Take the next @len bytes, which must be few, for the caller to fill. */
static inline char *text__take(struct text *text, size_t len)
{
	if (len > sizeof(text->buf) - text->len)
		text__flush(text);
	text->len += len;
	return text->buf + text->len - len;
}

static inline void text__mem(struct text *text, const char *bytes, size_t len)
{
	if (len <= sizeof(text->buf)) {
		memcpy(text__take(text, len), bytes, len);
		return;
	}
	text__flush(text);
	text->flushed += fwrite(bytes, 1, len, text->fp);
}

static inline void text__str(struct text *text, const char *str)
{
	text__mem(text, str, strlen(str));
}

static inline void text__char(struct text *text, char c)
{
	*text__take(text, 1) = c;
}

static inline void text__spaces(struct text *text, long nr)
{
	while (nr-- > 0)
		text__char(text, ' ');
}

/* As "%*s". */
static inline void text__padded(struct text *text, const char *str, int width)
{
	size_t len = strlen(str);

	text__spaces(text, width - (long)len);
	text__mem(text, str, len);
}

/* As "%*llu" or, if @fill is '0', "%0*llu". @width is at most 20. */
static inline void text__decimal(struct text *text, u64 value, int width, char fill)
{
	char digits[20], *end = digits + sizeof(digits), *pos = end;

	do {
		*--pos = '0' + value % 10;
		value /= 10;
	} while (value);
	while (end - pos < width)
		*--pos = fill;
	text__mem(text, pos, end - pos);
}

/* The eight hexadecimal digits of @value, in the order of memory. */
static inline u64 hex_digits(u32 value)
{
	u64 x = value;

	x = (x | x << 16) & 0x0000ffff0000ffffULL;
	x = (x | x << 8) & 0x00ff00ff00ff00ffULL;
	x = (x | x << 4) & 0x0f0f0f0f0f0f0f0fULL;
	/* Adding 6 carries into bit 4 of each digit that is a letter. */
	x += ((x + 0x0606060606060606ULL) >> 4 & 0x0101010101010101ULL) * ('a' - '0' - 10);
	return htobe64(x + 0x3030303030303030ULL);
}

/* As "%16llx" if @padded, else "%llx". */
static inline void text__hex(struct text *text, u64 value, bool padded)
{
	size_t zeros = __builtin_clzll(value | 1) / 4;
	u64 digits = value << 4 * zeros;
	const u64 words[2] = { hex_digits(digits >> 32), hex_digits(digits) };
	char *pos = text__take(text, 32);

	/* Copies of a fixed size are quickest. What they write past the end is given back. */
	memset(pos, ' ', 16);
	pos += padded ? zeros : 0;
	memcpy(pos, &words[0], 8);
	memcpy(pos + 8, &words[1], 8);
	text->len -= 16 + (padded ? 0 : zeros);
}

#endif /* __PERF_RESOLVE_TEXT_H */
