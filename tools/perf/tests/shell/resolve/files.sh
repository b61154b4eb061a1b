#!/bin/bash
# Resolver: the right file is found, and a wrong one never used
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording

# A build whose names would show, were it used.
build_impostor() {
	compile "$workloads"/{main,chain}.c -DFRAME=56 -Dleaf=false_leaf -Dspin=false_spin -o "$@"
}

# Make ./prog stripped, ./full and ./prog.debug.
build_stripped() {
	build_chain "$@"
	cp prog full
	objcopy --only-keep-debug prog prog.debug
	strip prog
}

# install_by_id ROOT FILE
install_by_id() {
	local id

	id=$(build_id "$2")
	install -D "$2" "$1/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
}

install_libc() {
	cp --parents "$(realpath "$(gcc -print-file-name=libc.so.6)")" "$1"
}

# debuglink PATH FLAG...
debuglink() {
	build_stripped "${@:2}"
	install -D prog.debug "$1"
	rm prog.debug
	objcopy --add-gnu-debuglink="$1" prog
	record ./prog
	expect_resolved full
}

# wrong_debuglink FLAG...
wrong_debuglink() {
	build_stripped "$@"
	objcopy --add-gnu-debuglink=prog.debug prog
	# The same code at the same addresses: only the CRC or the build id can tell.
	build_chain -Dleaf=false_leaf -o impostor "$@"
	objcopy --only-keep-debug impostor prog.debug
	record ./prog
	expect "first frames" "? ? ?" "$(stacks | cut -d ' ' -f 1-3 | usual)"
}

debug_frame_in_debug_file() {
	debuglink linked.debug -fno-asynchronous-unwind-tables
}

deleted() {
	build_chain
	record ./prog
	mv prog full
	expect_resolved full
}

cache_updated() {
	build_stripped
	record ./prog
	perf buildid-cache -u full
	expect_resolved full
}

rebuilt() {
	build_chain
	record ./prog
	mv prog full
	build_impostor prog
	expect_resolved full
}

rebuilt_without_cache() {
	build_chain
	record -N ./prog
	rm prog
	build_impostor prog
	expect stack "?" "$(stacks | usual)"
	expect "stack from libunwind" "?" "$(stacks --unwind-style libunwind | usual)"
	expect "lines in the report" "" "$(hottest sym,srcline | grep -E 'leaf|chain\.c')"
}

under_symfs() {
	build_stripped
	record -N ./prog
	install -D prog "root$PWD/prog"
	install_by_id root prog.debug
	install_libc root
	build_impostor prog
	expect_resolved full --symfs "$PWD/root"
}

symfs_with_buildid_dir() {
	build_stripped
	record ./prog
	mv .debug cache
	rm prog
	install_by_id root prog.debug
	install_libc root
	expect stack "$chain_lines main@main.c:6 ... _start" "$(
		run_perf --buildid-dir "$PWD/cache" script --symfs "$PWD/root" \
			-F event,ip,sym,srcline | awk -f "$here/stacks.awk" | hide_libc_start |
				usual
	)"
}

# only_debug_file FLAG...
only_debug_file() {
	build_stripped "$@"
	record -N ./prog
	rm prog
	install_by_id root prog.debug
	expect report "leaf chain.c:18" "$(hottest sym,srcline --symfs "$PWD/root")"
	expect "first frames" "[spin]@chain.c:18 leaf@chain.c:25" \
		"$(stacks --symfs "$PWD/root" | cut -d ' ' -f 1-2 | usual)"
}

mini_debug_info() {
	build_library libchain.so -Wl,--version-script=<(echo '{ global: outer; local: *; };')
	cp libchain.so full
	link_with_library
	objcopy --only-keep-debug libchain.so mini
	objcopy --strip-all --keep-symbol=leaf --keep-symbol=middle mini
	xz mini
	objcopy --strip-all --add-section .gnu_debugdata=mini.xz libchain.so
	record ./prog
	expect_stack "$bare_chain $from_main"
	expect_loop full
}

# no_section_headers FLAG...
no_section_headers() {
	build_library libchain.so "$@"
	link_with_library
	mv libchain.so full
	llvm objcopy --strip-sections full libchain.so
	record ./prog
	expect_stack "$bare_chain $from_main"
	expect_stack "$bare_chain $from_main" --unwind-style libunwind
	expect_loop full
}

# Start ./host in a mount namespace where its path is not the file that we see there.
start_container() {
	unshare --mount true 2>/dev/null || skip "mount namespaces are not allowed here"
	mkdir inside mount
	build_host
	mv host inside
	build_host -DFRAME=56 -Dleaf=false_leaf -Dspin=false_spin
	mv host mount
	mkfifo requests answers
	exec 3<>requests 4<>answers
	in_background unshare --mount sh -c \
		'mount --bind inside mount && exec mount/host on_request <requests >answers'
	read -r -t 60 -u 4
}

# in_container live|finished OPTION...
in_container() {
	start_container
	record -p "$background" "${@:2}" -- sh -c 'echo >requests; read -r _ <answers'
	[ "$1" = live ] || stop_background
	expect_stack "$chain first on_request $from_main"
	expect report "leaf chain.c:18" "$(hottest sym,srcline)"
	expect_loop inside/host
}

check "a debuglink, beside the program" debuglink linked.debug
check "a debuglink, in .debug/ under the program's own name" debuglink .debug/prog
check "a debuglink, with lld" debuglink linked.debug -fuse-ld=lld -no-pie
check "a debuglink with the right CRC and no build id" debuglink linked.debug -Wl,--build-id=none
check "a debuglink with the wrong CRC is not used" wrong_debuglink -Wl,--build-id=none
check "a debuglink with the wrong build id is not used" wrong_debuglink
check ".debug_frame is only in the debug file" debug_frame_in_debug_file
check "a deleted program is in the build-id cache" deleted
check "the unstripped program is added to the cache" cache_updated
check "a rebuilt program is passed over for the cache" rebuilt
check "a rebuilt program is not used, even with no cache" rebuilt_without_cache
check "--symfs has the program and a build-id folder" under_symfs
check "--symfs has the debug file, and --buildid-dir the program" symfs_with_buildid_dir
check "only the debug file is left" only_debug_file
check "only the debug file is left, from lld" only_debug_file -fuse-ld=lld
check "MiniDebugInfo" mini_debug_info
check "no section headers, GNU hash table" no_section_headers -Wl,--hash-style=gnu
check "no section headers, System V hash table" no_section_headers -Wl,--hash-style=sysv
check "a live container, with no cache" in_container live -N
check "a finished container" in_container finished
finish
