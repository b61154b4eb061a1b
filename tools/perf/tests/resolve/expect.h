/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_RESOLVE_EXPECT_H
#define __PERF_TESTS_RESOLVE_EXPECT_H

#include <inttypes.h>
#include <linux/compiler.h>
#include <linux/types.h>

#include "tests/tests.h"
#include "util/debug.h"

/* How many expectations of the running case have failed. */
static unsigned int nr_unmet;

static inline void expect_at(const char *file, int line, const char *what, u64 actual, u64 expected)
{
	if (actual == expected)
		return;
	pr_debug("FAILED %s:%d %s is %#" PRIx64 ", not %#" PRIx64 "\n", file, line, what, actual,
		 expected);
	nr_unmet++;
}

/* Unlike TEST_ASSERT_EQUAL(), this takes 64 bits, evaluates once, and lets the case go on. */
#define EXPECT(actual, expected) expect_at(__FILE__, __LINE__, #actual, actual, expected)

/* Define a case for TEST_CASE(), which passes if its every EXPECT() is met. */
#define DEFINE_CASE(name)                                                                      \
	static void name(void);                                                                \
	static int test__##name(struct test_suite *test __maybe_unused, int nr __maybe_unused) \
	{                                                                                      \
		nr_unmet = 0;                                                                  \
		name();                                                                        \
		return nr_unmet ? TEST_FAIL : TEST_OK;                                         \
	}                                                                                      \
	static void name(void)

#endif /* __PERF_TESTS_RESOLVE_EXPECT_H */
