/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PRINT_H
#define __PERF_RESOLVE_PRINT_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>

/*
 * The columns that start each sample of perf script, without fprintf(). Each
 * returns the bytes written. util/evsel_fprintf.h declares the stack's printer.
 */

/* As "%*s%s". */
int fput_column(FILE *fp, const char *str, int width, const char *suffix);

/* As "%*llu ". */
int fput_number(FILE *fp, u64 value, int width);

/* As "%5llu.%06llu: ", or with nine decimals. */
int fput_time(FILE *fp, u64 time, bool nanosecs);

/**
 * stdout__prepare_for_stacks - Make printing many stacks cheap.
 * @is_only_user: No script or filter can print from another thread, or read the cursor.
 * @is_awaited: Someone may be waiting for each sample as it happens.
 */
void stdout__prepare_for_stacks(bool is_only_user, bool is_awaited);

#endif /* __PERF_RESOLVE_PRINT_H */
