#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# compare-tests.sh [WORD...]: run perf's own suites on stock and on ours, print what differs, and
# fail if ours does not pass what stock passes. With WORDs, the suites whose name has one of them.
#
# JOBS=N runs N suites at once. SKIP=REGEX leaves suites out.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

out=$build/compare-tests
declare -A perfs=([stock]=${STOCK_PERF:-$build/stock/perf} [ours]=${PERF:-$build/perf})
declare -A trees=([stock]=$base_tree [ours]=$work_tree)

export DEBUGINFOD_URLS='' PYTHONDONTWRITEBYTECODE=1

# Each side has its own programs, home and tests. perf test looks for ./tests/shell.
set_up() {
	local folder file

	folder=$(dirname "${perfs[$1]}")
	mkdir -p "$out/$1"/{bin,logs}
	for file in "$folder"/{perf,perf-*,libperf-jvmti.so}; do
		[ ! -x "$file" ] || cp "$file" "$out/$1/bin"
	done
	ln -s "${trees[$1]}/tools/perf/tests" "$out/$1/tests"
	perf_test "$1" list 2>&1 | sed -En 's/^ *([0-9]+): +([^0-9 ].*[^ ]) *$/\1 \2/p' >"$out/$1/suites"
}

# perf_test SIDE ARG...: a wide terminal keeps the names whole, and the limit ends a hang.
perf_test() {
	(cd "$out/$1" && HOME=$PWD PATH=$PWD/bin:$PATH LINES=50 COLUMNS=200 \
		timeout -k 10 "${TIMEOUT:-900}" perf test "${@:2}" </dev/null)
}

# run SIDE NAME ID: write "CASE<tab>VERDICT" lines to SIDE/logs/ID.
run() {
	local result=$out/$1/logs/$3 number

	number=$(NAME=$2 awk '{ n = $1; sub(/^[0-9]+ /, "") } $0 == ENVIRON["NAME"] { print n; exit }' \
		"$out/$1/suites")
	perf_test "$1" -v --sequential "${number:-no such suite}" >"$result.log" 2>&1 || true
	sed -En 's/^ *[0-9.]+: (.*[^ ]) *: (Ok|Skip|FAILED)( \(.*|!)?$/\1\t\2/p' "$result.log" >"$result"
	[ -s "$result" ] || printf '%s\tnothing\n' "$2" >"$result"
}

run_both() {
	run stock "$@"
	run ours "$@"
}

# One line for each of stock's cases in suite ID.
compare() {
	awk -F '\t' -v id="$1" '
	NR == FNR { ours[$1] = $2; next }
	{
		verdict = $1 in ours ? ours[$1] : "nothing"
		kind = verdict == "Ok" ? "ok" : $2 == "Ok" ? "FAIL" : "skip"
		if (verdict == $2)
			print kind ": " $1 ": both: " $2
		else
			print kind ": " $1 ": stock: " $2 ", ours: " verdict " (logs/" id ".log)"
	}' "$out/ours/logs/$1" "$out/stock/logs/$1"
}

rm -rf "$out"
set_up stock
set_up ours
grep -v '^[0-9]* Resolver: ' "$out/stock/suites" | grep -Ev "${SKIP:-^$}" |
	grep -iF "$(printf '%s\n' "$@")" >"$out/wanted" || die "No suite matches: $*"

while read -r id name; do
	[ "$(jobs -pr | wc -l)" -lt "${JOBS:-1}" ] || wait -n
	say "$name"
	run_both "$name" "$id" &
done <"$out/wanted"
wait

# Some of these tests depend on timing, so a difference counts only if it shows twice.
while read -r id name; do
	cmp -s "$out"/{stock,ours}/logs/"$id" || run_both "$name" "$id"
	compare "$id"
done <"$out/wanted" >"$out/results"

echo
grep ': stock: ' "$out/results" || echo "Every verdict is the same."
echo "The logs are in build/compare-tests. What passes on neither side counts as skipped."
tally "$out/results"
! grep -q '^FAIL' "$out/results"
