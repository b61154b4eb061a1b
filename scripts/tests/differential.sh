#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Compare lines and inlined calls with llvm-symbolizer's, and stacks with libunwind's.
#
# differential.sh [FILE...] takes these ELF files in place of its own. ADDRESSES=100000 in each
# file are drawn with SEED=1.

files=()
for file; do
	files+=("$(realpath -e "$file")") || exit
done

# shellcheck source=scripts/tests/lib.sh
. "$(dirname "$0")/lib.sh"

export PATH=$top/build:$PATH
debian=$top/build/differential
libs=/usr/lib/$(gcc -print-multiarch)

# Each comparison's counts are shown even if it passes.
exec 5>&1

# compare PROGRAM AWK_ARG...: with ./ours and ./theirs.
compare() {
	awk -v theirs=theirs "${@:2}" -f "$top/scripts/tests/$1.awk" ours || fail "They differ."
	cat counts >&5
}

# unpacked PACKAGE...: download and unpack them under $debian, without installing them.
unpacked() {
	[ ! -d "$debian/$1" ] || return 0
	need apt-get
	apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "$@"
	for package in ./*.deb; do
		dpkg -x "$package" root
	done
	mkdir -p "$debian"
	mv root "$debian/$1"
}

# same_lines FILE [ROOT]: FILE and its debug file are under ROOT.
same_lines() {
	local root=${2:-} vaddr offset size

	compile "$workloads/sample-text.c" -o sample-text
	read -r vaddr offset size < <(readelf -SW "$root$1" |
		sed -nE 's/.* \.text +PROGBITS +([^ ]+) ([^ ]+) ([^ ]+) .*/0x\1 0x\2 0x\3/p')
	./sample-text "$1" "$vaddr" "$offset" "$size" "${ADDRESSES:-100000}" "${SEED:-1}" >perf.data

	perf config addr2line.style=libdw
	run_perf script ${root:+--symfs "$root"} --no-demangle --inline -F period,ip,sym,srcline >ours
	awk '/^ *[0-9]+ *$/ { print $1 }' ours | llvm symbolizer --obj="$root$1" --no-demangle \
		--basenames --debug-file-directory="$root/usr/lib/debug" >theirs
	compare same-lines -v wanted="${ADDRESSES:-100000}"
}

libc_lines() {
	same_lines "$libs/libc.so.6"
}

libstdcxx_lines() {
	local package

	package=libstdc++6-$(g++ -dumpversion)-dbg
	unpacked "$package"
	same_lines "$libs/debug/libstdc++.so.6" "$debian/$package"
}

ceph_lines() {
	unpacked librados2 librados2-dbg
	same_lines "$libs/ceph/libceph-common.so.2" "$debian/librados2"
}

# built CHECK COMMAND...: build ./prog, once for both checks, and run CHECK on it.
built() {
	need "$2"
	[ -e "$tmp/$2" ] || "${@:2}" -o "$tmp/$2"
	"$1" "$tmp/$2"
}

# same_stacks COMMAND...
same_stacks() {
	local fields=(--no-inline --no-demangle -F "event,ip,sym,dso")

	need_recording
	need_feature libunwind
	# shellcheck disable=SC2016
	PERIOD=400000 CALL_GRAPH=dwarf,32768 record -m 32M -N -- \
		sh -c 'ulimit -t 2; "$@"; true' - "$@" >/dev/null
	run_perf script --unwind-style libdw "${fields[@]}" >ours
	run_perf script --unwind-style libunwind "${fields[@]}" >theirs
	rm perf.data
	compare same-stacks
}

long_run_stacks() {
	same_stacks "$1" 100000
}

if [ ${#files[@]} != 0 ]; then
	for file in "${files[@]}"; do
		check "lines of $file" same_lines "$file"
	done
	summary
fi

check "lines of libc" libc_lines
check "lines of libstdc++" libstdcxx_lines
check "lines of Ceph's common library" ceph_lines
for what in lines:same_lines stacks:long_run_stacks; do
	check "${what%:*} of Rust" built "${what#*:}" rustc -O -g "$workloads/words.rs"
	for cxx in g++ clang++; do
		check "${what%:*} of C++ from $cxx" built "${what#*:}" "$cxx" -O2 -g "$workloads/templates.cpp"
	done
done
check "stacks of Python" same_stacks /usr/bin/python3 -m timeit -n 1000000 \
	-s 'import argparse, ast, inspect; text = inspect.getsource(argparse)' 'ast.unparse(ast.parse(text))'
check "stacks of clang" same_stacks clang++ -O2 -c "$workloads/templates.cpp"
summary
