#!/bin/bash
# Resolver: code without CFI, and PLT stubs
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording

# record_without_cfi FLAG...: only the library lacks CFI.
record_without_cfi() {
	build_library libchain.so -g0 -fno-asynchronous-unwind-tables "$@"
	link_with_library "$@"
	expect "FDEs for leaf" "" "$(readelf -wf libchain.so |
		grep "pc=0*$(printf %x "$(symbol_address libchain.so leaf)")")"
	[ -z "${HIDE_SYMBOLS:-}" ] || {
		build_library libchain.so -s -fno-asynchronous-unwind-tables "$@" \
			-Wl,--version-script=<(echo '{ global: outer; local: *; };')
	}
	record ./prog
}

whole() {
	record_without_cfi "$@"
	expect_stack "$bare_chain $from_main"
}

# With no symbol there is no prologue to read, so this is the frame pointer alone.
by_frame_pointer_alone() {
	HIDE_SYMBOLS=1 record_without_cfi -O0 -fno-omit-frame-pointer
	expect_stack "? ? outer $from_main"
}

pc_by_call() {
	need clang
	cat >global.h <<-END
		#include "$workloads/chain.h"
		static volatile long global;
		#undef KEEP
		#define KEEP(local) asm volatile("nop" : : "r"(local), "r"(global) : "memory")
	END
	CC=clang whole -m32 -fomit-frame-pointer -include global.h
}

# last_call FLAG...: the call that ends main() returns to padding, or to the next function.
last_call() {
	cat >last.c <<-END
		#include "$workloads/chain.h"
		REAL_CALL _Noreturn void serve(void) { outer(ROUNDS); __builtin_exit(0); }
		int main(void) { serve(); }
		REAL_CALL void next(void) { }
	END
	compile -O1 -fno-omit-frame-pointer -fno-toplevel-reorder "$@" last.c \
		"$workloads/chain.c" -o prog
	CALL_GRAPH=fp record ./prog
	expect_match stack " outer serve main( |$)" "$(stacks | names | usual)"
}

nothing_invented() {
	HIDE_SYMBOLS=1 record_without_cfi -fomit-frame-pointer
	expect_stack "?"
}

# plt LINKER FLAG...: with LD_BIND_NOT, every call takes the lazy way through the PLT's header.
plt() {
	local main='caller main \.\.\. _start$' named

	need "ld.$1"
	compile -fno-builtin "$workloads/caller.c" -Wl,-z,lazy -fuse-ld="$1" "${@:2}" -o bound \
		-DROUNDS=8000000L
	compile -fno-builtin "$workloads/caller.c" -Wl,-z,lazy -fuse-ld="$1" "${@:2}" -o lazy \
		-DROUNDS=150000L
	# A stub is one instruction, and a recording may well miss it.
	for _ in {1..30}; do
		PERIOD=100000 record sh -c './bound && LD_BIND_NOT=1 ./lazy'
		run_perf script -F event,ip,sym --no-inline --comms bound,lazy |
			sed 's/@plt/:plt/' | awk -f "$here/stacks.awk" | names >>found
		named=$(grep -oE '^l?labs:plt' found | sort -u | paste -sd ' ')
		[[ $named != *' '* ]] || break
	done

	expect "named stubs" "labs:plt llabs:plt" "$named"
	expect "stubs without a whole stack" "" \
		"$(grep -E '^(l?labs:plt|\.plt)' found | grep -vE "^[^ ]+ $main" | sort -u)"
	expect "root of the loader's stacks" "caller $from_main" \
		"$(stacks --comms lazy | names | sed 's/.* caller /caller /' | usual)"
}

check "frame pointers" whole -fno-omit-frame-pointer
check "frame pointers, unoptimized" whole -O0 -fno-omit-frame-pointer
check "frame pointers, i386" whole -m32 -fno-omit-frame-pointer
check "a chain from the kernel, with a call before padding" last_call -falign-functions=64
check "a chain from the kernel, with a call before a function" last_call -falign-functions=1
check "frame pointers and no symbols" by_frame_pointer_alone
check "no frame pointers: the prologue is read" whole -fomit-frame-pointer
check "no frame pointers, i386" whole -m32 -fomit-frame-pointer
check "no frame pointers, i386, clang gets the pc by a call" pc_by_call
check "no frame pointers and no symbols: no caller is invented" nothing_invented
for ld in bfd gold lld mold; do
	check "PLT stubs of $ld, bound lazily" plt $ld
done
check "PLT stubs of bfd, with IBT" plt bfd -fcf-protection -Wl,-z,ibtplt
check "PLT stubs of lld, with IBT" plt lld -fcf-protection -Wl,-z,force-ibt
check "PLT stubs of lld, i386" plt lld -m32
finish
