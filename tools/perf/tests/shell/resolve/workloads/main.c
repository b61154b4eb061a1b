// SPDX-License-Identifier: GPL-2.0
#include "chain.h"

int main(void)
{
	outer(ROUNDS);
	KEEP(0);
	return 0;
}
