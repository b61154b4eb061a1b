/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ADDRESS_H
#define __PERF_RESOLVE_ADDRESS_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>

struct map;
struct thread;

/* Follow @ip, in @map of @thread, from its mapping to its unwind rule. */
void address__explain(struct thread *thread, struct map *map, u64 ip, bool json, FILE *fp);

#endif /* __PERF_RESOLVE_ADDRESS_H */
