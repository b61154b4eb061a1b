#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# growth.sh [WHAT...]: how our time and memory grow with ten times the samples, processes,
# libraries, symbols or JIT methods. The table goes to build/bench/growth.md too.

# shellcheck source=scripts/bench/lib.sh
. "$(dirname "$0")/lib.sh"

declare -A smaller=([samples]=6500 [processes]=1200 [libraries]=500 [symbols]=100000 [methods]=20000)

# record_so_many WHAT NUMBER
record_so_many() {
	case $1 in
	samples) PERIOD=$((6500000000 / $2)) record_python ;;
	processes) PROCESSES=$(($2 / 3)) record_processes ;;
	libraries) LIBRARIES=$2 record_libraries ;;
	symbols) SYMBOLS=$2 record_symbols ;;
	methods) METHODS=$2 record_jit ;;
	esac
}

rows() {
	local few=${smaller[$1]} many=$((${smaller[$1]} * 10)) command number

	for number in $few $many; do
		make_recording "$1-$number" record_so_many "$1" "$number" >&2
	done
	for command in script 'report --stdio'; do
		for number in $few $many; do
			# shellcheck disable=SC2086
			(cd "$out/$1-$number" && best "$ours" $command)
		done | paste -s | awk -v name="$few $1 | ${command% *}" -v added=$((many - few)) '{
			printf "| %s | %.3f | %.3f | %.1fx | %.0f | %.0f | %.1fx | %.2f |\n", name,
				$1, $4, $4 / $1, $3 / 1024, $6 / 1024, $6 / $3, ($6 - $3) / added
		}'
	done
	drop_recording "$1-$few"
	drop_recording "$1-$many"
}

[ $# != 0 ] || set -- samples processes libraries symbols methods
{
	echo '| From | Command | s | Tenfold, s | Growth | MB | Tenfold, MB | Growth | KB for each |'
	echo '|---|---|--:|--:|--:|--:|--:|--:|--:|'
	for what; do
		[ -n "${smaller[$what]:-}" ] || die "There is no \"$what\". There are: ${!smaller[*]}"
		rows "$what"
	done
} | tee "$out/growth.md"
