// SPDX-License-Identifier: GPL-2.0
/* In place of chain.c: spends its time on a field behind an argument, and on a global's. */
#include "chain.h"

/* A sample falls on the instruction after the slow one, so that has to be another. */
#define COUNT(field) __atomic_fetch_add(&(field), 1, __ATOMIC_RELAXED)
#define COUNT_THRICE(field) (COUNT(field), COUNT(field), COUNT(field))

struct pointed_to {
	long first, count;
};

static volatile struct global {
	long first, count;
} total;

REAL_CALL void through_argument(volatile struct pointed_to *counter, long rounds)
{
	while (rounds--)
		COUNT_THRICE(counter->count);
}

REAL_CALL void in_global(long rounds)
{
	while (rounds--)
		COUNT_THRICE(total.count);
}

void outer(long rounds)
{
	struct pointed_to counter = {};

	through_argument(&counter, rounds / 20);
	in_global(rounds / 20);
}
