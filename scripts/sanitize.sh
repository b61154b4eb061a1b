#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf under AddressSanitizer and UBSan, which also turn on its reference-count checking.
#
#   sanitize.sh build            make build/sanitize/perf, whose objects the fuzzers use too
#   sanitize.sh test [WORD...]   run the suites on it, as test.sh does; any report is a failure
#
# Without a WORD, a few slow suites are left out. The WORD "all" runs them too.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

dest=$build/sanitize
reports=$dest/reports

build() {
	# Only our code is to guide a fuzzer, and only that is worth the time to optimise.
	# shellcheck disable=SC2016
	local ours='$(if $(findstring /resolve/,$@),-O1 -fsanitize=fuzzer-no-link)'

	rm -f "$dest/libperf-jvmti.so"
	"$top/scripts/build.sh" "$work_tree" "$dest" CC=clang CXX=clang++ DEBUG=1 WERROR=0 \
		NO_LIBPYTHON=1 NO_JEVENTS=1 NO_LIBBPF=1 NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1 \
		EXTRA_CFLAGS="-O0 -gline-tables-only -fsanitize=address,undefined" \
		CFLAGS_perf-util="$ours" CFLAGS_vdso.o=-DHAVE_PERF_READ_VDSO32
	# The agent and perf-read-vdso32 run where the sanitizers cannot, so the usual ones serve.
	ln -sf ../libperf-jvmti.so "$dest"
}

# Only faults that stock perf has too, in code that the series leaves alone.
write_suppressions() {
	# A filter may keep the name for as long as it likes.
	echo 'leak:dlfilter__srcline' >"$dest/lsan.supp"
	# Data type profiling keeps each function's disassembly to the end.
	echo 'leak:disasm_line__new' >>"$dest/lsan.supp"
	# perf probe -L adds INT_MAX, which means "to the end", to a line number.
	echo 'signed-integer-overflow:util/probe-finder.c' >"$dest/ubsan.supp"
}

# These take long, and most of what they run is run by the others too.
quick_suites() {
	(cd "$top" && "$dest/perf" test list Resolver 2>&1) | sed -n 's/^ *[0-9]*: Resolver: //p' |
		grep -vE 'perf archive|JIT runtimes|^jitdumps|with libunwind|the TUI'
}

# Reports go to files, since a test may hide perf's errors or expect it to fail.
run_suites() {
	local status=0 words=("$@") found

	[ $# != 0 ] || mapfile -t words < <(quick_suites)
	[ "$*" != all ] || words=()
	rm -rf "$reports"
	mkdir "$reports"
	write_suppressions
	# A damaged size may ask for terabytes. malloc() is to refuse that, not to end perf.
	ASAN_OPTIONS=log_path=$reports/report:allocator_may_return_null=1 \
		LSAN_OPTIONS=suppressions=$dest/lsan.supp:print_suppressions=0 \
		UBSAN_OPTIONS=suppressions=$dest/ubsan.supp:halt_on_error=1:print_stacktrace=1 \
		PERF=$dest/perf "$top/scripts/test.sh" "${words[@]}" || status=$?

	mapfile -t found < <(grep -lrE 'ERROR: |runtime error: ' "$reports")
	[ ${#found[@]} = 0 ] && return $status
	head -n 40 "${found[@]:0:5}" >&2
	die "" "The sanitizers wrote ${#found[@]} reports. All are in ${reports#"$top"/}."
}

case ${1:-} in
build) build ;;
test) run_suites "${@:2}" ;;
*) die "Usage: sanitize.sh build | test [WORD...]" ;;
esac
