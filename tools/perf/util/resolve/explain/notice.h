/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_NOTICE_H
#define __PERF_RESOLVE_NOTICE_H

struct perf_session;
struct tally;

/**
 * tally__notify - Tell the user of report or script what was lost, on stderr.
 *
 * One line for each damaged or mismatched file that a sample's stack reached,
 * and one if many samples lost something that can be mended. -q silences both.
 */
void tally__notify(const struct tally *tally, struct perf_session *session);

#endif /* __PERF_RESOLVE_NOTICE_H */
