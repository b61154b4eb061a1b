#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check-configs.sh [NAME...]: build perf in other configurations, each in build/configs/NAME,
# and see that each makes of a recording all that its libraries allow.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=scripts/kbuild.sh
. "$top/scripts/kbuild.sh"

tests=$top/tools/perf/tests/shell/resolve
whole='[spin] leaf [relay] middle outer main _start'

# NAME|VARIABLES|the stack that it finds
configs=(
	"no-libunwind|LIBUNWIND=|$whole"
	"no-libdw|NO_LIBDW=1|$whole"
	"no-unwinder|NO_LIBDW=1 LIBUNWIND=|(empty)"
	"no-libelf|NO_LIBELF=1|(empty)"
	"no-compression|NO_LIBDEFLATE=1 NO_ZLIB=1 NO_LZMA=1 NO_LIBZSTD=1 NO_LIBDEBUGINFOD=1|$whole"
	"nondistro|BUILD_NONDISTRO=1|$whole"
	"clang|CC=clang CXX=clang++|$whole"
)

usual_stack() {
	PERF_CONFIG=/dev/null DEBUGINFOD_URLS='' "$1" script -f -F event,ip,sym,srcline --inline \
		-i "$tests/fixtures/x86_64/chain.data" --symfs "$tests/fixtures/x86_64,flat" 2>/dev/null |
		awk -f "$tests/stacks.awk" | sed 's/@[^ ]*//g' | sort | uniq -c | sort -rn |
		sed -n '1s/^ *[0-9]* //p'
}

check_config() {
	local name=$1 expected=$3 objects=$build/configs/$1 variables errors stack

	read -ra variables <<<"$2"
	if errors=$(quick_build "$work_tree" "$objects" "${variables[@]}"); then
		stack=$(usual_stack "$objects/perf") || stack="a failure of perf script"
		if [ "$stack" = "$expected" ]; then
			echo "ok: $name"
		else
			echo "FAIL: $name: expected $expected, got $stack"
		fi
	elif grep -q 'binutils.* or later is required' <<<"$errors"; then
		echo "skip: $name: perf itself needs a newer libbfd than this system has"
	else
		printf '%s\n' "FAIL: $name: see $objects.log" "$errors"
	fi
}

for name; do
	printf '%s\n' "${configs[@]%%|*}" | grep -qxF "$name" ||
		die "No configuration is called $name. There are: ${configs[*]%%|*}"
done

mkdir -p "$build/configs"
for config in "${configs[@]}"; do
	IFS='|' read -r name variables expected <<<"$config"
	[[ $# != 0 && " $* " != *" $name "* ]] || check_config "$name" "$variables" "$expected"
done | tee "$build/configs/results"
tally "$build/configs/results"
! grep -q '^FAIL' "$build/configs/results"
