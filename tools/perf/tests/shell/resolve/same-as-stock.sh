#!/bin/bash
# Resolver: where stock perf is right, the output is the same to the byte
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording
need_stock

# Stock perf is right about a program from bfd that is not position-independent.
# The samples are held to a request's work, which keeps the loader out of them.
record_both_ways() {
	local mode

	build_host -no-pie -fno-omit-frame-pointer -DROUNDS=20000000L
	mkfifo requests answers
	exec 3<>requests 4<>answers
	in_background sh -c 'exec ./host on_request <requests >answers'
	read -r -t 60 -u 4
	for mode in dwarf,4096 fp; do
		CALL_GRAPH=$mode record -p "$background" -T --sample-cpu -- \
			sh -c 'echo >requests; read -r _ <answers'
		mv perf.data "${mode%,*}.data"
	done
}

(set -e && record_both_ways)
[ -s fp.data ] || exit 1

# same RECORDING COMMAND ARG...
same() {
	HOME=$tmp
	"$STOCK_PERF" "$2" -i "$tmp/$1.data" "${@:3}" >stock 2>/dev/null
	run_perf "$2" -i "$tmp/$1.data" "${@:3}" >ours
	# The tip is chosen by the time of day.
	sed -i '/^# (Tip: /d' stock ours
	# With newer toolchains, stock gives _start the last line of main().
	sed -i -E '/[ -]_start(\+| |$)/ { s/(_start) .*/\1/; n; /^  [^ |]+$/d }' stock ours
	expect_at_least "lines of output" 2 "$(wc -l <stock)"
	diff -u stock ours | head -n 20
	cmp stock ours
}

script_options=(
	""
	"-F ip"
	"-F ip,sym"
	"-F ip,dso"
	"-F ip,sym,symoff,dso"
	"-F ip,sym,dsoff"
	"-F comm,pid,tid,cpu,time,period,event,ip,sym,misc"
	"-F ip,sym,srcline"
	"-F +srcline --full-source-path"
	"-F +srcline --no-inline"
	"-F ip,sym,srccode"
	"-F ip,sym,insn,insnlen"
	"-G"
	"-G -F +srcline"
	"--max-stack 3"
	"--stop-bt middle"
	"-S leaf"
	"--ns --show-mmap-events --show-task-events"
)

report_options=(
	""
	"--no-children"
	"--no-inline"
	"-g none -n --show-total-period"
	"-g flat"
	"-g fractal,0,callee"
	"-g folded,0,caller,count"
	"-g graph,0,caller,srcline"
	"-g graph,0,callee,address --no-children"
	"-G"
	"-s dso"
	"-s sym,symoff --no-children"
	"-s srcline --no-children"
	"-s srcfile --no-children"
	"-s comm,dso,sym --hierarchy -g none"
	"-p middle"
	"--max-stack 3"
)

for mode in dwarf fp; do
	for options in "${script_options[@]}"; do
		# shellcheck disable=SC2086
		check "$mode: script $options" same $mode script $options
	done
	for options in "${report_options[@]}"; do
		# shellcheck disable=SC2086
		check "$mode: report $options" same $mode report --stdio $options
	done
done
check "annotate" same fp annotate --stdio -s leaf
finish
