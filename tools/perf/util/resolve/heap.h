/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_HEAP_H
#define __PERF_RESOLVE_HEAP_H

#include <stddef.h>

#define HUGE_PAGE_SIZE (2UL << 20)

/* Ask for huge pages under as much of a block, not yet touched, as they can cover. */
void heap__advise_huge_pages(void *block, size_t size);

/* The same for what malloc() gives from now on. It costs up to 2 MB. */
void heap__use_huge_pages(void);

#endif /* __PERF_RESOLVE_HEAP_H */
