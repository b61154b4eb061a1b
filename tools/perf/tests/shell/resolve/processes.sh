#!/bin/bash
# Resolver: signals, threads, reused addresses and code without a file
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording

build_host && build_library one.so && build_library other.so -DFRAME=56 || exit 1
host=$tmp/host

# signal_frame FLAG...
signal_frame() {
	build_host "$@"
	record ./host signalled
	# The trampoline has a name only in some C libraries.
	expect stack "$chain handler TRAMPOLINE trap signalled $from_main" \
		"$(stacks | names | usual | sed -E 's/handler [^ ]+/handler TRAMPOLINE/')"
}

# The sample is in the kernel, and the trampoline has popped the signal's number.
leaving_a_handler() {
	perf stat -e cpu-clock:k -o /dev/null true 2>/dev/null ||
		skip "the kernel may not be sampled"
	compile -m32 "$workloads/returning.c" -o prog
	perf record -q --no-bpf-event -e cpu-clock -c 250000 --call-graph dwarf,8192 ./prog
	expect "after the trampoline" "$from_main" \
		"$(stacks | names | grep __kernel_sigreturn | sed 's/.* main /main /' | usual)"
}

thread_outlives_main() {
	record "$host" orphaned_thread
	expect stack "$chain worker start_thread clone3" \
		"$(stacks | names | usual | sed -E 's/[_A-Z]*clone3$/clone3/')"
}

exec_reuses_addresses() {
	build_host -no-pie
	build_chain -no-pie -DFRAME=56
	record ./host replaced ./prog
	expect_stack "$chain first replaced $from_main"$'\n'"$chain $from_main"
}

# both_libraries SHAPE LIBRARY...
both_libraries() {
	local style

	record "$host" "$@"
	for style in libdw libunwind; do
		expect_stack "$chain first $1 $from_main"$'\n'"$chain second $1 $from_main" \
			--unwind-style "$style"
	done
}

library_in_memfd() {
	perf buildid-cache -a "$tmp/one.so"
	record "$host" from_memfd "$tmp/one.so"
	expect_stack "$chain first from_memfd $from_main"
}

library_in_zip() {
	local header=30

	need zip
	build_library member.so -nostdlib -Wl,-z,noseparate-code
	# A first member of this size puts the second at the start of a page.
	head -c $((4096 - header - 3 - header - 9)) /dev/zero >pad
	zip -q -0 -X app.zip pad member.so
	record "$host" from_archive app.zip 4096 "$(symbol_address member.so outer)"
	rm member.so
	expect_stack "$chain first from_archive $from_main"
	expect report "leaf chain.c:18" "$(hottest sym,srcline)"
}

# remapped SHAPE
remapped() {
	record "$host" "$1"
	expect_stack "$chain first $1 $from_main"
	expect_loop "$host"
}

# generated_code_has_no_name [LIBRARY]
generated_code_has_no_name() {
	record "$host" generated "$@"
	expect "sampled function" "?" "$(stacks | names | cut -d ' ' -f 1 | usual)"
	expect_match dso '^\[JIT\] tid' "$(hottest dso)"
}

bss_has_symbols() {
	perf record -q --no-bpf-event -e page-faults:u -c 1 -d "$host" touch_bss
	expect "data symbol" zeros "$(run_perf script -F addr,ip,sym | awk '{ print $2 }' | usual)"
}

# vdso FLAG...
vdso() {
	build_host "$@"
	record ./host clock_reader
	run_perf script -F event,ip,sym,dso --no-inline |
		awk -v RS= '$0 ~ /^[^\n]*\n[^\n]*\[vdso/ { print }' >in-vdso
	expect_at_least "samples in the vdso" 10 "$(grep -c '^cpu-clock' in-vdso)"
	awk -f "$here/stacks.awk" <(sed -E 's/ \([^(]*\)$//' in-vdso) | names >found
	# On i386, system calls from start-up and exit go through the vdso too.
	expect "stacks that are not whole" "" \
		"$(grep -v -e " clock_reader $from_main\$" -e '^__kernel_vsyscall ' found)"
	[ $# != 0 ] || expect "samples without a name" "" "$(grep '^?' found)"
}

few_descriptors() {
	local i

	for i in {1..40}; do
		build_chain -DFRAME=$((8 * i)) -DROUNDS=4000000L
		mv prog "prog$i"
	done
	# shellcheck disable=SC2016
	record sh -c 'for prog in ./prog*; do $prog; done; "$0" forked 150' "$host"
	ulimit -n 24
	expect stacks "$chain forked $from_main"$'\n'"$chain $from_main" \
		"$(stacks | names | grep -F leaf | sed 's/^leaf/[spin] leaf/' | sort -u)"
}

# peak_kib PROCESSES: what perf report needs for that many, one after another.
peak_kib() {
	build_host -DROUNDS=$(($1 * 750000))L
	CALL_GRAPH=dwarf,1024 record ./host forked "$1"
	expect_at_least "processes with samples" $(($1 / 2)) \
		"$(run_perf script -G -F pid | sort -u | wc -l)"
	/usr/bin/time -o peak -f %M perf report --stdio --no-inline -g none -s sym >listing 2>stderr
	expect_match "callers" ' forked' "$(cat listing)"
	cat peak
}

memory_per_process() {
	local few many

	need /usr/bin/time
	[ -z "${ASAN_OPTIONS:-}" ] || skip "a sanitizer keeps freed memory"
	few=$(peak_kib 50)
	many=$(peak_kib 450)
	expect_at_least "KiB to spare, of 50 for each process" 0 $((50 - (many - few) / 400))
}

check "a signal handler's stack goes on into the interrupted code" signal_frame
check "the same on i386, through the vdso's trampoline" signal_frame -m32
check "the same in a static program" signal_frame -static
check "i386, leaving a handler that has no SA_SIGINFO" leaving_a_handler
check "a thread outlives the main one" thread_outlives_main
check "exec puts another program at the same address" exec_reuses_addresses
check "dlclose lets another library take the address" \
	both_libraries reloaded "$tmp/one.so" "$tmp/other.so"
check "one library is mapped twice" both_libraries loaded_twice "$tmp/one.so"
check "a library is in a memfd" library_in_memfd
check "a library is inside a zip archive" library_in_zip
check "mprotect splits the text mapping" remapped text_patched
check "the program's text moves onto anonymous pages" remapped text_moved
check "generated code is not taken for text" generated_code_has_no_name
check "nor where a library used to be" generated_code_has_no_name "$tmp/one.so"
check "the anonymous tail of .bss has data symbols" bss_has_symbols
check "samples in the vdso have a name and a whole stack" vdso
check "samples in the i386 vdso have a whole stack" vdso -m32
check "40 programs and 150 processes need no more than 24 descriptors" few_descriptors
check "a dead process costs report little memory" memory_per_process
finish
