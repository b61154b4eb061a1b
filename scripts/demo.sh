#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Record a small program that lld has linked, and print its call stack.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

tests=tools/perf/tests/shell/resolve
sources=$tests/workloads
out=build/demo

cd "$top"
mkdir -p $out
export DEBUGINFOD_URLS=''

run() {
	echo "\$ $*"
	"$@"
}

# The stack that most samples have, one frame a line, beside its source.
show_stack() {
	"$1" script "${input[@]}" -F event,ip,sym,srcline --inline 2>/dev/null |
		awk -f $tests/stacks.awk | sort | uniq -c | sort -rn | awk -v sources=$sources '
	function source(place,   at, path, line, text) {
		split(place, at, ":")
		path = sources "/" at[1]
		while (place != "" && line < at[2] + 0 && (getline text <path) > 0)
			line++
		close(path)
		sub(/^\t+/, "", text)
		return text
	}
	NR == 1 { nr = split($0, frames) }
	{ total += $1 }
	END {
		printf "%d of %d samples have this stack:\n\n", frames[1], total
		for (i = 2; i <= nr; i++) {
			split(frames[i], part, "@")
			if (gsub(/[][]/, "", part[1]))
				part[1] = part[1] " (inlined)"
			row = sprintf("    %-24s %-27s %s", part[1], part[2], source(part[2]))
			sub(/ +$/, "", row)
			print row
		}
	}'
}

if build/perf stat -e cpu-clock:u -o /dev/null true 2>/dev/null; then
	run gcc -O2 -g -fuse-ld=lld -DROUNDS=500000000L $sources/{main,chain}.c -o $out/chain
	run build/perf record -q -N -e cpu-clock:u -F 999 --call-graph dwarf -o $out/perf.data $out/chain
	input=(-i "$out/perf.data")
else
	echo "perf_event_open is not allowed here, so this replays a recording of $sources/chain.c."
	input=(-f -i "$tests/fixtures/x86_64/chain.data" --symfs "$tests/fixtures/x86_64,flat")
fi

echo
show_stack build/perf | tee $out/stack
grep -q '^ *_start' $out/stack || die "The stack is not whole."

echo
if [ -x build/stock/perf ]; then
	printf 'In perf without the series, '
	show_stack build/stock/perf
else
	echo "After \"make stock\", this also shows what perf prints without the series."
fi
printf '\nFor every sample, run:\n\n    build/perf script %s -F +srcline\n' "${input[*]}"
