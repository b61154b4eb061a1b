// SPDX-License-Identifier: GPL-2.0
/* The srcline and srcfile keys of perf report. */
#include "sort-key.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "resolve/frames/frame.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/srcline.h"

/* The length of FILE in "FILE:LINE". An address that has no line gives other text, and 0. */
static size_t file_length(const char *srcline)
{
	const char *colon = strrchr(srcline, ':');

	if (!colon || !strcmp(srcline, SRCLINE_UNKNOWN) ||
	    colon[1 + strspn(colon + 1, "0123456789")])
		return 0;
	return colon - srcline;
}

/* An entry from a call stack brings its line, which may be that of an inlined call. */
static const char *place(const struct hist_entry *he)
{
	struct frame *frame;

	if (he->srcline && file_length(he->srcline))
		return he->srcline;
	frame = he->ms.map ? map__frame(he->ms.map, he->ip) : NULL;
	return frame ? frame__srcline(frame, he->ms.map) : SRCLINE_UNKNOWN;
}

int hist_entry__cmp_source(const struct hist_entry *left, const struct hist_entry *right,
			   bool with_line)
{
	const char *a = place(left), *b = place(right);
	size_t a_length, b_length;

	if (with_line)
		return strcmp(b, a);

	a_length = file_length(a);
	b_length = file_length(b);
	return memcmp(b, a, min(a_length, b_length)) ?: (int)(b_length - a_length);
}

char *hist_entry__source_file(const struct hist_entry *he)
{
	char *own = he->srcline ? NULL : map__srcline(he->ms.map, he->ip, /*sym=*/NULL);
	const char *srcline = he->srcline ?: own;
	size_t length = srcline ? file_length(srcline) : 0;
	char *file = length ? strndup(srcline, length) : NULL;

	zfree_srcline(&own);
	return file;
}
