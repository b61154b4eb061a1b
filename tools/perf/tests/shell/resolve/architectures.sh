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

	expect_only handler "(((${to_outer}on_signal )?(restorer|handler_entry) )?system_call )?in_handler"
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
	expect stack "[spin] leaf outer on_signal ?" "$(user_stacks vdso | names | usual | grep leaf)"
	run_perf buildid-list -f -H -i "$2" >files
	expect_match "the vdso" '\[vdso\]' "$(grep vdso files)"
}

for arch in amd64 arm64 armhf i386 ppc64 ppc64el riscv64 s390x; do
	check "$arch: whole stacks, from stubs and a signal handler too" whole_stacks $arch perf.data
	check "$arch: the same from a pipe" whole_stacks $arch pipe.data
done
for arch in amd64 arm64; do
	for file in perf.data pipe.data; do
		check "$arch $file: this machine's kallsyms is not used" nothing_of_this_machine $arch $file
	done
done
check "arm64: this machine's vdso is not used" no_vdso_of_this_machine arm64 perf.data
check "riscv64 pipe: this machine's vdso is not used" no_vdso_of_this_machine riscv64 pipe.data
finish
