/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_DEBUGINFOD_H
#define __PERF_RESOLVE_DEBUGINFOD_H

#include <stdbool.h>

struct build_id;

enum debuginfod_kind { DEBUGINFOD__DEBUGINFO, DEBUGINFOD__EXECUTABLE, DEBUGINFOD__SOURCE };

/**
 * debuginfod__load - Open the library, if there is a server to ask.
 *
 * A request does this by itself. Call it before entering a container, whose
 * libraries must never be loaded. Return: whether requests can be made.
 */
bool debuginfod__load(void);

/**
 * debuginfod__find - Get a file from the servers in $DEBUGINFOD_URLS.
 * @name: What the progress line calls it. For a source file, its path.
 *
 * Once the servers fail to answer, they are not asked again. What earlier
 * runs downloaded is still found.
 *
 * Return: the file's path in the debuginfod cache, to be freed, or NULL.
 */
char *debuginfod__find(const char *sbuild_id, enum debuginfod_kind kind, const char *name);

/* The same for the binary with build id @bid, or else for its debug file. */
char *debuginfod__fetch(const struct build_id *bid, bool executable, const char *name);

#endif /* __PERF_RESOLVE_DEBUGINFOD_H */
