#!/bin/bash
# Resolver: every layout gives symbols, lines, stacks and annotation
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=layout-table.sh
. "$here/layout-table.sh"

need_x86_64
need_recording

resolves() {
	"$@"
	record ./prog
	expect_resolved "$code"
}

for_each_layout resolves
finish
