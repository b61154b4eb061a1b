// SPDX-License-Identifier: GPL-2.0
/* Prints, in place of each sample, its symbol, its line and two bytes of its code. */
#include <perf/perf_dlfilter.h>
#include <stdio.h>
#include <string.h>

struct perf_dlfilter_fns perf_dlfilter_fns;

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	const struct perf_dlfilter_al *place = perf_dlfilter_fns.resolve_ip(ctx);
	unsigned char code[2] = {};
	const char *file;
	__u32 line = 0;

	file = perf_dlfilter_fns.srcline(ctx, &line);
	if (!place || !place->sym || !file)
		return 1;
	perf_dlfilter_fns.object_code(ctx, sample->ip, code, sizeof(code));
	printf("%s %s:%u %02x%02x\n", place->sym,
	       strrchr(file, '/') ? strrchr(file, '/') + 1 : file, line, code[0], code[1]);
	return 1;
}
