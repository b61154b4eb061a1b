#!/bin/bash
# Resolver: Go, Rust and C++ as their compilers build them by default
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_recording

go_program() {
	local expected='[main.spin]@chain.go:7 main.leaf@chain.go:12 [main.relay]@chain.go:16'

	need go
	GOCACHE=$tmp/go-cache GOPROXY=off GOTOOLCHAIN=local go build -o prog "$workloads/chain.go"
	record ./prog
	expected+=" main.middle@chain.go:21 main.main@chain.go:25"
	expect stack "$expected runtime.main runtime.goexit" \
		"$(stacks | sed -E 's/(runtime\.[a-z]+)[^ ]*/\1/g' | usual)"
}

rust_program() {
	local total

	need rustc
	rustc -O -g "$workloads/words.rs" -o prog
	PERIOD=500000 CALL_GRAPH=dwarf,16384 record ./prog
	stacks >found
	total=$(wc -l <found)
	expect_at_least samples 100 "$total"
	expect_at_least "of $total stacks, those that reach _start" $(((total * 99 + 99) / 100)) \
		"$(grep -c ' _start$' found)"
	expect_at_least "those in count_words, called from line 26" $((total * 9 / 10)) \
		"$(grep -cE \
		'words::count_words[^ ]*@words.rs:[0-9]+ words::main[^ ]*@words.rs:26 ' found)"
}

# in_a_namespace COMPILER
in_a_namespace() {
	need "$1"
	cat >chain.cpp <<-EOF
		namespace space {
		#include "$workloads/chain.c"
		}
		int main() { space::outer(ROUNDS); KEEP(0); }
	EOF
	CC=$1 compile chain.cpp -o prog
	record ./prog
	stacks | hide_libc_start | usual >found
	expect stack "$chain_lines main@chain.cpp:4 ... _start" \
		"$(sed 's/space:://g; s/(long)//g' found)"
	expect_match "qualified names" ' space::leaf.* space::middle' "$(cat found)"
}

check "Go: lines, inlined calls and a whole stack from .debug_frame" go_program
check "rustc -O -g: 99% of stacks reach _start" rust_program
check "g++: functions in a namespace" in_a_namespace g++
check "clang++: functions in a namespace" in_a_namespace clang++
finish
