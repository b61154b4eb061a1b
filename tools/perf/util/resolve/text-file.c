// SPDX-License-Identifier: GPL-2.0
#include "text-file.h"

#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A file in /proc has no size. This holds most kernels' symbols, and untouched pages are free. */
#define UNKNOWN_SIZE (16 << 20)

char *text_file__read(int fd, size_t *size)
{
	size_t allocated = 0, wanted;
	char *text = NULL;
	struct stat st;
	ssize_t len;

	if (fstat(fd, &st))
		return NULL;
	wanted = st.st_size ? min_t(u64, st.st_size, TEXT_FILE__MAX_SIZE) + 1 : UNKNOWN_SIZE;

	for (*size = 0;; *size += len) {
		if (*size == allocated) {
			char *bigger = NULL;

			errno = EFBIG;
			if (wanted <= TEXT_FILE__MAX_SIZE)
				bigger = realloc(text, wanted + 1);
			if (!bigger)
				break;
			text = bigger;
			allocated = wanted;
			wanted *= 2;
		}
		len = read(fd, text + *size, allocated - *size);
		if (len < 0)
			break;
		if (!len) {
			text[*size] = '\0';
			return text;
		}
	}
	free(text);
	return NULL;
}

char *text_file__next_line(char **pos, char *end)
{
	char *line = *pos, *stop;

	if (line >= end)
		return NULL;
	stop = memchr(line, '\n', end - line) ?: end;
	*pos = stop + 1;

	while (stop > line && text__is_blank(stop[-1]))
		stop--;
	*stop = '\0';
	if (line[0] == BYTE_ORDER_MARK[0] &&
	    !strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		line += strlen(BYTE_ORDER_MARK);
	while (text__is_blank(*line))
		line++;
	return line;
}

bool text__read_hex(char **pos, u64 *value)
{
	/* One more than each digit's value. strtoull() would be half the time of a load. */
	static const u8 digits[256] = {
		['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
		['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
		['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
		['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
	};
	char *first = *pos, *next;
	u64 sum = 0;

	if (first[0] == '0' && (first[1] == 'x' || first[1] == 'X'))
		first += 2;
	for (next = first; digits[(u8)*next] && !(sum >> 60); next++)
		sum = sum << 4 | (digits[(u8)*next] - 1);
	if (next == first || !text__is_blank(*next))
		return false;

	while (text__is_blank(*next))
		next++;
	*value = sum;
	*pos = next;
	return true;
}
