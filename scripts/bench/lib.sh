# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the benchmarks share.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

ours=$build/perf stock=$build/stock/perf
here=$top/scripts/bench out=$build/bench

# shellcheck source=scripts/bench/recordings.sh
. "$here/recordings.sh"

# best ARG...: measure's figures for the quickest of five runs, or of as many as start in 3 s.
# Each has the home that recording left, so no run can leave a cache for the next.
best() {
	local runs=0 end=$((SECONDS + 3))

	while ((runs++ < ${RUNS:-5} && SECONDS < end)); do
		rm -rf "${out:?}/home" new.data*
		find . -name 'jitted-*' -delete
		mkdir -p home
		cp -a home "$out/home"
		HOME=$out/home DEBUGINFOD_URLS='' TERM=xterm "$out/measure" "$@" 2>"$out/stderr" ||
			die "Failed: $*" "$(tail -n 5 "$out/stderr")"
	done </dev/null | sort -n | sed -n 1p
}

# make_recording FOLDER COMMAND...: run COMMAND in that new folder of $out, unless KEEP finds one.
make_recording() {
	[ -z "${KEEP:-}" ] || [ ! -s "$out/$1/perf.data" ] || return 0
	say "Recording $1"
	rm -rf "${out:?}/$1"
	mkdir "$out/$1"
	(cd "$out/$1" && "${@:2}")
}

drop_recording() { [ -n "${KEEP:-}" ] || rm -rf "${out:?}/$1"; }

mkdir -p "$out"
gcc -O2 -Wall "$here/measure.c" -o "$out/measure"
