#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf under AddressSanitizer and UBSan, which also turn on its reference-count checking.
#
#   sanitize.sh build            make build/sanitize/perf, whose objects the fuzzers use too
#   sanitize.sh test [WORD...]   run the suites on it, as test.sh does; any report is a failure

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

dest=$build/sanitize

build() {
	# Only our code is to guide a fuzzer, and only that is worth the time to optimise.
	# shellcheck disable=SC2016
	local ours='$(if $(findstring /resolve/,$@),-O1 -fsanitize=fuzzer-no-link)'

	"$top/scripts/build.sh" "$work_tree" "$dest" CC=clang CXX=clang++ DEBUG=1 WERROR=0 \
		NO_LIBPYTHON=1 NO_JEVENTS=1 NO_LIBBPF=1 NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1 \
		EXTRA_CFLAGS="-O0 -gline-tables-only -fsanitize=address,undefined" CFLAGS_perf-util="$ours"
}

case ${1:-} in
build) build ;;
esac
