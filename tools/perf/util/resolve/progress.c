// SPDX-License-Identifier: GPL-2.0
#include "progress.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "ui/helpline.h"
#include "ui/ui.h"
#include "util/debug.h"

#define ERASE_LINE "\r\033[K"

static bool shown;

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
