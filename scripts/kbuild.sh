# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# How we call perf's own build.

# NO_RUST: a rustc newer than the system's LLVM makes ar abort on the test workloads.
perf_flags=(LIBUNWIND=1 NO_RUST=1 NO_LIBLLVM=1 NO_SHELLCHECK=1 PYTHON=/usr/bin/python3)

# For builds that only ask whether the code compiles and links: no optimisation, no debug
# information, and none of the large parts that the series leaves alone.
quick_flags=(DEBUG=1 EXTRA_CFLAGS=-g0 NO_JEVENTS=1 NO_LIBPYTHON=1 NO_LIBBPF=1 BUILD_BPF_SKEL=0
	NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1)

# kbuild TREE OBJECTS [VARIABLE=VALUE|GOAL...]
kbuild() {
	# shellcheck disable=SC2154
	[[ $1$2 != *[[:space:]:\$\#%\'\"]* ]] ||
		die "perf's makefiles cannot build in $2." \
			"Move this checkout to a path without spaces, quotes or any of : \$ # %."
	mkdir -p "$2"
	MAKEFLAGS='' make --no-print-directory -C "$1/tools/perf" -f Makefile.perf \
		-j"${JOBS:-$(nproc)}" O="$2" "${perf_flags[@]}" "${@:3}"
}

# quick_build TREE OBJECTS [VARIABLE=VALUE...]: make OBJECTS/perf, and print only the errors.
quick_build() {
	mkdir -p "$2"
	kbuild "$1" "$2" "${quick_flags[@]}" "${@:3}" -k "$2/perf" >"$2.log" 2>&1 && return
	grep -E 'error|undefined reference|multiple definition|\*\*\* [^[]' "$2.log" |
		awk '!seen[$0]++ && ++lines <= 20 { print "    " $0 }'
	return 1
}
