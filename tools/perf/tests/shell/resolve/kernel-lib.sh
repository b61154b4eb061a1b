# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Made-up kernels and modules of any architecture, and recordings of them. Source lib.sh first.

release=6.1.0-test
module_path=/lib/modules/$release/kernel/my-module.ko
kernel_id=1111111111111111111111111111111111111111

# What workloads/kernel.c gives.
in_text='[body]@kernel.c:12 in_text@kernel.c:17'
in_unlikely='[body]@kernel.c:12 in_unlikely@kernel.c:28'
in_sched='[body]@kernel.c:12 in_sched@kernel.c:33'

# use_machine NAME: as uname calls it. The kernel has moved from $linked to $text.
use_machine() {
	need clang ld.lld
	machine=$1 target=(--target="${1/#ppc/powerpc}-linux-gnu")
	linked=0xffffffff81000000 text=0xffffffff9a200000 module=0xffffffffc0010000
	case $machine in
	armv7l) linked=0xc0008000 text=0xc0208000 module=0xbf010000 \
		target=(--target=armv7-linux-gnueabihf) ;;
	i686) linked=0xc1000000 text=0xd5000000 module=0xf8010000 ;;
	ppc64) target+=(-mabi=elfv2) ;;
	riscv64) target+=(-mno-relax) ;;
	s390x) linked=0x100000 text=0x7a300000 module=0x3ff80010000 ;;
	esac
}

compile_kernel() {
	mkdir -p "$(dirname "$1")"
	clang "${target[@]}" -O2 -g -Wall -fno-pic -fno-asynchronous-unwind-tables -c \
		"$workloads/kernel.c" -o "$@"
}

# build_module FILE [FLAG...]: sets $module_id. VERSION=LETTER makes that another one.
build_module() {
	compile_kernel "$1" -DMODULE="\"module, build id:  ${VERSION:-a}\"" "${@:2}"
	module_id=$(build_id "$1")
}

# build_vmlinux FILE: in_text, in_unlikely and in_sched follow each other, as in a module.
build_vmlinux() {
	compile_kernel kernel.o
	mkdir -p "$(dirname "$1")"
	cat >vmlinux.lds <<-END
		SECTIONS {
			.text $linked : { _text = . - 0x100; *(.text .text.unlikely .sched.text) }
			.init.text : { *(.init.text) }
			/DISCARD/ : { *(.ARM.exidx*) }
		}
	END
	ld.lld -e in_text --build-id="0x$kernel_id" -T vmlinux.lds kernel.o -o "$1"
}

# kallsyms: as the running kernel would print it.
kallsyms() {
	printf '%x %s %s\n' $((text - 0x100)) T _text $((text)) T in_text \
		$((text + 0x100)) T in_unlikely $((text + 0x200)) T in_sched \
		$((text + 0x300)) T _etext
	printf '%x t %s\t[my_module]\n' $((module)) listed_first $((module + 0x100)) listed_second
}

# cache_kallsyms: as perf record would have.
cache_kallsyms() {
	local dir="[kernel.kallsyms]/$kernel_id"

	mkdir -p "$HOME/.debug/$dir" "$HOME/.debug/.build-id/${kernel_id:0:2}"
	kallsyms >"$HOME/.debug/$dir/kallsyms"
	ln -s "../../$dir" "$HOME/.debug/.build-id/${kernel_id:0:2}/${kernel_id:2}"
}

# record_kernel ADDRESS...: write ./perf.data, with a sample at each. FORMAT=pipe asks for a pipe.
record_kernel() {
	local program=$tmp/kernel-recording address

	[ -e "$program" ] || compile "$workloads/kernel-recording.c" -o "$program"
	{
		printf 'map %x 1000 %x %s %s\n' $((text - 0x100)) $((text - 0x100)) "$kernel_id" \
			'[kernel.kallsyms]_text'
		printf 'map %x 4000 0 %s %s\n' $((module)) "${module_id:--}" "$module_path"
		for address; do
			printf 'sample %x\n' $((address))
		done
	} | "$program" "$machine" "${FORMAT:-file}" >perf.data
}

# expect_samples STACK... -- [OPTION...]: one for each sample.
expect_samples() {
	local expected=()

	while [[ $# != 0 && $1 != -- ]]; do
		expected+=("$1")
		shift
	done
	expect samples "$(printf '%s\n' "${expected[@]}")" "$(stacks -i perf.data "${@:2}")"
}
