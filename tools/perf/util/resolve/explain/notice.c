// SPDX-License-Identifier: GPL-2.0
#include "notice.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "resolve/object/object.h"
#include "screen.h"
#include "tally.h"
#include "util/debug.h"
#include "util/machine.h"
#include "util/session.h"
#include "util/strlist.h"

#define NOTICE_PERCENT 5

static int warn_of_files(struct dso *dso, struct machine *machine __maybe_unused, void *warned)
{
	const struct object_file *file;
	char buf[FAULT_STR_SIZE], real[PATH_MAX];

	if (!dso__loaded(dso))
		return 0;
	for (size_t i = 0; (file = dso__candidate(dso, i)); i++) {
		if (!dso__suffers_from(dso, file))
			continue;
		/* One file may have been found by two paths. */
		if (strlist__add(warned, realpath(file->path, real) ?: file->path) == -EEXIST)
			continue;
		fputs("Warning: ", stderr);
		fput_printable(stderr, file->path);
		fprintf(stderr, ": %s.\n", object_file__fault_str(file, buf));
	}
	return 0;
}

void tally__notify(const struct tally *tally, struct perf_session *session)
{
	double share = percent_of(tally->mendable, tally->samples);
	struct strlist *warned;

	if (quiet || !tally->samples)
		return;

	/* A pager takes both streams, and these lines belong at its end. */
	fflush(stdout);
	warned = strlist__new(NULL, NULL);
	if (warned)
		machine__for_each_dso(&session->machines.host, warn_of_files, warned);
	strlist__delete(warned);

	if (share > NOTICE_PERCENT)
		fprintf(stderr,
			"%.0f%% of samples lack their name or callers. 'perf explain' says why.\n",
			share);
}
