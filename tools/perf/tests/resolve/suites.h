/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_RESOLVE_SUITES_H
#define __PERF_TESTS_RESOLVE_SUITES_H

#include "tests/tests.h"

DECLARE_SUITE(resolve_layout);
DECLARE_SUITE(resolve_ranges);
DECLARE_SUITE(resolve_expr);
DECLARE_SUITE(resolve_step);
DECLARE_SUITE(resolve_properties);

#ifdef HAVE_LIBDW_SUPPORT
#define RESOLVE_LIBDW_SUITES &suite__resolve_expr, &suite__resolve_step, &suite__resolve_properties,
#else
#define RESOLVE_LIBDW_SUITES
#endif

#define RESOLVE_SUITES &suite__resolve_layout, &suite__resolve_ranges, RESOLVE_LIBDW_SUITES

#endif /* __PERF_TESTS_RESOLVE_SUITES_H */
