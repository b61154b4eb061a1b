#!/bin/bash
# Resolver: perf probe and data types read every form of debug info
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=dwarf-forms.sh
. "$here/dwarf-forms.sh"
# shellcheck source=kernel-lib.sh
. "$here/kernel-lib.sh"

need_x86_64

# definition SPEC: where the probe goes in ./prog, and its arguments. -D only prints it.
definition() {
	run_perf probe -x ./prog -D "$1" | sed 's/.*prog://'
}

# In these builds a vaddr is its file offset.
offset_of() {
	printf %#x "$(symbol_address "$(compgen -G prog.debug || echo prog)" "$1")"
}

probes() {
	"$@"
	expect argument "$(offset_of leaf) rounds=%di:s64" "$(definition 'leaf rounds')"
	expect "inlined function" "$(offset_of leaf)" "$(definition spin)"
	expect_match "stack variable" ' frame=[-+][0-9]+\(%sp\):s8$' \
		"$(definition 'chain.c:40 frame=frame[0]')"
	expect_match lines $'\n +[23]  \t(leaf|KEEP)' "$(run_perf probe -x ./prog -L relay)"
}

inlined_line_with_lto() {
	built_by gcc -flto
	expect_match "relay:3" '^0x' "$(definition chain.c:32)"
	expect "relay:3" "$(definition chain.c:32)" "$(definition relay:3)"
}

# perf probe copies the file to the build-id cache. The new one has the same build id.
# Stock perf never reads that copy, so this guards our order of search.
rebuilt_in_place() {
	build_chain -Wl,--build-id=0x0123456789abcdef -Drounds=before
	definition 'leaf before' >/dev/null
	rm prog
	build_chain -Wl,--build-id=0x0123456789abcdef
	expect argument "$(offset_of leaf) rounds=%di:s64" "$(definition 'leaf rounds')"
}

# The container has process ids of its own, and something else for libdebuginfod.
in_a_container() {
	local library

	need unshare pgrep
	library=$(realpath "$(gcc -print-file-name=libdebuginfod.so.1)")
	unshare -mpf --mount-proc true 2>/dev/null || skip "namespaces may not be made here"
	split gcc 5
	# shellcheck disable=SC2016
	in_background unshare -mpf --kill-child --mount-proc \
		sh -c 'mount --bind /dev/null "$0"; touch ready; exec sleep 600' "$library"
	wait_until test -e ready
	export DEBUGINFOD_URLS=file://$PWD/nothing
	run_perf probe --target-ns "$(pgrep -P "$background")" -x "$PWD/prog" -L relay >listing
	kill -KILL "$background"
	expect_match listing '^<relay@' "$(<listing)"
	expect warnings "" "$(<stderr)"
}

moved_dwz_file() {
	dwz_shared .gnu_debugaltlink -M /nowhere/common.debug
	mv shared/common.debug .
}

# The sections of a separate debug file lie at other offsets than the module's.
module_probes() {
	local name

	use_machine x86_64
	build_module my.ko "$@"
	llvm objcopy --only-keep-debug my.ko my.ko.debug
	llvm objcopy --strip-debug --add-gnu-debuglink=my.ko.debug my.ko
	for name in in_text in_init in_unlikely in_sched; do
		expect_match "$name" ":$name\\+0 p=%di" "$(run_perf probe -m ./my.ko -D "$name p")"
		expect_match "$name, from the debug file alone" ":$name\\+0 p=%di" \
			"$(HOME=$PWD/empty run_perf probe -m ./my.ko.debug -D "$name p")"
	done
}

data_types() {
	need_recording
	mkdir source
	cp "$workloads"/{main.c,chain.h} source
	cp "$workloads/counters.c" source/chain.c
	workloads=$PWD/source "$@"
	record ./prog
	expect fields $'struct global +0x8 (count)\nstruct pointed_to +0x8 (count)' \
		"$(run_perf report --stdio -q -g none --no-children -s typeoff |
			grep -oE 'struct (global|pointed_to) .*\)' | sort)"
}

# Stock perf passes the plainest builds too. They show that nothing was lost with its own search.
for command in probes data_types; do
	for cc in gcc clang; do
		check "$command: $cc" $command built_by $cc
		for version in 4 5; do
			check "$command: $cc, DWARF $version in .dwo files" \
				$command split $cc $version
			check "$command: $cc, DWARF $version in a .dwp file" \
				$command packaged $cc $version
		done
	done
	check "$command: .dwo files beside the program" $command build_tree_gone
	check "$command: a separate debug file" $command separate_debug_file
	check "$command: LTO" $command built_by gcc -flto
	check "$command: zstd sections" $command compressed zstd ZSTD
	check "$command: a dwz file that has moved" $command moved_dwz_file
done
check "probes: functions that have ranges, in a PIE" \
	probes split clang 5 -mllvm -minimize-addr-in-v5=Ranges
check "a line of an inlined function, with LTO" inlined_line_with_lto
check "a file's own DWARF goes before that of its cached copy" rebuilt_in_place
check "a container's DWARF is read, and none of its libraries loaded" in_a_container
check "probes in each section of a module" module_probes
check "the same with split DWARF" module_probes -gsplit-dwarf
finish
