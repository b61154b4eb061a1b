// SPDX-License-Identifier: GPL-2.0
#include "progress.h"

#include <linux/kernel.h>
#include <linux/time64.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "ui/helpline.h"
#include "ui/progress.h"
#include "ui/ui.h"
#include "util/debug.h"

#define ERASE_LINE "\r\033[K"

static bool shown;
static u64 show_from;

void progress__show(const char *fmt, ...)
{
	char line[72];
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);

	if (use_browser > 0) {
		ui_helpline__puts(line);
		shown = true;
	} else if (!quiet && isatty(STDERR_FILENO)) {
		fprintf(stderr, ERASE_LINE "%s", line);
		shown = true;
	}
}

void progress__clear(void)
{
	if (shown && use_browser > 0)
		ui_helpline__pop();
	else if (shown)
		fputs(ERASE_LINE, stderr);
	shown = false;
}

static u64 now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * MSEC_PER_SEC + now.tv_nsec / NSEC_PER_MSEC;
}

static void show_ui_progress(struct ui_progress *progress)
{
	if (progress->total && now_ms() >= show_from)
		progress__show("%s %.0f%%", progress->title,
			       100.0 * min(progress->curr, progress->total) / progress->total);
}

void progress__follow_ui(bool prints_as_it_goes)
{
	static struct ui_progress_ops ops = { .update = show_ui_progress,
					      .finish = progress__clear };
	struct stat st;

	/* What reads a pipe may be a pager, drawing on the same terminal. */
	if (use_browser > 0 || fstat(STDOUT_FILENO, &st) || S_ISFIFO(st.st_mode) ||
	    S_ISSOCK(st.st_mode) || (prints_as_it_goes && isatty(STDOUT_FILENO)))
		return;
	show_from = now_ms() + MSEC_PER_SEC;
	ui_progress__ops = &ops;
}
