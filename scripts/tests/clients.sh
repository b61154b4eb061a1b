#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Give what build/perf writes, unchanged, to other people's tools.

# shellcheck source=scripts/tests/lib.sh
. "$(dirname "$0")/lib.sh"

modules=$top/build/clients
flamegraph_pl=/usr/share/perl5/Devel/NYTProf/flamegraph.pl
export PATH=$top/build:$modules/node_modules/.bin:$PATH

need_x86_64
need_recording

record_chain() {
	build_chain -fuse-ld=lld
	record ./prog
}

stackvis_reads_script() {
	record_chain
	run_perf script >text
	expect_match "hottest stack" '^_start,.*,main,outer,middle,relay,leaf,spin [0-9]+$' \
		"$(stackvis perf collapsed <text | sed -E 's/prog`|\+0x[0-9a-f]+//g' | head -n 1)"
	expect "samples" "$(stacks | wc -l)" \
		"$(stackvis perf collapsed <text | awk '{ n += $NF } END { print n }')"
	expect_match graph 'prog`outer' "$(stackvis perf flamegraph-svg <text)"
}

flamegraph_pl_reads_stackcollapse() {
	record_chain
	run_perf script -s stackcollapse.py | perl "$flamegraph_pl" >graph.svg
	expect "wide frames" "leaf main middle outer relay spin" \
		"$(sed -En 's/.*<title>([a-z]+) \(.* samples, (100|[5-9][0-9])\..*/\1/p' graph.svg |
			grep -vx 'prog\|all' | sort | paste -sd ' ')"
}

perfparser() {
	"$(echo /usr/lib/*/libexec/hotspot-perfparser)" "$@" 2>stderr || fail "$(cat stderr)"
}

# expect_parsed FILE NAME...: its stream holds a name only if a sample's stack has it.
expect_parsed() {
	local name

	expect samples "$(stacks -i "$1" | wc -l)" \
		"$(perfparser --input "$1" --print-stats | sed -n 's/^samples: //p')"
	perfparser --input "$1" | strings -n 3 >names
	for name in "${@:2}"; do
		grep -q "$name" names || fail "perfparser did not find $name"
	done
}

hotspot_reads_recording() {
	record_chain
	expect_parsed perf.data leaf middle outer
}

# hotspot_reads_injected OPTION...
hotspot_reads_injected() {
	record_chain
	run_perf inject "$@" -i perf.data -o injected.data
	expect_parsed injected.data leaf middle outer
}

hotspot_reads_jit() {
	compile -fno-omit-frame-pointer "$workloads/toy-jit.c" -o toy
	record -k 1 ./toy chain
	run_perf inject -j -i perf.data -o injected.data
	expect_parsed injected.data jit_inner jit_outer 'toy\.src'
}

check "stackvis draws the output of perf script" stackvis_reads_script
check "flamegraph.pl draws the output of stackcollapse" flamegraph_pl_reads_stackcollapse
check "hotspot reads a recording" hotspot_reads_recording
check "hotspot reads inject --build-ids" hotspot_reads_injected --build-ids
check "hotspot reads inject --convert-callchain" hotspot_reads_injected --convert-callchain
check "hotspot has JIT names, lines and callers after inject --jit" hotspot_reads_jit
summary
