// SPDX-License-Identifier: GPL-2.0
/* For a library: the loader runs the chain before the program starts. */
#include "chain.h"

static __attribute__((constructor)) void construct(void)
{
	outer(ROUNDS);
	KEEP(0);
}
