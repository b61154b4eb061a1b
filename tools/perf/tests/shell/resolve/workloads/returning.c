// SPDX-License-Identifier: GPL-2.0
/* Most of the time goes on entering and leaving a signal handler that has no SA_SIGINFO. */
#include <signal.h>

static void handler(int signal)
{
}

int main(void)
{
	struct sigaction action = { .sa_handler = handler };

	sigaction(SIGUSR1, &action, 0);
	for (int i = 0; i < 100000; i++)
		raise(SIGUSR1);
	return 0;
}
