#!/bin/bash
# Resolver: committed recordings from other architectures
# SPDX-License-Identifier: GPL-2.0
#
# scripts/guests/fixture has their program, and the script that records it.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

spinning='[spin]@library.c:10 leaf@library.c:17 outer@library.c:25'

# use ARCH FILE
use() {
	need xz
	tar -xf "$fixtures/architectures/$1.tar.xz" --strip-components=1
	input=(-f -i "$2" --symfs "$PWD")
}

# user_stacks PHASE: the samples that were taken in the program or its library.
user_stacks() {
	run_perf script "${input[@]}" --comms "$1" -G -F ip,dso >files
	stacks "${input[@]}" --comms "$1" | paste files - | sed -n 's,.*(/opt/.*)\t,,p'
}

# expect_only PHASE REGEX: each stack is REGEX and then the way to the root, or lies in run().
expect_only() {
	user_stacks "$1" | sed -E 's/@[^ ]*:[0-9]+//g' >all
	expect_at_least "samples in $1" 3 "$(wc -l <all)"
	expect "false or short stacks in $1" "" \
		"$(grep -vE "^($2 |system_call )?run main _start\$" all | sort | uniq -c)"
}

stub='([^ ]*@plt|[^ ]*plt_call[^ ]*)'
to_outer="($stub |(((\\[spin\\] )?leaf |$stub )?outer ))?"

whole_stacks() {
	use "$@"

	expect_only library "${to_outer}in_library"
	expect_match lines "^${spinning//[/\\[} in_library@program.c:35 run@" \
		"$(user_stacks library | usual)"

	expect_only stubs "($stub |nothing )?in_stubs"
	expect_at_least "samples in a PLT stub" 1 "$(grep -cE "^$stub in_stubs" all)"

	expect_only handler \
		"(((${to_outer}on_signal )?(restorer|handler_entry) )?system_call )?in_handler"
	expect_at_least "samples in the handler" 3 "$(grep -c 'leaf outer on_signal' all)"
}

# The fixtures have neither the kallsyms nor the vdso of their guests.
nothing_of_this_machine() {
	use "$@"

	run_perf script -f -i "$2" -G -F misc,ip,sym | awk '$1 == "K" { print $3 }' >kernel
	expect_at_least "kernel samples" 3 "$(wc -l <kernel)"
	expect "names of kernel samples" '[unknown]' "$(sort -u kernel)"
}

no_vdso_of_this_machine() {
	use "$@"
	expect stack "[spin] leaf outer on_signal ?" \
		"$(user_stacks vdso | names | usual | grep leaf)"
	run_perf script "${input[@]}" --comms vdso -F ip,sym,dso >frames
	expect "names in the vdso" '[unknown]' \
		"$(awk '$3 == "([vdso])" { print $2 }' frames | sort -u)"
}

# The kernel cannot tell whether the link register holds a caller, or a stale address.
frame_pointer_stacks() {
	use "$1" fp.data
	expect stacks '[spin] leaf outer in_library run main' \
		"$(user_stacks library | names | sed -n '/leaf/s/ main .*/ main/p' | sort -u)"
}

without_its_libunwind() {
	need_feature libunwind
	use "$1" perf.data
	perf config unwind.style=libunwind
	expect_only library "${to_outer}in_library"
}

# This pipe has no build ids.
files_of_another_architecture() {
	use armhf pipe.data
	tar -xf "$fixtures/architectures/i386.tar.xz" --strip-components=1 i386/opt
	expect stacks '?' "$(user_stacks library | sort -u)"
}

protection_is_swapped() {
	use s390x perf.data
	expect_match mapping ': r-xp /opt/library.so' \
		"$(run_perf script "${input[@]}" --show-mmap-events -F comm | grep library.so)"
}

# probe_offset ARCH FUNCTION DISTANCE: from the start of its code to where perf probe goes.
probe_offset() {
	local start

	use "$1" perf.data
	start=$(run_perf script "${input[@]}" --comms library \
		-F ip,sym,symoff,dso,dsoff --no-inline |
		sed -En "s/.* $2\+(0x[0-9a-f]+) .*\+(0x[0-9a-f]+)\)\$/\2 - \1/p" | head -n 1)
	llvm objcopy --strip-debug opt/library.so
	expect_match probe "library.so:$(printf %#x $((start + $3)))\$" \
		"$(run_perf probe -x opt/library.so -D "$2")"
}

for arch in amd64 arm64 armhf i386 ppc64 ppc64el riscv64 s390x; do
	check "$arch: whole stacks, from stubs and a signal handler too" \
		whole_stacks $arch perf.data
	check "$arch: the same from a pipe" whole_stacks $arch pipe.data
done
for arch in amd64 arm64; do
	for file in perf.data pipe.data; do
		check "$arch $file: this machine's kallsyms is not used" \
			nothing_of_this_machine $arch $file
	done
done
check "arm64: this machine's vdso is not used" no_vdso_of_this_machine arm64 perf.data
check "riscv64 pipe: this machine's vdso is not used" no_vdso_of_this_machine riscv64 pipe.data
check "armhf pipe: files of another architecture are not used" files_of_another_architecture
for arch in arm64 ppc64el; do
	check "$arch: frame-pointer stacks are whole, with no false frame" \
		frame_pointer_stacks $arch
done
for arch in arm64 s390x; do
	check "$arch: stacks are whole where libunwind lacks it" without_its_libunwind $arch
done
check "s390x: a mapping's protection is read in its byte order" protection_is_swapped
check "ppc64el: perf probe goes to a function's local entry" probe_offset ppc64el outer 8
check "ppc64: perf probe goes to the code, not the descriptor" probe_offset ppc64 outer 0
finish
