/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_SCREEN_H
#define __PERF_RESOLVE_SCREEN_H

#include <stdbool.h>
#include <stdio.h>

struct tally;

/* Write @str, which came from a recording, with '?' for what would steer a terminal. */
void fput_printable(FILE *fp, const char *str);

/* Show a sorted tally: @all of it, or else what fits a screen of 80 by 24. */
void tally__fprintf(const struct tally *tally, bool all, FILE *fp);

#endif /* __PERF_RESOLVE_SCREEN_H */
