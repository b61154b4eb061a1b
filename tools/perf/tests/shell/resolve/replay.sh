#!/bin/bash
# Resolver: a committed x86-64 recording, without perf_event_open
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

program=$fixtures/x86_64/chain
input=(-f -i "$program.data")

# The recording names /tmp/fixture/chain.
expect_replay() {
	expect stack "$chain_lines main@main.c:6 _start" "$(stacks "${input[@]}" "$@" | usual)"
	expect report "leaf chain.c:18" "$(hottest sym,srcline "${input[@]}" "$@")"
}

from_symfs() {
	install -D "$program" root/tmp/fixture/chain
	expect_replay --symfs root
}

from_flat_symfs() {
	expect_replay --symfs "$fixtures/x86_64,flat"
}

from_cache() {
	perf buildid-cache -a "$program"
	expect_replay
}

with_separate_debug_file() {
	need_x86_64
	mkdir -p root/tmp/fixture
	objcopy --only-keep-debug --compress-debug-sections "$program" root/tmp/fixture/chain.debug
	objcopy --strip-all --add-gnu-debuglink=root/tmp/fixture/chain.debug \
		"$program" root/tmp/fixture/chain
	expect_replay --symfs root
}

annotated() {
	need_x86_64
	expect_loop "$program" "${input[@]}" --symfs "$fixtures/x86_64,flat"
}

without_the_program() {
	expect_stack "?" "${input[@]}" --symfs "$PWD"
}

check "the program is under --symfs" from_symfs
check "the program is in a flat --symfs" from_flat_symfs
check "the program is in the build-id cache" from_cache
check "the program is stripped, with a debuglink" with_separate_debug_file
check "annotation finds the loop" annotated
check "without the program, no caller is invented" without_the_program
finish
