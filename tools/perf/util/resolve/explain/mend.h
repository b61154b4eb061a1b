/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_MEND_H
#define __PERF_RESOLVE_MEND_H

#include <limits.h>
#include <stdbool.h>

struct dso;
struct loss;
struct tally;

#define MEND_SIZE (PATH_MAX + 512)

/* Whether loss__mend() has a step to give. Quick enough for each sample. */
bool loss__is_mendable(const struct loss *loss, const struct tally *tally);

/* The step that mends @loss, as a sentence in @buf of MEND_SIZE bytes. NULL if there is none. */
const char *loss__mend(const struct loss *loss, const struct tally *tally, char *buf);

/* The recorded build id, else that of the file in use, else "". @buf has SBUILD_ID_SIZE bytes. */
const char *dso__id_str(struct dso *dso, char *buf);

#endif /* __PERF_RESOLVE_MEND_H */
