#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check.sh ARCH: read here, with the perf on PATH, what record.sh brought back from a guest.

# shellcheck source=scripts/guests/lib.sh
. "$(dirname "$0")/lib.sh"
use_arch "$1"
# A case that fails must not end the others.
set +eu +o pipefail
# shellcheck source=tools/perf/tests/shell/resolve/lib.sh
. "$top/tools/perf/tests/shell/resolve/lib.sh"

results=$guest/results

# use NAME: unpack that recording's archive, and make it the one that perf reads.
use() {
	cp "$results/$1.data" perf.data
	perf archive --unpack "$results/$1.data.tar.bz2" >/dev/null
}

phase_stacks() { stacks --comms "$1" | names; }

# On PowerPC, _start jumps to libc and leaves no frame.
[ "$arch" != ppc64el ] || from_main='main [^ ]+ __libc_start_main'

# expect_phase NAME REGEX: every sample of the phase reaches main, and most match REGEX.
expect_phase() {
	phase_stacks "$1" >all
	expect_at_least samples 50 "$(wc -l <all)"
	expect "stacks that miss main" "" "$(grep -vE " $from_main\$" all | sort | uniq -c)"
	grep " in_$1 \|^in_$1 " all >inside
	expect_at_least "stacks in the phase" $(($(wc -l <all) / 2)) "$(wc -l <inside)"
	expect "false stacks" "" "$(grep -vE "^$2in_$1 run $from_main\$" inside | sort | uniq -c)"
}

any='([^ ]+ )'
in_chain='(((\[spin\] )?leaf )?(\[relay\] )?middle )?outer '

library_stacks() {
	use user
	expect_phase library "(${any}?|$in_chain)"
	expect_match lines "^${chain_lines//[/\\[} in_library@workload.c" \
		"$(stacks --comms library | usual)"
}

handler_stacks() {
	use user
	expect_phase handler "((${any}?|$in_chain)on_signal )?$any{0,5}"
	expect_match stack "^${chain//[/\\[} on_signal $any{1,4}(raise|gsignal) in_handler" \
		"$(phase_stacks handler | usual)"
}

stub_stacks() {
	use user
	expect_phase stubs "$any?"
	expect_at_least "samples in the stub" 1 "$(grep -cE '^([^ ]*plt_call.labs|labs)? in_stubs' \
		<(stacks --comms stubs --no-inline | sed 's/^labs /libc /; s/@[^ ]*//g'))"
}

vdso_stacks() {
	use user
	expect_phase vdso "(\[[^ ]+ )*$any{0,5}"
	run_perf script --comms vdso -G -F ip,dso >dsos
	expect_at_least "samples in the vdso" 1 "$(grep -cF '[vdso]' dsos)"
}

libc_stacks() {
	use user
	expect_phase libc "($any{0,4}|$any*qsort(_r)? )"
}

signs_pointers() {
	expect_match "the CPU's features" ' paca ' "$(cat "$results/cpuinfo")"
	expect_match "the library's code" paciasp \
		"$("${cross}objdump" -d "$guest/root/opt/the work/libchain.so")"
}

# The hot instructions are those that perf script gives the offsets of.
annotation() {
	local start hot address

	use user
	start=$("${cross}nm" "$guest/root/opt/the work/libchain.so" | awk '$3 == "leaf" { print $1 }')
	run_perf script -G -F ip,sym,symoff --no-inline | sed -n 's/.* leaf+//p' | sort -u >offsets
	hot=$(hot_instructions leaf --objdump "${cross}objdump" | cut -d ' ' -f 1)
	expect_match "hot instructions" . "$hot"
	for address in $hot; do
		# A Thumb function's symbol is odd.
		grep -qx "$(printf %#x $((16#$address - (16#$start & ~1))))" offsets ||
			fail "No sample is at $address."
	done
}

# A frame-pointer stack may miss a caller of a leaf, but has none twice.
frame_pointer_stacks() {
	use fp
	expect stack "$bare_chain in_library run main" \
		"$(stacks --comms library --no-inline | names | usual | cut -d ' ' -f 1-6)"
}

# Each sample is in a stub, or has the name and offset that the guest's kallsyms gives it.
kernel_names() {
	use kernel
	run_perf script -G -F ip,sym,symoff >samples
	expect_at_least samples 500 "$(wc -l <samples)"
	awk '$2 !~ /\.stubs\+/ && sub(/\+/, " ", $2) || $2 ~ /unknown/' samples | sort -u |
		while read -r ip name offset; do
			printf '%x %s\n' $((16#$ip - offset)) "$name"
		done | sort -u >ours
	awk '{ sub(/^0+/, ""); print $1, $3 }' "$results/kallsyms" | sort -u >guests
	expect "names that kallsyms lacks" "" "$(comm -23 ours guests)"
	for name in in_text in_unlikely_text in_sched_text int_sqrt crc7_be; do
		grep -q " $name\$" ours || fail "No sample is in $name."
	done
}

module_stubs() {
	use kernel
	run_perf script -G -F ip,sym,dso >samples
	expect_at_least "samples in stubs" 1 "$(grep -c ' spin_plain\.stubs (.*spin_plain' samples)"
}

line_of() { grep -nF "$1" "$guest_sources/spin.c" | cut -d : -f 1; }

# module_lines NAME [OPTION...]
module_lines() {
	local loop name nr=0

	use kernel
	loop=$(line_of 'COUNT_DOWN(rounds)')
	stacks --max-stack 1 --dsos "[$1]" "${@:2}" >all
	for name in in_text in_unlikely_text in_sched_text; do
		nr=$((nr + 1))
		expect "$name" "[count_down]@spin.c:$loop $name@spin.c:$(line_of "ROUNDS + $nr")" \
			"$(grep -w "$name" all | sort | uniq -c | sort -rn | sed 's/^ *[0-9]* //; q')"
	done
}

code_reading() {
	local log=$results/code-reading.txt section

	expect_match verdict ': Ok$' "$(grep 'Object code reading' "$log" | tail -n 1)"
	for section in .text .text.unlikely .sched.text; do
		expect_at_least "comparisons in $section" 1 \
			"$(grep -A 3 -xF "Module section is: $section" "$log" | grep -c '^Bytes read match')"
	done
	expect_at_least "stubs skipped" 1 "$(grep -c '^Module stub' "$log")"
}

reads_fixture() {
	local fixture=$guest/root/opt/fixtures/$1

	run_perf script -f -i "$fixture/perf.data" --symfs "$fixture" -F comm,ip,sym,symoff,srcline >here
	expect_at_least "stacks that reach main" 50 "$(grep -c ' main+' here)"
	diff here "$results/$1.txt"
}

# The chain of each sampled address is what LLVM finds at its place in vmlinux.
vmlinux_lines() {
	local vmlinux=("$guest"/debug/usr/lib/debug/boot/vmlinux-*) linked loaded ip

	use kernel
	linked=$(llvm nm "${vmlinux[0]}" | awk '$3 == "_stext" { print $1 }')
	loaded=$(awk '$3 == "_stext" { print $1 }' "$results/kallsyms")
	[ "$linked" != "$loaded" ] || skip "this kernel runs where it was linked"

	run_perf script -G -F ip,dso --dsos '[kernel.kallsyms]' | while read -r ip _; do
		printf '%#x\n' $((16#$ip - 16#$loaded + 16#$linked))
	done | llvm symbolizer --obj="${vmlinux[0]}" --basenames --functions=none |
		awk -v RS= '{ gsub(/:[0-9]+(\n|$)/, " "); sub(/ $/, ""); print }' >theirs
	stacks --vmlinux "${vmlinux[0]}" --max-stack 1 --dsos '[kernel.kallsyms]' |
		sed -E 's/[^ ]*@//g' >ours
	expect_at_least "samples in inlined calls" 20 "$(grep -c ' ' theirs)"
	expect differences "" "$(paste -d '|' theirs ours | grep -vE '^(.*)\|\1$|:0\b' | sort -u)"
}

check "$arch: stacks and lines in a library" library_stacks
check "$arch: stacks through a signal handler" handler_stacks
check "$arch: stacks from PLT stubs" stub_stacks
check "$arch: stacks from the vdso" vdso_stacks
check "$arch: stacks through libc" libc_stacks
check "$arch: annotation, with a cross objdump" annotation
check "$arch: kernel and module names" kernel_names
case $arch in
arm64) check "$arch: return addresses are signed" signs_pointers ;;&
arm64 | ppc64el | s390x) check "$arch: module stubs are named" module_stubs ;;&
arm64 | ppc64el) check "$arch: frame-pointer stacks have no false frame" frame_pointer_stacks ;;
esac

check "$arch: lines in a module" module_lines spin_plain
for module in "$guest"/root/lib/modules/*/extra/*.ko.*; do
	kind=${module##*.}
	check "$arch: lines of a .ko.$kind, from /usr/lib/debug" \
		module_lines "spin_$kind" --symfs "$guest/root"
	! $own_perf || check "$arch: lines of a .ko.$kind, from the archive" module_lines "spin_$kind"
done

if $own_perf; then
	check "$arch: Object code reading compares module code and skips stubs" code_reading
	for fixture in "$guest"/root/opt/fixtures/*; do
		check "$arch: reads the ${fixture##*/} recording as this machine does" \
			reads_fixture "${fixture##*/}"
	done
fi
[ -z "$VMLINUX" ] || check "$arch: lines and inlined calls in vmlinux under KASLR" vmlinux_lines
finish
