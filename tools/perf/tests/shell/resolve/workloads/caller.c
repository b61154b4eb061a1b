// SPDX-License-Identifier: GPL-2.0
/* Spends its time calling a library through the PLT. */
#include <stdlib.h>

#include "chain.h"

static REAL_CALL void caller(long rounds)
{
	for (long i = 0; i < rounds; i++) {
		KEEP(labs(i));
		KEEP(llabs(i));
	}
}

int main(void)
{
	caller(ROUNDS);
	KEEP(0);
	return 0;
}
