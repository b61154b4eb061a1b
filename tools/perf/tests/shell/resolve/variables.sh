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
check "probes in each section of a module" module_probes
check "the same with split DWARF" module_probes -gsplit-dwarf
finish
