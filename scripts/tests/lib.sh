# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that use the resolver's test library, but have no place in the kernel's tree.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=tools/perf/tests/shell/resolve/lib.sh
. "$top/tools/perf/tests/shell/resolve/lib.sh"

summary() {
	echo "$nr_passed passed, $nr_failed failed, $((nr_cases - nr_passed - nr_failed)) skipped"
	finish
}
