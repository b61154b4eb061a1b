// SPDX-License-Identifier: GPL-2.0
#include "heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The most that glibc lets come from the heap in one piece. Untouched, it costs no memory. */
#define BLOCK_SIZE (30 << 20)
#define NR_BLOCKS 4

void heap__advise_huge_pages(void *block, size_t size)
{
	size_t skip = -(uintptr_t)block % HUGE_PAGE_SIZE;

	if (size > skip)
		madvise(block + skip, (size - skip) & -HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

/*
 * The tunable glibc.malloc.hugetlb does this, but only from the environment.
 * Advice sticks to a range of addresses, so take one and give it back to malloc().
 */
void heap__use_huge_pages(void)
{
#ifdef M_TRIM_THRESHOLD
	void *blocks[NR_BLOCKS];

	if (!mallopt(M_MMAP_THRESHOLD, BLOCK_SIZE + HUGE_PAGE_SIZE) ||
	    !mallopt(M_TRIM_THRESHOLD, 2 * NR_BLOCKS * BLOCK_SIZE))
		return;

	for (int i = 0; i < NR_BLOCKS; i++)
		blocks[i] = malloc(BLOCK_SIZE);
	/* They follow each other, and a huge page may lie across two. */
	if (blocks[0] && blocks[NR_BLOCKS - 1] > blocks[0])
		heap__advise_huge_pages(blocks[0], (size_t)NR_BLOCKS * BLOCK_SIZE);
	for (int i = 0; i < NR_BLOCKS; i++)
		free(blocks[i]);
#endif
}
