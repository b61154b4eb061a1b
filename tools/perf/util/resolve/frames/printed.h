/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PRINTED_H
#define __PERF_RESOLVE_PRINTED_H

#include <linux/types.h>
#include <stddef.h>

struct frame;

/* The text that was last printed for a frame at @ip, with the EVSEL__PRINT_* flags @opts. */
struct printed {
	u64 ip;
	u32 opts;
	u32 len;
	char text[];
};

/* It lasts until the next frame__set_printed(). NULL if it is of another ip, or is long past. */
const struct printed *frame__printed(const struct frame *frame, u64 ip, unsigned int opts);

void frame__set_printed(struct frame *frame, u64 ip, unsigned int opts, const char *text,
			size_t len);

#endif /* __PERF_RESOLVE_PRINTED_H */
