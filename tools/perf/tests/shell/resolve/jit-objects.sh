#!/bin/bash
# Resolver: JIT objects that perf inject -j writes
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=jit-lib.sh
. "$(dirname "$0")/jit-lib.sh"

build_toy

# Everything about the scene "chain", from ./injected.data and without the dump.
expect_injected() {
	rm jit-*.dump
	expect_toy "$toy_chain" -i injected.data
	! perf check feature -q libunwind ||
		expect_toy "$toy_chain" -i injected.data --unwind-style libunwind
	expect report "jit_inner toy.src:21" "$(hottest sym,srcline -i injected.data)"
	expect_match annotation "^((8c dec|8f jne)q?"$'\n?)+$' \
		"$(hot_instructions jit_inner -i injected.data)"
}

inject_with_stock() {
	need_stock
	"$STOCK_PERF" inject -j -i perf.data -o injected.data
}

in_any_folder() {
	mkdir "a folder"
	cd "a folder"
	record_toy chain
	inject
	expect_injected
}

# from_stock ARG...
from_stock() {
	record_toy "$@" chain
	inject_with_stock
	expect_injected
}

# Older perf wrote no program header.
without_program_headers() {
	local object e_phoff=32 e_phnum=56

	record_toy chain
	inject_with_stock
	for object in jitted-*.so; do
		dd if=/dev/zero of="$object" bs=1 seek="$e_phoff" count=8 conv=notrunc status=none
		dd if=/dev/zero of="$object" bs=1 seek="$e_phnum" count=2 conv=notrunc status=none
		expect_match "$object" 'no program headers' "$(readelf -l "$object")"
	done
	expect_injected
}

# for_stock NAMES ARG...
for_stock() {
	need_stock
	CALL_GRAPH=fp record_toy -f "${@:2}"
	inject
	rm jit-*.dump
	expect "names by stock" "$1" "$("$STOCK_PERF" script -i injected.data -G -F ip,sym |
		awk '{ print $2 }' | usual | paste -s -d ,)"
}

other_tools() {
	record_toy chain
	inject
	expect llvm-symbolizer "toy.src:20:0 toy.src:21:0 toy.src:22:0" \
		"$(llvm symbolizer -f=none -e jitted-*-1.so 0x80 0x8f 0x96 | xargs)"
	expect addr2line "toy.src:21" "$(addr2line -s -e jitted-*-1.so 0x8f)"
	expect_match "llvm-dwarfdump" 'No errors' "$(llvm dwarfdump --verify jitted-*-1.so)"
}

# with_build_ids OPTION
with_build_ids() {
	record_toy protect
	inject "$1"
	expect "objects with a build id" 1 \
		"$(run_perf buildid-list -i injected.data | grep "^$(build_id jitted-*.so) " |
			sort -u | wc -l)"
	rm jit-*.dump
	expect_match stack '^guarded@toy.src:11( |$)' "$(toy_stacks -i injected.data)"
}

converted_callchains() {
	record_toy chain
	inject --convert-callchain
	rm jit-*.dump
	expect_match stack "^$bare_toy_chain " "$(stacks -i injected.data | names | usual)"
}

unwritable() {
	record_toy chain
	mkdir "jitted-$(sampled_pid)-0.so"
	inject
	expect_match warning 'jitted-[0-9]+-0\.so: cannot be written' "$(cat stderr)"
	expect_toy "$toy_chain" -i injected.data
}

check "names, lines, stacks and annotation are right in any folder" in_any_folder
check "also from the objects of stock perf" from_stock
check "also from those without unwind information" from_stock -f
check "also from those without program headers" without_program_headers
check "stock perf reads ours" for_stock alone,first,second reuse
check "also after a move" for_stock moved,successor move
check "llvm-symbolizer and addr2line find lines" other_tools
check "-j goes with -b" with_build_ids -b
check "-j goes with -B" with_build_ids -B
check "-j goes with --buildid-all" with_build_ids --buildid-all
check "-j goes with --convert-callchain" converted_callchains
check "if an object cannot be written, the dump is read directly" unwritable
finish
