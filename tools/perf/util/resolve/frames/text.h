/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_TEXT_H
#define __PERF_RESOLVE_TEXT_H

#include <linux/types.h>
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
	text->flushed += fwrite(text->buf, 1, text->len, text->fp);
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

/* As "%*llx", for a @width of at most 16. */
static inline void text__hex(struct text *text, u64 value, size_t width)
{
	size_t digits = (67 - __builtin_clzll(value | 1)) / 4;
	size_t len = digits > width ? digits : width;
	char *pos = text__take(text, len);

	memset(pos, ' ', width);
	for (pos += len; digits--; value >>= 4)
		*--pos = "0123456789abcdef"[value & 0xf];
}

#endif /* __PERF_RESOLVE_TEXT_H */
