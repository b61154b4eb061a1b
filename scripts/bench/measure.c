// SPDX-License-Identifier: GPL-2.0
/*
 * measure [-t TEXT | -s SECONDS] COMMAND...: print its seconds, its CPU seconds, and its peak of
 * anonymous memory in KB. The resident size would count the mapped recording.
 *
 * With -t, COMMAND runs on a terminal and is stopped when it has drawn TEXT.
 * With -s, it reads a terminal, and is stopped after SECONDS. Its CPU seconds stand
 * for its seconds.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define POLL_MS 2
#define OVERLAP 32
#define MAX_SECONDS 60

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
	return time.tv_sec + time.tv_usec / 1e6;
}

static long anonymous_kb(pid_t pid)
{
	char text[4096] = "", *field;
	int fd;

	snprintf(text, sizeof(text), "/proc/%d/status", pid);
	fd = open(text, O_RDONLY);
	if (fd < 0 || read(fd, text, sizeof(text) - 1) < 0)
		text[0] = '\0';
	close(fd);
	field = strstr(text, "RssAnon:");
	return field ? atol(field + strlen("RssAnon:")) : 0;
}

static int has_drawn(int terminal, const char *wanted)
{
	/* The start of this keeps the end of the last piece, for words that span two. */
	static char text[OVERLAP + 65536];
	ssize_t size = read(terminal, text + OVERLAP, sizeof(text) - OVERLAP);
	int found;

	if (size <= 0)
		errx(1, "the command never drew \"%s\"", wanted);
	found = !!memmem(text, OVERLAP + size, wanted, strlen(wanted));
	/* A warning, such as that of lost events, waits for an answer. */
	if (memmem(text, OVERLAP + size, "any key", strlen("any key")) &&
	    write(terminal, " ", 1) < 0)
		err(1, "write");
	memmove(text, text + size, OVERLAP);
	return found;
}

int main(int argc, char **argv)
{
	const char *wanted = argc > 3 && !strcmp(argv[1], "-t") ? argv[2] : NULL;
	double duration = argc > 3 && !strcmp(argv[1], "-s") ? atof(argv[2]) : 0;
	struct winsize screen = { .ws_row = 40, .ws_col = 120 };
	struct pollfd watched = { .events = POLLIN };
	char **command = argv + (wanted || duration ? 3 : 1);
	double start = now(), elapsed, cpu;
	struct rusage usage;
	long peak = 0;
	int status;
	pid_t pid = wanted || duration ? forkpty(&watched.fd, NULL, NULL, &screen) : fork();

	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		if (!wanted)
			dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}

	/* A command that draws something else would be waited for forever. */
	if (wanted)
		alarm(MAX_SECONDS);
	else
		watched.fd = pidfd_open(pid, 0);
	do {
		long size = anonymous_kb(pid);

		peak = size > peak ? size : peak;
		if (duration && now() - start > duration)
			kill(pid, SIGKILL);
	} while (!poll(&watched, 1, POLL_MS) || (wanted && !has_drawn(watched.fd, wanted)));
	elapsed = now() - start;

	if (wanted)
		kill(pid, SIGKILL);
	wait4(pid, &status, 0, &usage);
	cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);
	printf("%.4f %.4f %ld\n", duration ? cpu : elapsed, cpu, peak);
	return duration ? elapsed < duration : !wanted && status;
}
