// SPDX-License-Identifier: GPL-2.0
#include "resolve/ranges.h"

#include <linux/kernel.h>
#include <stdlib.h>

#include "suites.h"
#include "util/debug.h"

#define NONE (-1)

static int value_at(const struct ranges *ranges, u64 addr)
{
	const struct range *range = ranges__find(ranges, addr);

	return range ? (int)range->value : NONE;
}

static int test__innermost(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct ranges ranges = {};

	ranges__add(&ranges, 0x120, 0x130, 1);
	ranges__add(&ranges, 0x100, 0x200, 0);
	ranges__add(&ranges, 0x120, 0x128, 2);
	TEST_ASSERT_EQUAL("finish", ranges__finish(&ranges), 0);

	TEST_ASSERT_EQUAL("before all", value_at(&ranges, 0xff), NONE);
	TEST_ASSERT_EQUAL("first byte", value_at(&ranges, 0x100), 0);
	TEST_ASSERT_EQUAL("added last", value_at(&ranges, 0x120), 2);
	TEST_ASSERT_EQUAL("past the shorter", value_at(&ranges, 0x128), 1);
	TEST_ASSERT_EQUAL("past both", value_at(&ranges, 0x130), 0);
	TEST_ASSERT_EQUAL("the end is outside", value_at(&ranges, 0x200), NONE);
	ranges__exit(&ranges);
	return TEST_OK;
}

static int test__equals_linear(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static struct range added[2000];
	const u64 base = 0xffffffff80000000ULL, span = 1 << 22;
	struct ranges ranges = {};
	unsigned int seed = 1;

	for (u32 i = 0; i < ARRAY_SIZE(added); i++) {
		added[i].start = base + (rand_r(&seed) % span & ~0xffULL);
		added[i].end = added[i].start + rand_r(&seed) % 0x4000;
		ranges__add(&ranges, added[i].start, added[i].end, i);
	}
	TEST_ASSERT_EQUAL("finish", ranges__finish(&ranges), 0);

	for (int round = 0; round < 5000; round++) {
		u64 addr = base + rand_r(&seed) % span;
		int expected = NONE;

		for (u32 i = 0; i < ARRAY_SIZE(added); i++) {
			if (added[i].start <= addr && addr < added[i].end &&
			    (expected == NONE || added[i].start >= added[expected].start))
				expected = i;
		}
		TEST_ASSERT_EQUAL("same range", value_at(&ranges, addr), expected);
	}
	ranges__exit(&ranges);
	return TEST_OK;
}

static struct test_case cases[] = {
	TEST_CASE("The innermost range wins", innermost),
	TEST_CASE("A search equals a linear scan", equals_linear),
	{},
};

struct test_suite suite__resolve_ranges = {
	.desc = "Resolver: address ranges",
	.test_cases = cases,
};
