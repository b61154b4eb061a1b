// SPDX-License-Identifier: GPL-2.0
/* Two processes whose functions call each other at random, for stacks of many shapes. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "chain.h"

static void descend(int depth);

#define FUNCTION(name, work)                     \
	static REAL_CALL void name(int depth)    \
	{                                        \
		for (int i = 0; i < (work); i++) \
			KEEP(i);                 \
		descend(depth + 1);              \
		KEEP(0);                         \
	}

FUNCTION(red, 100)
FUNCTION(green, 300)
FUNCTION(blue, 900)

static void descend(int depth)
{
	static void (*const functions[])(int depth) = { red, red, green, blue };

	while (rand() % 16 > depth + 4)
		functions[rand() % 4](depth);
}

int main(void)
{
	fork();
	for (int i = 0; i < 12000; i++)
		descend(0);
	wait(NULL);
	return 0;
}
