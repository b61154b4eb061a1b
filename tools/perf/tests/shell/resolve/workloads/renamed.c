// SPDX-License-Identifier: GPL-2.0
/* Run the chain, take two names, and run it again. */
#include <sys/prctl.h>

#include "chain.h"

int main(void)
{
	outer(ROUNDS);
	prctl(PR_SET_NAME, "first");
	prctl(PR_SET_NAME, "second");
	outer(ROUNDS);
	return 0;
}
