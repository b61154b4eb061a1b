// SPDX-License-Identifier: GPL-2.0
/* A dlfilter that makes any recording take over a second. */
#include <perf/perf_dlfilter.h>
#include <unistd.h>

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	static int calls;

	if (!calls++)
		usleep(1100 * 1000);
	return 0;
}
