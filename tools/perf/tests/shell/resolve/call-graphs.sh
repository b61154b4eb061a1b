#!/bin/bash
# Resolver: children and call graphs of perf report
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_recording

report() {
	run_perf report --stdio -q "$@"
}

# perf orders call paths of equal weight by where their dsos are in its own heap.
rows() {
	report --no-inline --hide-unresolved "$@" | sed 's/^[ |]*//' | sort
}

# With --samples, report adds each sample to each graph as it comes, as perf top does.
same_as_one_by_one() {
	local mode

	compile "$workloads/recursion.c" -o prog
	record ./prog
	for mode in "" "--no-children" "-g graph,0" "-g fractal,5" "-g flat,1" "-g callee" \
		"-g folded,0,count" "-g graph,0.5,period,srcline" "-s pid,sym -n" "-s dso" \
		"-s sym,symbol_size" "-p green" "--max-stack 3" "--ignore-callees blue"; do
		# shellcheck disable=SC2086
		diff <(rows $mode --samples 1) <(rows $mode) | head | grep . &&
			fail "perf report $mode differs"
	done
	expect_at_least "rows" 100 "$(rows | wc -l)"
	expect "recursive functions with over 100%" "" \
		"$(report -g none -s sym,time | awk '$1 + 0 > 100')"
}

two_processes() {
	build_chain -no-pie
	record sh -c './prog; ./prog'
	expect "rows of the chain" "leaf,middle,outer,relay (inlined),spin (inlined)" \
		"$(report -g none -s sym |
			sed -nE 's/.*\] (leaf|middle|outer|relay|spin)( \(inlined\))? *$/\1\2/p' |
			sort | paste -sd ,)"
}

renamed() {
	compile "$workloads"/{renamed,chain}.c -o prog
	record ./prog
	expect "commands that call middle()" "prog,second" \
		"$(report -g none -s comm,sym | awk '$NF == "middle" { print $3 }' | sort |
			paste -sd ,)"
}

# merged OPTION...: entries collapse into one, and their graphs with them.
merged() {
	compile -no-pie "$workloads/recursion.c" -o prog
	record ./prog
	report --no-children -g folded,0.5,caller "$@" | grep -F 'main;' >chains
	expect_match names 'main;descend \(inlined\);(red|green|blue)' "$(cat chains)"
	expect "addresses after main" "" "$(sed -n '/main;.*0x/p' chains)"
}

lines_of_callers() {
	build_chain
	record ./prog
	expect "the line that calls middle()" 1 \
		"$(report --no-inline -g none -s srcline | awk '$1 + 0 > 90' |
			grep -c ' chain.c:47 *$')"
}

kernel_callers() {
	perf stat -e cpu-clock:k -o /dev/null true 2>/dev/null ||
		skip "the kernel may not be sampled"
	perf record -q --no-bpf-event -e cpu-clock -g -- dd if=/dev/zero of=/dev/null count=500000
	report -g none -s dso,sym | grep -F '[kernel.kallsyms]' >rows
	expect_at_least "kernel rows" 3 "$(wc -l <rows)"
	expect "kernel rows marked as user space" "" "$(grep -F '[.]' rows)"
}

check "each mode equals adding the samples one by one" same_as_one_by_one
check "an inlined function has one row, whatever the number of processes" two_processes
check "callers go with the command that had them" renamed
check "--hierarchy keeps the names in a graph" merged --hierarchy
check "-s srcfile keeps the names in a graph" merged -s srcfile
check "-s srcline gives callers their lines" lines_of_callers
check "callers in the kernel are marked [k]" kernel_callers
finish
