/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_HEAP_H
#define __PERF_RESOLVE_HEAP_H

/* Ask for huge pages under what malloc() gives from now on. It costs up to 2 MB. */
void heap__use_huge_pages(void);

#endif /* __PERF_RESOLVE_HEAP_H */
