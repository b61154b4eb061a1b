// SPDX-License-Identifier: GPL-2.0
#include "json.h"

#include <linux/types.h>
#include <string.h>

/* The bytes in the character at @s, or 0 if it is not one (RFC 3629, section 4). */
static size_t utf8_length(const u8 *s)
{
	size_t len = s[0] < 0x80 ? 1 : s[0] < 0xc2 ? 0 : s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;

	/* Too large, longer than need be, or half of a UTF-16 pair. */
	if (s[0] > 0xf4 || (s[0] == 0xf4 && s[1] > 0x8f) || (s[0] == 0xf0 && s[1] < 0x90) ||
	    (s[0] == 0xe0 && s[1] < 0xa0) || (s[0] == 0xed && s[1] > 0x9f))
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
	}
	return len;
}

void fput_json_string(FILE *fp, const char *str)
{
	static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";

	fputc('"', fp);
	while (*str) {
		size_t len = utf8_length((const u8 *)str);
		const char *escape = strchr(special, *str);

		if (escape)
			fprintf(fp, "\\%c", letters[escape - special]);
		else if (!len || (u8)*str < ' ')
			fprintf(fp, "\\u%04x", len ? *str : 0xfffd);
		else
			fwrite(str, 1, len, fp);
		str += len ?: 1;
	}
	fputc('"', fp);
}
