#!/bin/bash
# Resolver: every layout unwinds with libunwind too
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=layout-table.sh
. "$here/layout-table.sh"

need_x86_64
need_recording
need_feature libunwind

unwinds() {
	local stack

	perf config unwind.style=libunwind
	"$@"
	record ./prog
	if readelf -h "$code" | grep -q ELF32; then
		# Each architecture needs a libunwind of its own. Without it, the next style runs.
		expect_lines --unwind-style libunwind,libdw
	elif ! readelf -SW "$code" | grep -qF .debug_frame; then
		expect_lines
	else
		# Debian builds libunwind for x86-64 without support for that section.
		stack=$(stacks | names | usual)
		[ "$stack" = "$chain $from_main" ] ||
			expect "frames before the error" "[spin] leaf" "$stack"
	fi
}

short_dump() {
	perf config unwind.style=libunwind
	build_chain
	CALL_GRAPH=dwarf,128 record ./prog
	expect_match "frames before the end of the dump" '^leaf middle( outer)?$' \
		"$(stacks --no-inline | names | usual)"
}

for_each_layout unwinds
check "a short dump ends with a true frame" short_dump
finish
