# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Ways to link the chain. Each makes ./prog, and sets $code to a file with leaf() in it.

program() {
	build_chain "$@"
	code=prog
}

library() {
	build_library libchain.so "$@"
	link_with_library
	code=libchain.so
}

# linked_by LINKER BUILDER FLAG...
linked_by() {
	need "ld.$1"
	"${@:2}" -fuse-ld="$1"
}

# leaf() goes far from its callers, where offset and address differ by another amount.
two_text_segments() {
	compile -c -ffunction-sections "$workloads/chain.c"
	objcopy --rename-section .text.leaf=.far chain.o
	compile "$workloads/main.c" chain.o -o prog -Wl,--section-start=.far=0x900000 "$@"
	expect "executable segments" 2 "$(readelf -lW prog | grep -c 'LOAD.* R E ')"
	code=prog
}

# bolted OPTION...
bolted() {
	build_chain -gdwarf-4 -no-pie -fno-pie -Wl,--emit-relocs
	mv prog before
	printf 'no_lbr\n1 leaf 0 100\n' >profile
	llvm bolt before -o prog --update-debug-sections "$@"
	code=prog
}

# From 0xff00 sections on, the count and a symbol's section no longer fit their fields.
many_sections() {
	awk 'BEGIN {
		for (i = 0; i < 65300; i++)
			printf ".section .pad%d,\"ax\"\nnop\n", i
		print ".section .note.GNU-stack,\"\""
	}' | as -o pad.o
	compile -c -ffunction-sections "$workloads/chain.c"
	objcopy --rename-section .text.leaf=.last chain.o
	linked_by lld compile "$workloads/main.c" pad.o chain.o -o prog
	expect_at_least "section of leaf" 65280 \
		"$(readelf -sW prog | awk '$8 == "leaf" { print $7 }')"
	code=prog
}

# for_each_layout FUNCTION: a case for each, which calls FUNCTION BUILDER ARG...
for_each_layout() {
	local ld size

	for ld in bfd gold lld mold; do
		check "$ld, PIE" "$1" linked_by $ld program -pie -fPIE
		check "$ld, not PIE" "$1" linked_by $ld program -no-pie
		check "$ld, shared" "$1" linked_by $ld library
		check "$ld, static" "$1" linked_by $ld program -static
	done
	check "static PIE" "$1" program -static-pie
	for size in 0x10000 0x200000; do
		check "bfd, pages of $size" "$1" program -Wl,-z,max-page-size=$size
		check "lld, pages of $size" "$1" linked_by lld program -Wl,-z,max-page-size=$size
	done
	check "code in the first segment" "$1" program -Wl,-z,noseparate-code
	check "a library that does not start at 0" "$1" library -Wl,-Ttext-segment=0x20000000
	check "a linker script" "$1" library -Wl,-T,"$workloads/shifted.lds"
	check "two text segments" "$1" two_text_segments
	check "two text segments, not PIE" "$1" two_text_segments -no-pie
	check "BOLT moves every function" "$1" bolted --lite=0
	check "BOLT moves only leaf" "$1" bolted --lite=1 --data profile
	check "over 65,279 sections" "$1" many_sections
	check "no .eh_frame_hdr" "$1" program -Wl,--no-eh-frame-hdr
	check ".debug_frame only, PIE" "$1" program -fno-asynchronous-unwind-tables
	check ".debug_frame only, not PIE" "$1" program -fno-asynchronous-unwind-tables -no-pie
	check ".debug_frame only, lld" "$1" linked_by lld library -fno-asynchronous-unwind-tables
	check "i386, PIE" "$1" program -m32
	check "i386, lld" "$1" linked_by lld program -m32 -no-pie
}
