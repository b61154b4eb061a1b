#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [RECORDING...]: record each workload, and time our perf beside stock on it.
#
# COMMANDS=REGEX picks commands. KEEP=1 keeps the recordings, and uses those that are there.
# Results go to build/bench: results.tsv, results.md and chart.svg.

# shellcheck source=scripts/bench/lib.sh
. "$(dirname "$0")/lib.sh"

main='script report tui samply perfparser'
dwarf='script-srcline report-srcline report-folded convert'
declare -A commands_for=(
	[python]="$main $dwarf annotate diff top"
	[rust]="$main $dwarf"
	[cxx]="$main $dwarf"
	[cxx-fp]="$main"
	[clang]="$main"
	[processes]="$main"
	[kernel]='script report record'
	[vmlinux]='script report script-srcline'
	[symbols]='script report'
	[zstd]='script report'
	[pipe]='script report'
	[jit]='inject jit-report'
)
recordings=(python rust cxx cxx-fp clang processes kernel symbols zstd pipe jit)
[ ! -e "$guest/debug/.complete" ] || recordings+=(vmlinux)

declare -A arguments=(
	[script]='script'
	[report]='report --stdio'
	[tui]='report --tui'
	[script-srcline]='script -F +srcline'
	[report-srcline]='report --stdio -s srcline'
	[report-folded]='report --stdio -g folded'
	[convert]='inject --convert-callchain -i perf.data -o new.data'
	[annotate]='annotate --stdio -s _PyEval_EvalFrameDefault'
	[diff]='diff perf.data perf.data'
	[record]='record --no-bpf-event -e cpu-clock -c 100000 --call-graph dwarf -o new.data ls -R /usr/include'
	[inject]='inject -j -i perf.data -o new.data'
)

# The CPU time of five refreshes, while it follows a process that is busy.
time_top() {
	local watched

	(ulimit -t 10 && exec "${python_job[@]}") >/dev/null &
	watched=$!
	sleep 0.5
	RUNS=1 best -s 5.5 "$1" top --stdio -d 1 -e cpu-clock:u -F 1000 --call-graph dwarf -p "$watched"
	kill "$watched"
}

# time_perf PERF COMMAND
time_perf() {
	# shellcheck disable=SC2086,SC2016
	case $1:$2 in
	*:tui) best -t Samples: "$1" ${arguments[$2]} ;;
	*:top) time_top "$1" ;;
	"$ours":jit-report) best "$1" report --stdio ;;
	*:jit-report) best sh -c "\"\$0\" ${arguments[inject]} && exec \"\$0\" report --stdio -i new.data" "$1" ;;
	*) best "$1" ${arguments[$2]} ;;
	esac
}

# A row of results.tsv: recording, command, and the three figures of stock and of ours.
# Another tool takes stock's place, beside our perf script.
compare() {
	local theirs mine parser

	case $2 in
	samply)
		command -v samply >/dev/null || return 0
		theirs=$(best samply import perf.data --save-only -o new.data.json)
		;;
	perfparser)
		parser=$(compgen -G '/usr/lib/*/libexec/hotspot-perfparser') || return 0
		theirs=$(best "$parser" --input perf.data --output /dev/null)
		;;
	*)
		# Stock gives up on some recordings. The message says so, and there is no row.
		theirs=$(time_perf "$stock" "$2") || return 0
		;;
	esac
	mine=$(time_perf "$ours" "$(sed -E 's/samply|perfparser/script/' <<<"$2")")
	echo "$1 $2 $theirs $mine" | tr ' ' '\t'
}

: >"$out/results.tsv"

for name in "${@:-${recordings[@]}}"; do
	[ -n "${commands_for[$name]:-}" ] || die "There is no recording \"$name\". There are: ${recordings[*]}"
	make_recording "$name" "record_$name"
	for command in ${commands_for[$name]}; do
		[[ $command =~ ^(${COMMANDS:-.*})$ ]] || continue
		(cd "$out/$name" && compare "$name" "$command") | tee -a "$out/results.tsv" |
			awk '{ printf "  %-10s %-15s %7.3f s, ours %6.3f s: %5.1fx\n", $1, $2, $3, $6, $3 / $6 }'
	done
	drop_recording "$name"
done

awk -f "$here/table.awk" "$out/results.tsv" | tee "$out/results.md"
awk -f "$here/chart.awk" "$out/results.tsv" >"$out/chart.svg"
