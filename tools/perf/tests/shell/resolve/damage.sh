#!/bin/bash
# Resolver: damage to a file costs only what was damaged
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording

# A hang is to fail its case, not the whole run.
perf() { timeout 60 "$(type -P perf)" "$@"; }

# Offsets of fields in the headers of a 64-bit file.
ei_version=6 e_phoff=32 e_shoff=40 e_shnum=60 e_shstrndx=62
sh_name=0 sh_offset=24 sh_size=32 sh_link=40 sh_entsize=56
p_vaddr=16 r_sym=12 ch_size=8

far=0x7fffff00

# poke FILE OFFSET SIZE VALUE: in little-endian order.
poke() {
	local i

	for ((i = 0; i < $3; i++)); do
		printf '%b' "\\x$(printf %02x $(($4 >> 8 * i & 255)))"
	done | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

peek() { echo $(($(od -An -tu"$3" -j $(($2)) -N "$3" "$1"))); }

# section_header FILE NAME and section_data FILE NAME: file offsets.
section_header() {
	local index

	index=$(readelf -SW "$1" 2>/dev/null | tr -d '[]' |
		awk -v name="$2" '$2 == name { print $1 }')
	echo $(($(peek "$1" "$e_shoff" 8) + 64 * ${index:?}))
}

section_data() { peek "$1" "$(section_header "$1" "$2") + sh_offset" 8; }

# These damage ./prog. in_header and in_section take SECTION OFFSET SIZE VALUE.
in_file() { poke prog "$@"; }
in_header() { poke prog "$(section_header prog "$1") + $2" "${@:3}"; }
in_section() { poke prog "$(section_data prog "$1") + $2" "${@:3}"; }
cut_to() { truncate -s "$1" prog; }

in_code_segment() {
	local index

	index=$(readelf -lW prog | awk '/^  [A-Z_]+ +0x/ { n++ } /LOAD.* R E / { print n - 1 }')
	poke prog "$(peek prog "$e_phoff" 8) + 56 * index + $1" "${@:2}"
}

# bad_name TABLE SYMBOL
bad_name() {
	in_section "$1" "24 * $(readelf -sW prog | awk -v table="'$1'" -v name="$2" '
		$1 == "Symbol" { inside = $3 == table }
		inside && ($8 == name || index($8, name "@") == 1) { print $1 + 0 }')" 4 "$far"
}

# recorded FLAG...: ./prog and its recording, with no second copy in the cache.
recorded() {
	build_chain "$@"
	record -N ./prog
}

# expect_fault FILE REASON
expect_fault() {
	expect "the fault of $1" "$2" "$(perf script -v -F ip,sym,srcline --inline 2>&1 >/dev/null |
		sed -n "s|^$PWD/$1[^ ]*: ||p" | tail -n 1)"
}

# costs_nothing FAULT DAMAGE...: FAULT is empty for what perf has no need to read.
costs_nothing() {
	recorded ${LINKER:+-fuse-ld=$LINKER}
	"${@:2}"
	expect_lines
	expect_fault prog "$1"
}

with_lld() { LINKER=lld "$@"; }

# leaves STACK FAULT DAMAGE...
leaves() {
	recorded -rdynamic
	"${@:3}"
	expect_stack "$1"
	expect_fault prog "$2"
}

bad_headers="damaged ELF headers" bad_symbols="damaged symbol table"
bad_cfi="damaged unwind tables" bad_dwarf="damaged DWARF"
no_inflating="compression that cannot be read"

check "a whole program has no fault" costs_nothing "" true
check "the last byte is missing" costs_nothing truncated cut_to -1
check "the last byte is missing, with lld" with_lld costs_nothing truncated cut_to -1
check "half of the last section header is missing" costs_nothing truncated cut_to -24
check "the ELF version is wrong" costs_nothing "$bad_headers" in_file $ei_version 1 9
check "the program headers are out of reach" costs_nothing "$bad_headers" in_file $e_phoff 4 $far
check "the code segment has a wrong address" \
	costs_nothing "$bad_headers" in_code_segment $p_vaddr 8 0x1010
check "the section count is too high" costs_nothing truncated in_file $e_shnum 2 500
check "the section names have a wrong index" costs_nothing "$bad_headers" in_file $e_shstrndx 2 999
check "one section's name is out of range" \
	costs_nothing "$bad_headers" in_header .comment $sh_name 4 $far
check "a debug section that perf does not read is out of reach" \
	costs_nothing "$bad_headers" in_header .debug_aranges $sh_offset 8 $far
check "the symbol table has sh_entsize 0" \
	costs_nothing "$bad_headers" in_header .symtab $sh_entsize 8 0
check "the dynamic symbol table has sh_entsize 0" \
	costs_nothing "$bad_headers" in_header .dynsym $sh_entsize 8 0
check "the PLT has sh_entsize 0" costs_nothing "" in_header .plt $sh_entsize 8 0
check "the symbol table links to no string table" \
	costs_nothing "$bad_symbols" in_header .symtab $sh_link 4 1
check "an import's name is out of range" \
	costs_nothing "$bad_symbols" bad_name .dynsym __libc_start_main
check "a relocation's symbol is out of range" costs_nothing "" in_section .rela.dyn $r_sym 4 $far
check ".eh_frame_hdr has a wrong version" costs_nothing "$bad_cfi" in_section .eh_frame_hdr 0 4 0
check ".eh_frame_hdr has a wrong count" costs_nothing "$bad_cfi" in_section .eh_frame_hdr 8 4 1

# The entry before the last is for middle().
misdirect_index() {
	local entry

	entry=$(($(peek prog "$(section_header prog .eh_frame_hdr) + sh_size" 8) - 16))
	in_section .eh_frame_hdr "$entry + 4" 4 \
		"$(peek prog "$(section_data prog .eh_frame_hdr) + 16" 4)"
}
check ".eh_frame_hdr points to another function's entry" costs_nothing "$bad_cfi" misdirect_index

# The second unit's entry in .debug_aranges names the first.
false_aranges() {
	local second

	build_chain
	record -N ./prog
	second=$((4 + $(peek prog "$(section_data prog .debug_aranges)" 4)))
	in_section .debug_aranges "$second + 6" 4 0
	expect_lines
}
check "a false .debug_aranges costs nothing" false_aranges

cut_at_debug_info() { cut_to "$(section_data prog .debug_info)"; }
check "without its second half, a program has its dynamic symbols" \
	leaves "$bare_chain $from_main" truncated cut_at_debug_info
check "so it has if the section headers are out of reach" \
	leaves "$bare_chain $from_main" truncated in_file $e_shoff 8 $far
check "or if the symbol table is" \
	leaves "$chain $from_main" "$bad_headers" in_header .symtab $sh_size 8 $far
check "with only its ELF header, it gives no caller" leaves "?" truncated cut_to 64
check "nor when it is empty" leaves "?" truncated cut_to 0

one_bad_name() {
	recorded
	bad_name .symtab outer
	expect_stack "[spin] leaf [relay] middle ? $from_main"
	expect_fault prog "$bad_symbols"
}
check "a name that is out of range costs that name" one_bad_name

# costs_lines FAULT FLAG SECTION OFFSET SIZE VALUE
costs_lines() {
	recorded "$2"
	in_section "${@:3}"
	expect stack "$bare_chain $from_main" "$(stacks | hide_libc_start | usual)"
	expect_fault prog "$1"
}
check "a section that does not inflate costs the lines" \
	costs_lines "$no_inflating" -gz .debug_info 40 4 0
check "so does an unknown kind of compression" costs_lines "$no_inflating" -gz .debug_info 0 4 9
check "and a section that would inflate to a terabyte" \
	costs_lines "inflates past the size limit" -gz .debug_info $ch_size 8 "1 << 40"
check "and a first unit of unknown version" costs_lines "$bad_dwarf" -g .debug_info 4 2 99

# fill SECTION BYTE: in octal.
fill() {
	head -c "$(peek prog "$(section_header prog "$1") + sh_size" 8)" /dev/zero |
		tr '\0' "\\$2" |
		dd of=prog bs=4096 seek="$(section_data prog "$1")" oflag=seek_bytes \
			conv=notrunc status=none
}

# is_noticed FAULT SECTION BYTE
is_noticed() {
	recorded
	fill "${@:2}"
	expect "functions" "$bare_chain" "$(stacks --no-inline | names | usual | cut -d ' ' -f 1-3)"
	expect_fault prog "$1"
}
for section in .symtab .strtab; do
	check "zeros in $section leave the dynamic symbols" \
		leaves "$chain $from_main" "$bad_symbols" fill $section 0
done
for section in .debug_{abbrev,str,rnglists}; do
	check "zeros in $section are noticed" is_noticed "$bad_dwarf" "$section" 0
done
check "so are strings without an end" is_noticed "$bad_dwarf" .debug_line_str 101

damaged_copy_is_passed_over() {
	recorded
	perf buildid-cache -a prog
	cp --remove-destination prog whole
	cut_at_debug_info
	mv whole prog
	expect_lines
}
check "a whole file wins over a damaged copy in the cache" damaged_copy_is_passed_over

short_debug_file() {
	recorded
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog
	truncate -s -1 prog.debug
	expect_lines
	expect_fault prog.debug truncated
}
check "a debug file lacks its last byte" short_debug_file

bad_mini_debug_info() {
	recorded -rdynamic
	xz <prog | head -c -20 >mini.xz
	objcopy --strip-all --add-section .gnu_debugdata=mini.xz prog
	expect_stack "$bare_chain $from_main"
	expect_fault prog "$no_inflating"
}
check "MiniDebugInfo is cut short" bad_mini_debug_info

# The child runs while perf has the program mapped.
cut_while_in_use() {
	recorded -static
	printf '#!/bin/sh\n: >prog\n' >cutter
	chmod +x cutter
	perf config addr2line.style=addr2line
	run_perf script --addr2line ./cutter -F ip,sym,srcline >/dev/null
	expect "size of the program" 0 "$(stat -c %s prog)"
}
check "the program is emptied while perf reads it" cut_while_in_use

# short_module COMPRESSOR SUFFIX
short_module() {
	local status=0

	need "$1"
	build_chain
	"$1" <prog | head -c -200 >"short.ko.$2"
	perf buildid-list -i "short.ko.$2" >listed || status=$?
	expect_match "exit status" '^(0|1|2[0-9][0-9])$' "$status"
	expect "build ids" "" "$(<listed)"
}
check "a .ko.gz is cut short" short_module gzip gz
check "a .ko.xz is cut short" short_module xz xz

# tangled STACK FAULT FLAG...
tangled() {
	"${CC:-gcc}" -O2 "$workloads/main.c" "$workloads/tangled.S" -o prog "${@:3}"
	record -N ./prog
	expect_stack "$1"
	expect_fault prog "$2"
	expect report "outer tangled.c:7" "$(hottest sym,srcline)"
}
nested=$(printf '[nested] %.0s' {1..100})
too_deep="inlined calls nest past the limit"
whole="[nested] outer $from_main" endless="an unwind expression runs past the limit"
check "100 inlined calls nest" tangled "${nested}outer $from_main" "" -DINLINES=100
check "1,024 are past the limit" tangled "outer $from_main" "$too_deep" -DINLINES=1024
check "so are 100,000" tangled "outer $from_main" "$too_deep" -DINLINES=100000
check "a million blocks nest" tangled "$whole" "" -DBLOCKS=1000000
check "an inlined call is its own origin" tangled "[??] outer $from_main" "$bad_dwarf" -DORIGIN_LOOP
check "a DIE is its own sibling" tangled "$whole" "$bad_dwarf" -DSIBLING_LOOP
# DW_OP_breg7 8; DW_OP_skip -3; DW_OP_lit0, DW_OP_skip -4
check "a CFI expression gives the caller" tangled "$whole" "" -DCFA=2,0x77,8
check "if it loops, the function's code does" tangled "$whole" "$endless" -DCFA=3,0x2f,0xfd,0xff
check "so it does if the expression pushes for ever" \
	tangled "$whole" "$endless" -DCFA=4,0x30,0x2f,0xfc,0xff

# The dump's header, then that of its first record, which has lines, and the first one's address.
negative_jit_line() {
	compile "$workloads/toy-jit.c" -o toy-jit
	record -N -k 1 ./toy-jit move
	poke jit-*.dump "40 + 32 + 8" 4 "1 << 31"
	perf config addr2line.style=libdw
	expect_match stacks "moved@toy.src:11 " "$(stacks)"
}
check "a negative line in a jitdump costs that line" negative_jit_line

# replace FILE MAKER
replace() {
	rm "$1"
	"$2" "$1"
}

program_is_no_file() {
	recorded
	replace prog "$1"
	expect_stack "?"
	expect_fault prog "not a regular file"
	run_perf report --stdio -s sym,srcline >/dev/null
	run_perf inject -b -i perf.data -o injected.data
	run_perf buildid-list --with-hits >/dev/null
}

debug_file_is_no_file() {
	recorded
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
	replace prog.debug "$1"
	expect_stack "$bare_chain $from_main"
	expect_fault prog.debug "not a regular file"
}

replaced_while_recording() {
	build_chain
	record sh -c "./prog && rm prog && $1 prog"
	expect "copies in the cache" "" "$(find .debug -path '*/prog/*')"
}

source_is_no_file() {
	cp "$workloads"/{main.c,chain.c,chain.h} .
	compile main.c chain.c -o prog
	record ./prog
	replace chain.c "$1"
	expect symbol leaf "$(run_perf script -G -F ip,sym,srccode | awk '{ print $2 }' | usual)"
}

for maker in mkfifo mkdir; do
	check "$maker in the program's place" program_is_no_file $maker
	check "$maker in the debug file's place" debug_file_is_no_file $maker
	check "$maker in the program's place, before perf record ends" \
		replaced_while_recording $maker
	check "$maker in a source file's place" source_is_no_file $maker
done

# child_fails SCRIPT: it counts its runs in ./runs.
child_fails() {
	recorded -static
	printf '#!/bin/sh\necho >>runs\n%s\n' "$1" >child
	chmod +x child
	perf config addr2line.style=addr2line core.addr2line-timeout=1000
	expect_stack "$bare_chain $from_main" --addr2line ./child
	expect_match "children started" '^[1-4]$' "$(wc -l <runs)"
}
check "addr2line exits at once" child_fails "exit 1"
check "addr2line dies after its first answer" \
	child_fails 'read -r _; printf "0x0\n??\n??:0\n"; read -r _; kill -KILL $$'
check "addr2line never answers" child_fails "exec sleep 100"

few_descriptors() {
	recorded
	ulimit -n "$1"
	perf script -F event,ip,sym,srcline --inline >script.out
	expect stack "$chain $from_main" "$(awk -f "$here/stacks.awk" script.out | names | usual)"
}
check "there are only 12 descriptors" few_descriptors 12

record_kernel() {
	perf record -q -N --no-bpf-event -e cpu-clock:k -c 250000 -o perf.data \
		dd if=/dev/zero of=/dev/null count=100000 status=none ||
		skip "the kernel may not be sampled here"
	grep -q '^0*[1-9a-f].* _stext$' /proc/kallsyms || skip "/proc/kallsyms hides its addresses"
	# The prefix shows that names come from this file.
	sed -E '/ _[es]?text$/! s/^(\S+ \S )/\1listed_/' /proc/kallsyms >clean
}

kernel_names() { run_perf script -F ip,sym --kallsyms "$1"; }

# kallsyms_form SED-SCRIPT
kallsyms_form() {
	record_kernel
	sed "$1" clean >other
	kernel_names clean >expected
	expect_at_least "named samples" 10 "$(grep -c ' listed_' expected)"
	kernel_names other | cmp expected -
	expect warnings "" "$(<stderr)"
}

# kallsyms_refused SED-SCRIPT MESSAGE
kallsyms_refused() {
	record_kernel
	sed "$1" clean >other
	expect "named samples" 0 "$(kernel_names other | grep -c ' listed_' || true)"
	expect_match message "other: .*$2" "$(<stderr)"
}
check "kallsyms with CRLF" kallsyms_form 's/$/\r/'
check "kallsyms with tabs" kallsyms_form 's/ /\t/g'
check "kallsyms with 0x" kallsyms_form 's/^/0x/'
check "kallsyms with blank lines" kallsyms_form G
check "kallsyms whose addresses are all 0" \
	kallsyms_refused 's/^[0-9a-f]*/0000000000000000/' kptr_restrict
check "kallsyms without addresses" kallsyms_refused 's/^[0-9a-f]*//' "ADDRESS TYPE NAME"
finish
