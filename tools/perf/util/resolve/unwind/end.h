/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_END_H
#define __PERF_RESOLVE_END_H

#include <stdbool.h>

/* Why a stack has no more frames. */
enum unwind_end {
	UNWIND_END__NONE,
	UNWIND_END__ROOT,
	UNWIND_END__MAX_STACK,
	UNWIND_END__DUMP_TOO_SHORT,
	UNWIND_END__NO_MAPPING,
	UNWIND_END__NO_OBJECT,
	UNWIND_END__NO_RULE,
	UNWIND_END__LOST_REGISTER,
	UNWIND_END__BAD_RULE,
	UNWIND_NR_ENDS,
};

/**
 * struct unwind_outcome - How the walk of a sample's stack went.
 * @end: UNWIND_END__NONE if there was none.
 * @guessed: Some step had no unwind table to go by.
 * @dso: That of the last frame, or NULL. It is no reference.
 */
struct unwind_outcome {
	enum unwind_end end;
	bool guessed;
	struct dso *dso;
};

#endif /* __PERF_RESOLVE_END_H */
