#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf under AddressSanitizer and UBSan, which also turn on its reference-count checking.
#
#   sanitize.sh build            make build/sanitize/perf, whose objects the fuzzers use too
#   sanitize.sh test [WORD...]   run the suites on it, as test.sh does

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

dest=$build/sanitize
reports=$dest/reports

build() {
	local ours=$dest/coverage.list
	local cflags="-O1 -fsanitize=address,undefined,fuzzer-no-link"

	mkdir -p "$dest"
	# Counting edges slows code down, and only ours is to guide a fuzzer.
	[ -f "$ours" ] || printf '%s\n' 'src:*resolve/*' 'fun:*' >"$ours"
	"$top/scripts/build.sh" "$work_tree" "$dest" CC=clang CXX=clang++ DEBUG=1 WERROR=0 \
		NO_LIBPYTHON=1 NO_JEVENTS=1 NO_LIBBPF=1 NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1 \
		EXTRA_CFLAGS="$cflags -fsanitize-coverage-allowlist=$ours"
}

case ${1:-} in
build) build ;;
esac
