#!/bin/bash
# Resolver: every form of debug info gives lines and inlined calls
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=dwarf-forms.sh
. "$here/dwarf-forms.sh"

need_x86_64
need_recording

resolves() {
	# No other back end may make up for this one.
	perf config addr2line.style=libdw
	"$@"
	record ./prog
	expect_lines
	expect report "leaf chain.c:18" "$(hottest sym,srcline)"
}

# elfutils 0.192 decodes nothing from clang 19's 64-bit line table.
dwarf64() {
	need eu-readelf
	built_by "$1" -gdwarf-5 -gdwarf64
	[[ $(eu-readelf --debug-dump=decodedline prog) == *'<leaf'* ]] ||
		skip "this libdw cannot read $1's line table"
}

aranges_for_one_unit() {
	need clang
	CC=clang compile -c "$workloads/chain.c"
	compile "$workloads/main.c" chain.o -o prog
}

compressed_dwo() {
	split gcc 5
	objcopy --compress-debug-sections=zlib chain.dwo
}

# The linker leaves the lines of unused() at address 0, from where they cover the live code.
discarded() {
	need "ld.$1"
	{
		echo 'static inline __attribute__((always_inline)) void ghost(void) {'
		yes 'asm volatile(".fill 7, 1, 0x90");' | head -n 3000
		echo '} void unused(void) { ghost(); }'
		echo "#include \"$workloads/chain.c\""
	} >both.c
	compile -ffunction-sections -Wl,--gc-sections -fuse-ld="$1" "${@:2}" \
		"$workloads/main.c" both.c \
		-o prog
	expect "unused() in the program" "" "$(nm prog | grep unused)"
}

# Without -ffunction-sections, gold leaves each dead function at its offset in .text.
discarded_by_gold() {
	local i

	need ld.gold
	{
		for i in leaf middle outer; do
			echo "void $i(long) __attribute__((section(\".text.live\")));"
		done
		echo "#include \"$workloads/chain.c\""
		echo 'static inline __attribute__((always_inline)) void ghost(void) {'
		echo 'asm volatile(".fill 4, 1, 0x90"); }'
		for i in {1..600}; do
			echo "void unused$i(void) { ghost(); }"
		done
	} >both.c
	compile -fno-ipa-icf -falign-functions=1 -Wl,--gc-sections -fuse-ld=gold \
		"$workloads/main.c" both.c -o prog
	expect "dead functions in the program" "" "$(nm prog | grep unused)"
}

type_units() {
	need g++
	printf '%s\n' 'struct one { int a; } one; struct two { long b; } two;' \
		'extern "C" {' "#include \"$workloads/chain.c\"" '}' >typed.cpp
	CC=g++ compile -c -gdwarf-5 -gsplit-dwarf -fdebug-types-section typed.cpp
	compile "$workloads/main.c" typed.o -o prog
	expect_at_least "sections of units" 3 "$(readelf -SW typed.dwo | grep -c debug_info.dwo)"
}

# The sibling has the same names, and no DIE that is worth sharing.
dwz_strings() {
	need dwz
	echo 'int relay, spin; int main(void) { return 0; }' | compile -x c - -o sibling
	build_chain
	dwz -m common.debug -r prog sibling
	has_section common.debug .debug_str
	expect "DIEs in the common file" "" "$(readelf -SW common.debug | grep debug_info)"
}

short_names() {
	build_chain -Dleaf=h -Dmiddle=g -Douter=f
	record ./prog
	expect_stack "[spin] h [relay] g f $from_main"
}

# A .dwo file from another build has other inlined calls at these addresses.
stale_dwo_is_not_used() {
	split gcc 5
	record ./prog
	compile -c -gsplit-dwarf -Dspin=stale_spin -Drelay=stale_relay "$workloads/chain.c"
	expect_stack "$bare_chain $from_main"
}

# In the table of files, this name and what follows read as "DW_LNE_set_address 0".
file_named_like_an_opcode() {
	printf '%s\n' '#line 1 "\005\002"' '__attribute__((used)) static void odd(void) {}' >odd.h
	build_chain -m32 -gdwarf-4 -fno-toplevel-reorder -include odd.h
}

# Two units have leaf(), from different lines. The linker keeps the first.
inline_function_twice() {
	local unit

	need g++
	for unit in kept dropped; do
		cat >"$unit.cpp" <<-EOF
			#include "$workloads/chain.h"
			inline __attribute__((noinline)) void leaf(long n) { while (--n) asm(""); }
			void $unit() { leaf(ROUNDS); KEEP(0); }
		EOF
	done
	echo 'int main() { kept(); }' >>kept.cpp
	CC=g++ compile -fuse-ld=bfd kept.cpp dropped.cpp -o prog
	record ./prog
	expect line kept.cpp:2 "$(hottest srcline)"
}

for cc in gcc clang; do
	for version in 4 5; do
		check "$cc, DWARF $version" resolves built_by $cc -gdwarf-$version
		check "$cc, DWARF $version in .dwo files" resolves split $cc $version
		check "$cc, DWARF $version in a .dwp file" resolves packaged $cc $version
	done
	check "$cc, -g1" resolves built_by $cc -g1
	check "$cc, 64-bit DWARF" resolves dwarf64 $cc
	check "$cc, .dwp with a section for each function" \
		resolves packaged $cc 5 -ffunction-sections
done
check "gcc, DWARF 2" resolves built_by gcc -gdwarf-2
check "gcc, LTO" resolves built_by gcc -flto
check "clang, LTO" resolves built_by clang -flto -fuse-ld=lld
check ".debug_aranges for only one unit" resolves aranges_for_one_unit
check ".dwo files beside the program" resolves build_tree_gone
check "a compressed .dwo file" resolves compressed_dwo
check "a stale .dwo file is not used" stale_dwo_is_not_used
check "an inline function has the lines of the copy that was kept" inline_function_twice
check "dwz, relative link" resolves dwz_shared .gnu_debugaltlink -r
check "dwz, absolute link" \
	resolves dwz_shared .gnu_debugaltlink -M /proc/self/cwd/shared/common.debug
check "dwz -5" resolves dwz_shared .debug_sup -5 -r
check "zlib sections" resolves compressed zlib ZLIB
check "zstd sections" resolves compressed zstd ZSTD
check ".zdebug sections" resolves compressed zlib-gnu .zdebug_info
for ld in bfd gold lld mold; do
	check "$ld --gc-sections discards a large function" resolves discarded $ld
done
check "the same with DWARF 4" resolves discarded bfd -gdwarf-4
check "gold --gc-sections discards a section of many functions" resolves discarded_by_gold
check "a file name that looks like an opcode" resolves file_named_like_an_opcode
check "type units in a .dwo file" resolves type_units
check "dwz shares only strings" resolves dwz_strings
check "functions named f, g and h are not types" short_names
finish
