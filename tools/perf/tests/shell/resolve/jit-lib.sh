# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Shared by the tests of JIT code, on top of lib.sh.

# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_recording

toy=$tmp/toy-jit
# What the scene "chain" of workloads/toy-jit.c gives.
toy_chain='jit_inner@toy.src:21 native jit_outer@toy.src:11 native'
bare_toy_chain='jit_inner native jit_outer native'

build_toy() {
	need_x86_64
	compile -fno-omit-frame-pointer "$workloads/toy-jit.c" -o "$toy" || exit 1
}

# record_toy ARG...: on the clock of the dump.
record_toy() {
	record -k 1 "$toy" "$@"
}

# toy_stacks [OPTION...]: the usual stacks, up to the scene's call of native(). The rest
# of a stack is dropped if it is whole, and so are the lines of native code.
toy_stacks() {
	stacks "$@" | sed -E 's/@toy-jit\.c:[0-9]+//g' | hide_libc_start |
		sed -E 's/^(.* native) .*main \.\.\. _start$/\1/' | usual
}

# expect_toy STACKS [OPTION...]: STACKS has commas between them, and is in sorted order.
expect_toy() {
	expect stacks "$1" "$(toy_stacks "${@:2}" | paste -s -d ,)"
}

inject() {
	run_perf inject -j -i perf.data -o injected.data "$@"
}

# Every file that perf could have written or changed.
list_files() {
	find . -type f ! -name stderr ! -name '*.out' -printf '%p %s %T@\n' | sort
}

# all_views FILE: what script, report and annotate say of it.
all_views() {
	run_perf script -i "$1"
	run_perf script -i "$1" -G -F tid,time,ip,sym,symoff,dso,srcline,insn
	run_perf report -i "$1" --stdio -q -g none
	# perf orders call paths of equal weight by where their dsos are in its own heap.
	run_perf report -i "$1" --stdio -q --no-children -g folded,0,count | sort
	run_perf report -i "$1" --stdio -q --no-children -g none -s dso,sym,srcline
	run_perf annotate -i "$1" --stdio -q -l -s "$2"
}

# expect_same_as_injected SYMBOL: leaves ./injected.data. SYMBOL is the one to annotate.
expect_same_as_injected() {
	local before

	before=$(list_files)
	all_views perf.data "$1" >raw.out
	expect "files after reading the raw recording" "$before" "$(list_files)"
	inject
	all_views injected.data "$1" >injected.out
	diff raw.out injected.out >diff.out || fail "raw and injected differ:" \
		"$(head -n 20 diff.out)"
}

# The process of the first sample.
sampled_pid() {
	run_perf script -G -F pid | awk 'NR == 1 { print $1 }'
}

# Remove, when the case ends, what a runtime has to put in /tmp.
clean_tmp_at_exit() {
	# shellcheck disable=SC2064
	trap "rm -f /tmp/perf-$1.map /tmp/jit-$1.dump /tmp/jitted-$1-*.so" EXIT
}

# Pack perf.data, lose the FILEs, and unpack in an empty home.
move_by_archive() {
	# Compressing the C library's debug file would be most of the test.
	run_perf buildid-list | awk '/\/(libc|ld-)[^\/]*$/ { print $1 }' >excluded
	run_perf archive --exclude-buildids excluded >/dev/null
	rm -rf .debug "$@"
	mkdir elsewhere
	mv perf.data perf.data.tar.bz2 elsewhere
	cd elsewhere || return
	HOME=$PWD
	run_perf archive --unpack perf.data.tar.bz2 >/dev/null
}
