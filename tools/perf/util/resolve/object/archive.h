/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_ARCHIVE_H
#define __PERF_RESOLVE_ARCHIVE_H

#include <stdbool.h>

struct machine;
struct perf_sample;
struct perf_session;
struct perf_tool;
union perf_event;

/* What perf archive packs is the build-id cache. These make that complete first. */

/* As build_id__mark_dso_hit(), but no kcore takes the place of the modules. */
int archive__mark_dso_hit(const struct perf_tool *tool, union perf_event *event,
			  struct perf_sample *sample, struct machine *machine);

/**
 * perf_session__cache_files - Put every file that serves a dso in its cache folder.
 * @with_hits: Only for the dsos that have been marked.
 *
 * A warning names each dso that another machine will not be able to read.
 */
int perf_session__cache_files(struct perf_session *session, bool with_hits);

#endif /* __PERF_RESOLVE_ARCHIVE_H */
