#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# test.sh [WORD...]: run our suites of perf test; with WORDs, those whose name has one of them.
#
# PERF=PATH tests another perf, such as build/stock/perf.
# CASES=REGEX picks cases within the shell suites. V=1 shows all output.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

perf=$(realpath "${PERF:-$build/perf}")
[ -x "$perf" ] || die "$perf is missing. Run make first."

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
mkdir "$logs/bin"
ln -s "$perf" "$logs/bin/perf"
export PATH=$logs/bin:$build:$PATH STOCK_PERF=${STOCK_PERF:-$build/stock/perf}
# For the header that a dlfilter includes.
export CPATH=$work_tree/tools/perf/include

# perf test looks for tools/perf/tests/shell in the current folder.
cd "$top"

# "NUMBER: NAME" for each suite that is wanted.
list_suites() {
	perf test list Resolver 2>&1 | sed -n 's/^ *\([0-9]*\): Resolver: /\1: /p' |
		grep -iF "$(printf '%s\n' "$@")"
}

# One "ok|FAIL|skip: WHAT" line for each case in a suite's log. A shell suite prints
# its own; for the rest, and for a suite that died, perf test's verdict stands.
verdicts() {
	awk '
	/^(ok|FAIL|skip): / { print; cases++; failed += /^FAIL/ }
	/^ *[0-9.]+: .*: (Ok|FAILED!|Skip( \(.*\))?)$/ {
		sub(/^ *[0-9.]+: /, "")
		gsub(/  +/, " ")
		verdict = /: Ok$/ ? "ok" : /: FAILED!$/ ? "FAIL" : "skip"
		if (!cases || (verdict == "FAIL" && !failed))
			print verdict ": " $0
		ended = 1
	}
	END { if (!ended) print "FAIL: perf test gave no verdict" }' "$1"
}

run_suite() {
	local log=$logs/$1.log result=$logs/$1.result TIMEFORMAT=${TIMEFORMAT:-%0R s}

	# The limit is there only so that a hang fails.
	{ time timeout --foreground "${TIMEOUT:-900}" perf test -vv --sequential "$1" \
		>"$log" 2>&1 || true; } 2>"$log.time"
	verdicts "$log" >"$result"
	{
		printf '%-68s %s (%s)\n' "$2" "$(tally "$result")" "$(<"$log.time")"
		if [ -n "${V:-}" ] || grep -q '^FAIL' "$result"; then
			sed 's/^/    /' "$log"
		elif grep -q '^skip' "$result"; then
			{ grep '^skip: ' "$log" || cat "$log"; } | sed 's/^/    /'
		fi
	} >"$log.shown"
	cat "$log.shown"
}

suites=$(list_suites "$@") || die "No suite matches: $*" "0 passed, 0 failed, 0 skipped"

# On its own, perf test would start every suite at once.
while read -r number name; do
	[ "$(jobs -pr | wc -l)" -lt "${JOBS:-$(nproc)}" ] || wait -n
	run_suite "${number%:}" "$name" </dev/null &
done <<<"$suites"
wait

echo
grep -h '^FAIL' "$logs"/*.result || true
tally "$logs"/*.result
grep -q '^ok' "$logs"/*.result && ! grep -q '^FAIL' "$logs"/*.result
