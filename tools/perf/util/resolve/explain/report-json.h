/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_REPORT_JSON_H
#define __PERF_RESOLVE_REPORT_JSON_H

#include <stdio.h>

struct tally;

/* Write all of a sorted tally as one JSON object. perf-explain(1) has its members. */
void tally__fprintf_json(const struct tally *tally, FILE *fp);

/* Write @before, and then member @name with a string or, for NULL or "", null. */
void fput_json_member(FILE *fp, const char *before, const char *name, const char *value);

#endif /* __PERF_RESOLVE_REPORT_JSON_H */
