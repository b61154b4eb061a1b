#!/bin/bash
# Resolver: kernels and modules of any architecture
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=kernel-lib.sh
. "$here/kernel-lib.sh"

# In each section of the module's code, and past them.
record_module() {
	local unlikely=0x100

	# Its kernel keeps the init code, between the first two.
	[[ $machine != ppc64* ]] || unlikely=0x200
	record_kernel module+0x40 module+"$unlikely"+{0x40,0x140,0x240}
}

expect_module() {
	expect_samples "$in_text" "$in_unlikely" "$in_sched" my_module.stubs -- --symfs root
}

module_sections() {
	use_machine "$1"
	build_module "root$module_path"
	record_module
	expect_module
}

# The stubs lie where the file has its init code, and start where its text ends.
stubs_start_at_the_end() {
	local size

	use_machine aarch64
	build_module "root$module_path"
	size=$((16#$(llvm nm -S "root$module_path" | awk '$4 == "in_sched" { print $2 }')))
	record_kernel "module+0x200+$size-1" "module+0x200+$size"
	expect names $'in_sched\nmy_module.stubs' "$(stacks --symfs root | names)"
}

stubs_before_text() {
	use_machine s390x
	build_module "root$module_path"
	record_kernel module-0x20 module+0x40 module-0x8000
	expect_samples my_module.stubs "$in_text" '?' -- --symfs root
}

# compressed_module SUFFIX COMPRESSOR
compressed_module() {
	need "$2"
	use_machine aarch64
	build_module module.ko
	module_path+=.$1
	"$2" <module.ko | install -D /dev/stdin "root$module_path"
	record_module
	expect_module
}

# module_debug_file PATH OBJCOPY_OPTION...: ID in PATH stands for the build id.
module_debug_file() {
	need xz
	use_machine s390x
	build_module module.ko
	llvm objcopy --strip-debug module.ko stripped.ko
	llvm objcopy "${@:2}" module.ko debug.ko
	module_path+=.xz
	xz <stripped.ko | install -D /dev/stdin "root$module_path"
	install -D debug.ko "root/usr/lib/debug${1/ID/${module_id:0:2}/${module_id:2}}"
	record_module
	expect_module
}

annotated_module() {
	need_x86_64
	use_machine x86_64
	build_module "root$module_path"
	record_kernel module+0x140
	expect_match instruction '^140 add' "$(hot_instructions in_unlikely --symfs root)"
}

another_build_of_the_module() {
	use_machine x86_64
	VERSION=b build_module "root$module_path"
	build_module recorded.ko
	record_kernel module+0x40 module+0x140
	expect_samples '?' '?' -- --symfs root
	HOME=root cache_kallsyms
	expect_samples listed_first listed_second -- --symfs root
}

expect_vmlinux() {
	record_kernel text+0x40 text+0x140 text+0x240
	expect_samples "$in_text" "$in_unlikely" "$in_sched" -- "$@"
}

moved_vmlinux() {
	use_machine "$1"
	build_vmlinux linked/vmlinux
	expect_vmlinux --vmlinux "$PWD/linked/vmlinux"
}

# installed_vmlinux FORMAT PATH
installed_vmlinux() {
	use_machine aarch64
	build_vmlinux "root$2"
	FORMAT=$1 expect_vmlinux --symfs root
}

another_build_of_vmlinux() {
	use_machine x86_64
	kernel_id=${kernel_id//1/2} build_vmlinux "root/boot/vmlinux-$release"
	record_kernel text+0x40
	expect_samples '?' -- --symfs root
}

# The samples are at this machine's own addresses, and of its architecture.
another_kernel() {
	use_machine "$(uname -m)"
	text=0x$(awk '$3 == "_stext" { print $1; exit }' /proc/kallsyms)
	((text)) || skip "/proc/kallsyms hides its addresses"
	kernel_id=$2 FORMAT=$1 record_kernel text+0x40
	expect_samples '?'
}

cached_kallsyms() {
	use_machine "$1"
	record_kernel text+0x40 text+0x240 module+0x140
	cache_kallsyms
	expect_samples in_text in_sched listed_second
}

# stubs_by_kallsyms LAST_FUNCTION NAME: the name just after the start of that function.
stubs_by_kallsyms() {
	use_machine ppc64le
	cache_kallsyms
	printf '%x t %s\t[my_module]\n' $((module + 0x200)) "$1" >>.debug/*kallsyms*/*/kallsyms
	record_kernel module+0x208 module+0x280 module+0x2400
	expect_samples "$1" "$2" my_module.stubs
}

verdict() { grep 'Object code reading' log | tail -n 1; }

# That test fails at its start if it cannot load the kernel's symbols.
need_kallsyms() {
	grep -q '^0*[1-9a-f].* _stext$' /proc/kallsyms || skip "/proc/kallsyms hides its addresses"
}

# Without a PMU it samples by cpu-clock. What it compares is in its log.
code_reading() {
	need_kallsyms
	need_recording
	need objdump
	perf test -F -vv 'Object code reading' >log 2>&1
	expect_match verdict ': Ok$' "$(verdict)"
	expect_at_least comparisons 1 "$(grep -c '^Bytes read match' log)"
}

code_reading_without_samples() {
	need_kallsyms
	compile "$workloads/no-perf-events.c" -o no-perf-events
	./no-perf-events perf test -F 'Object code reading' >log 2>&1
	expect_match verdict ': Skip' "$(verdict)"
}

for name in aarch64 armv7l i686 ppc64 ppc64le riscv64 s390x x86_64; do
	check "$name: names, lines and inlined calls in a module" module_sections $name
done
check "a module's stubs start where its text ends" stubs_start_at_the_end
check "on s390x the stubs lie before the text" stubs_before_text
check "a .ko.gz loads" compressed_module gz gzip
check "a .ko.xz loads" compressed_module xz xz
check "a .ko.zst loads" compressed_module zst zstd
check "a module's DWARF is where Debian puts it" module_debug_file "$module_path"
check "a module's DWARF is where Fedora puts it" \
	module_debug_file "$module_path.debug" --only-keep-debug
check "a module's DWARF is found by build id" \
	module_debug_file /.build-id/ID.debug --only-keep-debug --compress-debug-sections
check "a module's second section is annotated" annotated_module
check "another build of a module is refused, and kallsyms serves" another_build_of_the_module

for name in aarch64 armv7l ppc64le x86_64; do
	check "$name: lines and inlined calls in a vmlinux that has moved" moved_vmlinux $name
done
for format in file pipe; do
	check "$format: vmlinux is where Debian puts it" \
		installed_vmlinux $format "/usr/lib/debug/boot/vmlinux-$release"
	check "$format: this machine's kallsyms is not used for another build id" \
		another_kernel $format "$kernel_id"
	check "$format: this machine's kallsyms is not used for another release" \
		another_kernel $format -
done
check "vmlinux is where Fedora puts it" \
	installed_vmlinux file "/usr/lib/debug/lib/modules/$release/vmlinux"
check "vmlinux is found by build id" \
	installed_vmlinux file "/usr/lib/debug/.build-id/${kernel_id:0:2}/${kernel_id:2}.debug"
check "another build of vmlinux is refused" another_build_of_vmlinux
for name in armv7l s390x x86_64; do
	check "$name: the cached kallsyms names the kernel and its modules" cached_kallsyms $name
done
check "kallsyms alone: stubs follow the exit code" stubs_by_kallsyms cleanup_module my_module.stubs
check "kallsyms alone: other code reaches further" stubs_by_kallsyms listed_last listed_last

check "Object code reading compares code" code_reading
check "Object code reading skips when it has compared nothing" code_reading_without_samples
finish
