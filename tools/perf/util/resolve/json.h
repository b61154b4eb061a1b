/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_JSON_H
#define __PERF_RESOLVE_JSON_H

#include <stdio.h>

/* Write @str in quotes. A byte that is no part of a UTF-8 character becomes U+FFFD. */
void fput_json_string(FILE *fp, const char *str);

#endif /* __PERF_RESOLVE_JSON_H */
