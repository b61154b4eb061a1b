// SPDX-License-Identifier: GPL-2.0
/* outer() > middle() > relay() > leaf() > spin(). lib.sh knows the line of each call. */
#include "chain.h"

/* Builds with different frames cannot be unwound by each other's tables. */
#ifndef FRAME
#define FRAME 24
#endif

#if defined(__x86_64__) || defined(__i386__)
#define COUNT_DOWN(n) asm volatile("1: dec %0; jnz 1b" : "+r"(n))
#else
#define COUNT_DOWN(n) ({ while (--(n)) asm volatile(""); })
#endif

static INLINED void spin(long rounds)
{
	COUNT_DOWN(rounds);
}

REAL_CALL void leaf(long rounds)
{
	char frame[FRAME];

	spin(rounds);
	KEEP(frame);
}

static INLINED void relay(long rounds)
{
	leaf(rounds);
	KEEP(0);
}

REAL_CALL void middle(long rounds)
{
	char frame[2 * FRAME];

	relay(rounds);
	KEEP(frame);
}

REAL_CALL void outer(long rounds)
{
	char frame[3 * FRAME];

	middle(rounds);
	KEEP(frame);
}
