/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_RESOLVE_SUITES_H
#define __PERF_TESTS_RESOLVE_SUITES_H

#include "tests/tests.h"

DECLARE_SUITE(resolve_ranges);

#define RESOLVE_SUITES &suite__resolve_ranges,

#endif /* __PERF_TESTS_RESOLVE_SUITES_H */
