#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Test make install and make deb. Nothing outside build/ and a temporary folder is touched.

# shellcheck source=scripts/tests/lib.sh
. "$(dirname "$0")/lib.sh"

prefix=$tmp/prefix
unset PERF_EXEC_PATH
export PATH=$prefix/bin:$PATH
replay=(-f -i "$fixtures/x86_64/chain.data" --symfs "$fixtures/x86_64,flat")

install_perf() { "$top/scripts/install.sh" "$@"; }

installs() {
	install_perf "$prefix" ""
	expect perf "$prefix/bin/perf" "$(command -v perf)"
	expect version "$("$top/build/perf" version)" "$(perf version)"
	expect "exec path" "$prefix/libexec/perf-core" "$(perf --exec-path)"
	expect "links that lead nowhere or outside" "" \
		"$(find "$prefix" -type l \( -xtype l -o -lname '/*' \))"
}

resolves() {
	expect_stack "$chain main _start" "${replay[@]}"
}

has_manual() {
	local command

	for command in $(perf --list-cmds); do
		[ ! -f "$top/build/linux/tools/perf/Documentation/perf-$command.txt" ] ||
			grep -q '^\.TH "PERF' "$prefix/share/man/man1/perf-$command.1"
	done
	expect_match "perf help" 'PERF-SCRIPT\(1\)' "$(MANPAGER='cat' perf help script)"
	expect_match tip '# \(Tip: ' "$(run_perf report --stdio "${replay[@]}")"
}

# completions FILE COMMAND WORD
completions() {
	bash -c '. "$1"; COMP_WORDS=("$2" "$3"); COMP_CWORD=1
		$(complete -p "$2" | sed -E "s/.*-F ([^ ]+).*/\1/"); echo "${COMPREPLY[*]}"' - "$@"
}

completes() {
	expect completion script "$(completions "$prefix/share/bash-completion/completions/perf" perf scr)"
}

runs_scripts() {
	expect_match list flamegraph "$(run_perf script --list)"
	expect_match stackcollapse 'main;outer;middle;relay;leaf;spin [0-9]+' \
		"$(run_perf script "${replay[@]}" -s stackcollapse.py)"
}

# The helper must call this perf, whichever comes first on the PATH.
archives() {
	need_recording
	build_chain
	record -N ./prog
	PATH=/usr/bin:/bin "$prefix/bin/perf" archive
	expect_match contents "/prog/$(build_id prog)/elf" "$(tar -tf perf.data.tar.bz2)"
}

has_agent() {
	java -agentpath:"$prefix/lib/libperf-jvmti.so" -version
	expect "magic of the jitdump" DTiJ "$(head -c 4 .debug/jit/*/jit-*.dump)"
}

has_tests() {
	expect_match verdict 'committed x86-64 recording.*: Ok' \
		"$(COLUMNS=200 LINES=50 perf test 'committed x86-64 recording' 2>&1)"
}

stages() {
	install_perf "$prefix" "$PWD/dest dir"
	diff -r "$prefix/bin" "dest dir$prefix/bin"
	expect "files outside the prefix" "" "$(find 'dest dir' ! -type d ! -path "dest dir$prefix/*")"
}

# refuses PREFIX MESSAGE
refuses() {
	install_perf "$1" "" 2>stderr && fail "PREFIX=$1 was accepted"
	expect_match message "$2" "$(cat stderr)"
}

packages() {
	local deb

	"$top/scripts/deb.sh"
	deb=$(find "$top/build" -maxdepth 1 -name 'perf-resolve_*.deb')
	expect_match dependencies 'libdw1' "$(dpkg-deb -f "$deb" Depends)"
	dpkg-deb -x "$deb" root
	expect "paths that another package could have" "" \
		"$(find root ! -type d ! -path 'root/usr/*perf-resolve*')"
	expect "links that lead nowhere" "" "$(find root -xtype l)"
	expect "not readable by all" "" "$(find root ! -perm -o+r)"
	(cd root && dpkg-deb -I "$deb" md5sums | md5sum --quiet -c)

	PATH=$PWD/root/usr/lib/perf-resolve/bin:$PWD/root/usr/bin:$PATH
	expect "exec path" /usr/lib/perf-resolve/libexec/perf-core "$(perf-resolve --exec-path)"
	expect completion script \
		"$(completions root/usr/share/bash-completion/completions/perf-resolve perf-resolve scr)"
	resolves
}

check "make install" installs
check "the installed perf resolves a recording" resolves
check "man pages and tips" has_manual
check "bash completion" completes
check "Python scripts" runs_scripts
check "perf archive" archives
check "the JVMTI agent" has_agent
check "the resolver's tests" has_tests
check "DESTDIR, with a space" stages
check "a relative PREFIX is refused" refuses here "absolute path"
check "a PREFIX with a quote is refused" refuses "$tmp/it's" "absolute path"
check "make deb" packages
summary
