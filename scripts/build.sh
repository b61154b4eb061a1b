#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# build.sh TREE DEST [VARIABLE=VALUE...]: build TREE's perf with its own Kbuild into folder DEST.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=scripts/kbuild.sh
. "$top/scripts/kbuild.sh"

tree=$1 dest=$2
shift 2
objects=$dest/obj

# Until it is installed, perf finds its scripts, tests and tips in the source.
flags=(perfexecdir="$tree/tools/perf" tipdir="$tree/tools/perf/Documentation" "$@")

# perf's build only warns when one of these is missing. FEATURE:LIBRARY
required=(libelf:libelf libdw:libdw libunwind:libunwind libtraceevent:libtraceevent
	libslang:S-Lang libzstd:libzstd lzma:liblzma zlib:zlib libdebuginfod:libdebuginfod
	libcapstone:capstone libpython:Python)

up_to_date() {
	[ -x "$dest/perf" ] && [ "$(cat "$objects/flags" 2>/dev/null)" = "${perf_flags[*]} ${flags[*]}" ] &&
		[ -z "$(find -L "$tree/tools" "$0" -newer "$objects/flags" -print -quit)" ]
}

check_features() {
	local entry missing=()

	for entry in "${required[@]}"; do
		grep -qx "feature-${entry%:*}=1" "$objects/features" || missing+=("${entry#*:}")
	done
	grep -q '^JDIR=' "$objects/.config-detected" || missing+=(JDK)
	# Only the series knows this one.
	[ "$tree" != "$work_tree" ] || grep -q LIBDEFLATE=y "$objects/.config-detected" ||
		missing+=(libdeflate)
	[ ${#missing[@]} = 0 ] && return
	rm -rf "$objects"
	die "" "perf needs the development files of: ${missing[*]}." \
		"Install them and run make again. scripts/packages.list has Debian's names."
}

up_to_date && exit 0

mkdir -p "$objects"
echo "${perf_flags[*]} ${flags[*]}" >"$objects/flags.new"
if ! cmp -s "$objects/flags.new" "$objects/flags"; then
	kbuild "$tree" "$objects" "${flags[@]}" FEATURE_DUMP_COPY="$objects/features" feature-dump
	# Whoever turns a feature off has chosen the set.
	[[ " $* " =~ \ (NO_[A-Z]|LIBUNWIND=\ ) ]] || check_features
fi
kbuild "$tree" "$objects" "${flags[@]}"
# perf looks for its helpers in its own folder.
for file in "$objects"/{perf,libperf-jvmti.so,perf-archive,perf-iostat,perf-read-vdso*32}; do
	[ ! -f "$file" ] || cp -f "$file" "$dest"
done
mv "$objects/flags.new" "$objects/flags"
