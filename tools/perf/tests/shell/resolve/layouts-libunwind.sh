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

# libunwind searches only .eh_frame_hdr's table; as Debian builds it for x86-64 it
# leaves out .debug_frame. Documentation/files.md has the list.
has_search_table_for_leaf() {
	readelf -lW "$code" | grep -q GNU_EH_FRAME && ! readelf -SW "$code" | grep -qF .debug_frame
}

unwinds() {
	local stack

	perf config unwind.style=libunwind
	"$@"
	record ./prog
	if readelf -h "$code" | grep -q ELF32; then
		# Each architecture needs a libunwind of its own. Without it, the next style runs.
		expect_lines --unwind-style libunwind,libdw
	elif has_search_table_for_leaf; then
		expect_lines
	else
		stack=$(stacks | names | usual)
		[ "$stack" = "$chain $from_main" ] || expect "frames before the error" "[spin] leaf" "$stack"
	fi
}

for_each_layout unwinds
finish
