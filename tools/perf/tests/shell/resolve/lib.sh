# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Shared by the resolver's shell tests. A test file sources this, runs its cases
# with check, and ends with finish:
#
#	whole_stack() {
#		build_chain -fuse-ld=lld
#		record ./prog
#		expect stack "$chain" "$(stacks | names | usual)"
#	}
#	check "lld output has whole stacks" whole_stack
#	finish
#
# CASES=REGEX picks cases by name, and KEEP=1 keeps their folders.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
workloads=$here/workloads
fixtures=$here/fixtures

tmp=$(mktemp -d "${TMPDIR:-/tmp}/perf-resolve.XXXXXX") && cd "$tmp" && tmp=$(pwd -P) || exit 1
# A syntax error exits with 2 as well, which perf test takes for a skip.
trap '[ -n "${KEEP:-}" ] && echo "Kept $tmp" || rm -rf "$tmp"; [ -n "${ended:-}" ] || exit 1' EXIT
trap 'exit 1' INT TERM

# Nothing of the user's takes part: no configuration, build-id cache or server.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export HOME=$tmp DEBUGINFOD_URLS='' PERF_PAGER=cat LC_ALL=C
unset PERF_CONFIG XDG_CACHE_HOME DEBUGINFOD_CACHE_PATH

# What workloads/chain.c and main.c give. Inlined calls are in brackets.
chain='[spin] leaf [relay] middle outer'
chain_lines='[spin]@chain.c:18 leaf@chain.c:25 [relay]@chain.c:31'
chain_lines+=' middle@chain.c:39 outer@chain.c:47'
bare_chain='leaf middle outer'
from_main='main ... _start'

nr_cases=0 nr_passed=0 nr_failed=0

# check NAME COMMAND...: run one case in a new folder, which is also its HOME.
# The case fails with the first command that does.
check() {
	local name=$1 status

	shift
	[[ $name =~ ${CASES:-.} ]] || return 0
	case_dir=$tmp/$((++nr_cases))
	mkdir "$case_dir"
	(
		set -eE
		trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
		cd "$case_dir"
		HOME=$case_dir
		"$@"
	) >"$case_dir.log" 2>&1
	status=$?

	if [ -e "$case_dir.skipped" ]; then
		echo "skip: $name: $(cat "$case_dir.skipped")"
	elif [ $status = 0 ] && [ ! -e "$case_dir.failed" ]; then
		echo "ok: $name"
		nr_passed=$((nr_passed + 1))
	else
		echo "FAIL: $name"
		tail -n 40 "$case_dir.log" | sed 's/^/    /'
		nr_failed=$((nr_failed + 1))
	fi
}

finish() {
	ended=1
	[ $nr_failed = 0 ] || exit 1
	[ $nr_passed != 0 ] || exit 2
	exit 0
}

# skip REASON: end the case or, outside one, the whole file.
skip() {
	if [ $BASH_SUBSHELL = 0 ]; then
		echo "skip: ${0##*/}: $*"
		ended=1
	else
		echo "$*" >"$case_dir.skipped"
	fi
	exit 2
}

# fail LINE...: the case has failed, but goes on. It works inside $(...) and pipes too.
fail() {
	printf '%s\n' "$@" >&2
	touch "${case_dir:-$tmp/setup}.failed"
}

# expect WHAT EXPECTED ACTUAL
expect() {
	[ "$2" = "$3" ] || fail "$1: expected: $2" "$1: got:      $3"
}

# expect_match WHAT REGEX ACTUAL
expect_match() {
	[[ $3 =~ $2 ]] || fail "$1: expected a match for: $2" "$1: got: $3"
}

# expect_at_least WHAT MINIMUM ACTUAL
expect_at_least() {
	[ "$3" -ge "$2" ] || fail "$1: expected at least $2, got $3"
}

need() {
	local tool

	for tool; do
		command -v "$tool" >/dev/null || skip "$tool is not installed"
	done
}

need_feature() {
	perf check feature -q "$1" || skip "perf is built without $1"
}

need_stock() {
	[ -x "${STOCK_PERF:-}" ] || skip "STOCK_PERF does not name a perf without the resolver"
}

need_x86_64() {
	[ "$(uname -m)" = x86_64 ] || skip "this is not an x86-64 machine"
}

can_record() {
	perf stat -e cpu-clock:u -o /dev/null true 2>/dev/null
}

need_recording() {
	can_record || skip "perf_event_open is not allowed here"
}

# in_background COMMAND...: one for each case, which it does not outlive. Sets $background.
in_background() {
	"$@" &
	background=$!
	trap stop_background EXIT
}

stop_background() {
	trap - EXIT
	kill "$background" 2>/dev/null || true
	wait "$background" || true
}

# wait_until COMMAND...: for what the background is about to do.
wait_until() {
	local tries=600

	until "$@"; do
		((--tries)) && kill -0 "$background" || return
		sleep 0.1
	done
}

# llvm TOOL ARG...: Debian 12's default LLVM is too old for some jobs.
llvm() {
	local tool=/usr/lib/llvm-19/bin/llvm-$1

	[ -x "$tool" ] || tool=llvm-$1
	need "$tool"
	"$tool" "${@:2}"
}

compile() {
	"${CC:-gcc}" -O2 -g -Wall "$@"
}

# build_chain FLAG...: make ./prog.
build_chain() {
	compile "$workloads/main.c" "$workloads/chain.c" -o prog "$@"
}

# build_library FILE FLAG...
build_library() {
	compile -shared -fPIC -Wl,-Bsymbolic "$workloads/chain.c" -o "$@"
}

# link_with_library FLAG...: make ./prog, which calls ./libchain.so.
link_with_library() {
	compile "$workloads/main.c" -o prog -L. -lchain -Wl,-rpath,"$PWD" "$@"
}

# build_host FLAG...: make ./host.
build_host() {
	compile "$workloads/host.c" "$workloads/chain.c" -pthread -o host "$@"
}

build_id() {
	readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }'
}

# record [OPTION...] COMMAND...: write ./perf.data. CALL_GRAPH=fp asks for frame pointers.
record() {
	perf record -q -o perf.data --no-bpf-event -e cpu-clock:u -c "${PERIOD:-250000}" \
		--call-graph "${CALL_GRAPH:-dwarf,4096}" "$@"
}

# run_perf ARG...: a crash fails the case even in a pipe. Warnings go to ./stderr.
run_perf() {
	perf "$@" 2>stderr || fail "perf $*: status $?" "$(tail -n 5 stderr)"
	# On a busy machine perf record loses events, and that is no concern of these tests.
	! [ -s stderr ] ||
		sed -i -E \
		'/^(Warning:|Processed .* lost .*!|Check IO.*|[0-9]+ out of order .*|)$/d' stderr
}

# stacks [OPTION...]: a line for each sample, leaf first, of NAME@FILE:LINE or NAME.
# Inlined calls are in brackets, and a frame without a symbol is "?".
stacks() {
	run_perf script -F event,ip,sym,srcline --inline "$@" | awk -f "$here/stacks.awk"
}

# Drop the lines from stacks.
names() {
	sed -E 's/@[^ ]*//g' | hide_libc_start
}

# What libc has between main and _start depends on its version and debug package.
hide_libc_start() {
	sed -E 's/(^| )(main(@[^ ]*)?)( [^ ]+){1,3} _start(@[^ ]*)?$/\1\2 ... _start/'
}

# The lines that make up a tenth of the input or more. The rest are start-up and exit.
usual() {
	sort | uniq -c | awk '
	{ count[NR] = $1; total += $1; sub(/^ *[0-9]+ /, ""); line[NR] = $0 }
	END { for (i = 1; i <= NR; i++) if (count[i] * 10 >= total) print line[i] }'
}

# hottest KEYS [OPTION...]: the first row of perf report, sorted by KEYS.
hottest() {
	run_perf report --stdio -q -g none --no-children -t '|' -s "$@" |
		awk '/\|/ && !seen++' |
		sed -E 's/^[^|]*\|//; s/\[\.\] //; s/ *\| */ /g; s/^ +| +$//g'
}

# hot_instructions SYMBOL [OPTION...]: "ADDRESS MNEMONIC" of those with a tenth of its samples.
hot_instructions() {
	run_perf annotate --stdio -s "$@" |
		awk '$2 == ":" && $1 >= 10 && sub(/:$/, "", $3) { print $3, $4 }'
}

# symbol_address FILE NAME: in decimal.
symbol_address() {
	echo $((16#$(nm "$1" | awk -v name="$2" '$3 == name { print $1; exit }')))
}

# expect_stack STACK [OPTION...]: names only.
expect_stack() {
	expect stack "$1" "$(stacks "${@:2}" | names | usual)"
}

# expect_lines [OPTION...]: the whole stack of main.c and chain.c, with its lines.
expect_lines() {
	expect stack "$chain_lines main@main.c:6 ... _start" \
		"$(stacks "$@" | hide_libc_start | usual)"
}

# expect_loop FILE [OPTION...]: samples and annotation lie on the loop of leaf(),
# at the addresses where binutils finds it in FILE.
expect_loop() {
	local start loop hot offset

	start=$(symbol_address "$1" leaf)
	loop=$(objdump -d --no-show-raw-insn --disassemble=leaf "$1" |
		awk '$2 ~ /^(dec|jne)/ { sub(/:/, "", $1); print $1, substr($2, 1, 3) }')
	expect "instructions in the loop" 2 "$(wc -l <<<"$loop")"

	hot=$(hot_instructions leaf "${@:2}" | sed 's/ dec[lq]$/ dec/')
	expect_match annotation "^((${loop/$'\n'/|})"$'\n?)+$' "$hot"

	offset=$(run_perf script -G -F ip,sym,symoff --no-inline "${@:2}" |
		sed -n 's/.* leaf+//p' | usual | head -n 1)
	expect_match "leaf+$offset" "(^|[^0-9a-f])$(printf %x $((start + ${offset:-0xffff}))) " \
		"$loop"
}

# expect_resolved FILE [OPTION...]: all that there is to know about the chain, whose code
# is in FILE.
expect_resolved() {
	expect_lines "${@:2}"
	expect report "leaf chain.c:18" "$(hottest sym,srcline "${@:2}")"
	expect_loop "$@"
}
