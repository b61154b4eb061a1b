#!/bin/bash
# Resolver: debuginfod supplies what is missing
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording
need_feature debuginfod

export no_proxy='*'

use_server() {
	wait_until test -s port
	DEBUGINFOD_URLS=http://127.0.0.1:$(cat port)
}

is_served() {
	DEBUGINFOD_CACHE_PATH=$(mktemp -d -p .) debuginfod-find debuginfo \
		"$(build_id "$1")" &>/dev/null
}

# serve FILE...: start a server that has these, and log its requests to ./requests.
serve() {
	local file

	need debuginfod debuginfod-find
	compile -shared -fPIC "$workloads/loopback.c" -o loopback.so
	mkdir served
	cp "$@" served
	in_background env LD_PRELOAD="$PWD/loopback.so" debuginfod -d :memory: -c 1 -F served \
		>>requests 2>&1
	use_server
	for file; do
		wait_until is_served "$file"
	done
	: >requests
}

# requested FILE: what the server was asked for with its build id.
requested() {
	sed -n "s|.*GET /buildid/$(build_id "$1")/\([a-z]*\) .*|\1|p" requests | sort |
		paste -sd ' '
}

debug_file_is_fetched() {
	build_chain
	mv prog full
	strip full -o prog
	record ./prog
	serve full
	expect_resolved full
	expect "requests by four commands" debuginfo "$(requested full)"
}

program_is_fetched() {
	build_chain -fuse-ld=lld
	record -N ./prog
	mv prog full
	serve full
	expect_resolved full
	expect_match requests executable "$(requested full)"
}

dwz_file_is_fetched() {
	need dwz
	build_chain -DFRAME=56 -o sibling
	build_chain
	dwz -m common.debug -M /nowhere/shared.debug prog sibling
	record ./prog
	serve common.debug
	expect_lines
	expect requests debuginfo "$(requested common.debug)"
}

source_is_fetched() {
	build_chain
	mv prog full
	strip full -o prog
	serve full
	expect_match listing 'spin\(rounds\);' "$(run_perf probe -x ./prog -L leaf)"
	expect_match requests "/source.*chain.c" "$(grep "$(build_id full)" requests)"
}

only_sampled_objects() {
	build_library libchain.so
	# With no start-up code, nothing in it ever runs.
	build_library idle.so -nostdlib -DFRAME=56
	link_with_library -Wl,--no-as-needed "$PWD/idle.so"
	mkdir full
	cp libchain.so idle.so full
	strip libchain.so idle.so
	record ./prog
	expect_match mappings idle.so "$(run_perf script --show-mmap-events -F comm)"
	serve full/*
	expect_lines
	expect report "leaf chain.c:18" "$(hottest sym,srcline)"
	expect "requests for the sampled library" debuginfo "$(requested libchain.so)"
	expect "requests for the idle library" "" "$(requested idle.so)"
}

# Two sampled objects lack debug info.
record_with_silent_server() {
	build_library libchain.so -g0
	link_with_library -g0
	record ./prog
	compile "$workloads"/{silent-server,loopback}.c -o server
	in_background ./server >connections
	use_server
	export DEBUGINFOD_TIMEOUT=1
}

silent_server_is_tried_once() {
	record_with_silent_server
	expect_stack "$bare_chain $from_main"
	expect connections 1 "$(wc -l <connections)"
	expect warnings 1 "$(grep -c 'debuginfod: .*Going on without it' stderr)"
	expect "progress in a file" "" "$(grep Downloading stderr)"
}

progress_on_a_terminal() {
	need script
	record_with_silent_server
	DEBUGINFOD_TIMEOUT=2 script -qec 'perf script >/dev/null' terminal </dev/null >/dev/null
	expect_match terminal "Downloading " "$(cat terminal)"
}

check "a debug file is fetched, once" debug_file_is_fetched
check "a deleted program is fetched" program_is_fetched
check "a dwz file is fetched" dwz_file_is_fetched
check "perf probe fetches debug info and source" source_is_fetched
check "an object without samples is not asked for" only_sampled_objects
check "a silent server costs one time-out" silent_server_is_tried_once
check "a terminal shows progress" progress_on_a_terminal
finish
