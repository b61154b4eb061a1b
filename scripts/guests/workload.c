// SPDX-License-Identifier: GPL-2.0
/*
 * workload [FILE...]: spend time in a library, a signal handler, PLT stubs, the
 * vdso and libc; or, with FILEs, in opening them. The process takes the name of
 * each phase while it lasts, so that every sample of a phase can be judged.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 200000
#include "chain.h"

static char **files;

static REAL_CALL void in_library(void)
{
	outer(ROUNDS);
	KEEP(0);
}

static REAL_CALL void on_signal(int signal)
{
	outer(ROUNDS);
	KEEP(0);
}

static REAL_CALL void in_handler(void)
{
	raise(SIGUSR1);
	KEEP(0);
}

/* QEMU seldom interrupts a stub unless it is in another page than its caller. */
static REAL_CALL __attribute__((aligned(4096))) void in_stubs(void)
{
	for (int i = 0; i < ROUNDS / 10; i++)
		KEEP(labs(i));
}

static REAL_CALL void in_vdso(void)
{
	struct timespec now;

	for (int i = 0; i < ROUNDS / 100; i++)
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

static REAL_CALL int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static REAL_CALL void in_libc(void)
{
	int numbers[200];
	size_t nr = sizeof(numbers) / sizeof(*numbers);

	for (size_t i = 0; i < nr; i++)
		numbers[i] = rand();
	qsort(numbers, nr, sizeof(*numbers), compare);
	KEEP(0);
}

static REAL_CALL void in_modules(void)
{
	for (char **file = files; *file; file++)
		close(open(*file, O_RDONLY));
}

static REAL_CALL void run(const char *name, void (*phase)(void), int milliseconds)
{
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	prctl(PR_SET_NAME, name);
	while (clock() < end) {
		for (int i = 0; i < 10; i++)
			phase();
	}
	prctl(PR_SET_NAME, "workload");
	KEEP(0);
}

int main(int argc, char **argv)
{
	files = argv + 1;
	if (*files) {
		run("modules", in_modules, 4000);
		return 0;
	}

	signal(SIGUSR1, on_signal);
	run("library", in_library, 400);
	run("handler", in_handler, 400);
	run("stubs", in_stubs, 400);
	run("vdso", in_vdso, 400);
	run("libc", in_libc, 800);
	return 0;
}
