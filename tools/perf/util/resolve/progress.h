/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_PROGRESS_H
#define __PERF_RESOLVE_PROGRESS_H

#include <linux/compiler.h>
#include <stdbool.h>

/**
 * progress__show - Draw one line of progress over the last one, on stderr.
 *
 * Nothing is drawn unless stderr is a terminal that nothing else is drawing on.
 */
void progress__show(const char *fmt, ...) __printf(1, 2);

/* Erase that line, if there is one. */
void progress__clear(void);

/**
 * progress__follow_ui - Show ui_progress on stderr too, once the work has taken a second.
 * @prints_as_it_goes: The command writes to stdout while it works.
 */
void progress__follow_ui(bool prints_as_it_goes);

#endif /* __PERF_RESOLVE_PROGRESS_H */
