#!/bin/bash
# Resolver: JIT code in perf maps
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=jit-lib.sh
. "$(dirname "$0")/jit-lib.sh"

build_toy

# Where the scene "chain" has its two functions.
outer='200000000000 17' inner='200000000100 17'

# record_map ARG...: sets $map.
record_map() {
	local pid

	record "$toy" -m "$@"
	pid=$(sampled_pid)
	map=/tmp/perf-$pid.map
	clean_tmp_at_exit "$pid"
}

# named ARG...
named() {
	record_map "$@" chain
	expect_toy "$bare_toy_chain"
}

# expect_form TEXT INNER OUTER: TEXT is a format of printf.
expect_form() {
	# shellcheck disable=SC2059
	printf "$1" >"$map"
	expect "$1" "$2 native $3 native" "$(toy_stacks)"
}

forms() {
	record_map chain
	expect_form "$outer out\r\n$inner in\r\n" in out
	expect_form "\357\273\277$outer out\n$inner in\n" in out
	expect_form "$outer out\n$inner in" in out
	expect_form " ${outer/ /   }  out  \n${inner/ /\\t}\tin\n" in out
	expect_form "$outer f\n$inner g\n" g f
	expect_form "0x${outer/ / 0x} out\n$inner void in(int a)\n" 'void_in(int_a)' out
}

malformed_lines() {
	record_map chain
	expect_form "${outer% *} out_x\n$inner in\n" in '?'
	expect_form "$outer\n\n$inner in\n" in '?'
	expect_form "\0\377\n$outer out\n${outer% *} ffffffffffffffff wraps\n$inner in\n2000" in out
	expect_form "$outer out\n1111${outer} long\n$inner in\n" in out
}

overlaps() {
	record_map chain
	expect_form "$outer out\n$inner old\n$inner new\n" new out
	expect_form "${outer% *} 1000 old\n$inner new\n" new old
	expect_form "$outer old\n$inner older\n${outer% *} 1000 new\n" new new
	expect_form "$outer out\n200000000108 100 old\n2000000000f0 30 new\n" new out
}

foreign_owner() {
	[ "$(id -u)" = 0 ] || skip "only root can give a file away"
	record_map chain
	chown 54321 "$map"
	expect_toy '? native ? native'
	expect_match warning "^$map: not owned by" "$(cat stderr)"
	expect_toy "$bare_toy_chain" -f
}

fifo() {
	record_map chain
	rm "$map"
	mkfifo "$map"
	expect_toy '? native ? native'
	expect_match warning "^$map: not a regular file" "$(cat stderr)"
}

beside_the_recording() {
	record_map chain
	mv "$map" .
	expect_toy "$bare_toy_chain"
}

container() {
	local unshare=(unshare --mount --pid --fork --kill-child) pid

	"${unshare[@]}" true 2>/dev/null || skip "namespaces are not allowed here"
	mkfifo requests answers
	exec 3<>requests 4<>answers
	# The program is opened first, since it may lie in the /tmp that is covered.
	in_background "${unshare[@]}" sh -c 'exec <requests >answers 5<../toy-jit &&
		mount -t proc none /proc && mount -t tmpfs none /tmp && cp /dev/fd/5 /tmp/toy-jit &&
		exec /tmp/toy-jit -m serve'
	read -r -t 60 -u 4
	pid=$(awk '{ print $1 }' "/proc/$background/task/$background/children")
	# shellcheck disable=SC2064
	trap "kill -KILL $pid" EXIT
	record -p "$pid" -- sh -c 'echo >requests; read -r _ <answers'
	expect_toy 'early native,late native'
}

# archived ARG...
archived() {
	record_map "$@" chain
	move_by_archive "$map"
	expect_toy "$bare_toy_chain"
}

archived_alone() {
	record_map chain
	run_perf buildid-list | awk '/^[0-9a-f]/ { print $1 }' >all-ids
	run_perf archive --exclude-buildids all-ids >/dev/null
	expect_match contents "^\\.jit/[0-9a-f]+/${map##*/}\$" \
		"$(tar tf perf.data.tar.bz2 | grep -v '/$')"
}

check "a perf map names code, and stacks go through it" named
check "also code in a memfd" named -M
check "other spellings read like a clean file" forms
check "a malformed line costs only itself" malformed_lines
check "of overlapping entries, the later wins" overlaps
check "another user's map needs -f" foreign_owner
check "a FIFO is not read" fifo
check "the map is beside the recording" beside_the_recording
check "the map is in a container" container
check "perf archive carries a perf map" archived
check "also that of code in a memfd" archived -M
check "a perf map alone is enough for an archive" archived_alone
finish
