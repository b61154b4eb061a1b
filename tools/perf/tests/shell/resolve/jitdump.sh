#!/bin/bash
# Resolver: jitdumps, with and without perf inject
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=jit-lib.sh
. "$(dirname "$0")/jit-lib.sh"

build_toy

reuse_stacks='alone@toy.src:31 native,first@toy.src:11 native,second@toy.src:21 native'

# Of the last command, without its summary of what is unresolved.
warnings() {
	sed '/% of samples lack /d' stderr
}

# scene STACKS ARG...: right in both ways, and to the letter the same.
scene() {
	record_toy "${@:2}"
	expect_toy "$1"
	expect warnings "" "$(warnings)"
	expect_same_as_injected "${1%%@*}"
}

# with_libunwind STACKS ARG...
with_libunwind() {
	need_feature libunwind
	record_toy "${@:2}"
	expect_toy "$1" --unwind-style libunwind
	inject
	expect_toy "$1" --unwind-style libunwind -i injected.data
}

kernel_walks_frame_pointers() {
	CALL_GRAPH=fp record_toy -f chain
	expect_match stack "^$toy_chain " "$(toy_stacks)"
	expect_same_as_injected jit_inner
}

# annotation ARG...
annotation() {
	local tool

	record_toy "$@" chain
	expect report "jit_inner toy.src:21" "$(hottest sym,srcline)"
	for tool in objdump capstone; do
		printf '[annotate]\n\tdisassemblers = %s\n' "$tool" >.perfconfig
		expect_match "by $tool" $'^((8c dec|8f jne)q?\n?)+$' "$(hot_instructions jit_inner)"
	done
}

# node_files ARG...
node_files() {
	record_toy -l node "$@" chain
	expect report "my toy.src:21" "$(hottest srcline)"
	inject
	expect "lines of the object" "my toy.src:20,my toy.src:21,my toy.src:22" \
		"$(addr2line -s -e "$(grep -l jit_inner jitted-*.so)" 0x80 0x8f 0x96 |
			paste -s -d ,)"
}

tsc() {
	record "$toy" -t reuse
	run_perf script -D | grep -qE 'Cap Time Zero +1' ||
		skip "the kernel does not give the TSC's rate"
	expect_toy "$reuse_stacks"
	expect_same_as_injected second
}

no_clock() {
	record "$toy" reuse
	expect names "?,alone" "$(stacks | names | cut -d ' ' -f 1 | usual | paste -s -d ,)"
	expect_match "one message" $'^[^\n]*/jit-[0-9]+\\.dump: [^\n]* -k 1\\.$' "$(warnings)"
	! perf inject -j -i perf.data -o injected.data 2>stderr || fail "inject took it"
	expect_match "message of inject" 'jit-[0-9]+\.dump: .* -k 1' "$(cat stderr)"
}

no_clock_no_reuse() {
	record "$toy" chain
	expect_toy "$toy_chain"
}

no_clock_forked() {
	record "$toy" fork
	expect_toy \
		'inherited@toy.src:11 native,of_child@toy.src:31 native,of_parent@toy.src:21 native'
}

piped() {
	# By way of a file, or a slow reader would make perf record lose samples.
	touch pipe.data
	record -k 1 -o - "$toy" reuse >>pipe.data &
	tail -c +1 -f -s 0.01 --pid $! pipe.data | expect_toy "$reuse_stacks" -i -
	wait $!
	run_perf inject -j -i - -o - <pipe.data >injected.data
	rm jit-*.dump
	expect_toy "$reuse_stacks" -i - <injected.data
}

# start_server [COMMAND...]: with a dump in ./inside.
start_server() {
	mkdir inside
	mkfifo requests answers
	exec 3<>requests 4<>answers
	# shellcheck disable=SC2016
	in_background \
		"$@" sh -c 'exec <requests >answers; cd inside && $SET_UP && exec "$0" serve' "$toy"
	read -r -t 60 -u 4
}

# record_request PID
record_request() {
	record -k 1 -p "$1" -- sh -c 'echo >requests; read -r _ <answers'
	expect_toy 'early@toy.src:11 native,late@toy.src:21 native'
}

attached() {
	SET_UP=true start_server
	record_request "$background"
	expect_same_as_injected late
}

container() {
	local unshare=(unshare --mount --pid --fork --kill-child) pid

	"${unshare[@]}" true 2>/dev/null || skip "namespaces are not allowed here"
	SET_UP="eval mount -t tmpfs none . && cd $PWD/inside" start_server "${unshare[@]}"
	pid=$(awk '{ print $1 }' "/proc/$background/task/$background/children")
	# shellcheck disable=SC2064
	trap "kill -KILL $pid" EXIT
	expect "files outside the container" "" "$(ls inside)"
	record_request "$pid"
	expect_same_as_injected late

	cp "/proc/$pid/root$PWD/inside/jit-1.dump" .
	trap - EXIT
	kill -KILL "$pid"
	wait "$background" || true
	expect_toy 'early@toy.src:11 native,late@toy.src:21 native'
}

# damaged WARNING NAMES COMMAND...: COMMAND damages the dump of the first of two processes.
damaged() {
	local dump source

	# shellcheck disable=SC2016
	record -k 1 sh -c '"$0" reuse && ls jit-*.dump >name && "$0" chain' "$toy"
	dump=$(cat name)
	"${@:3}" "$dump"
	inject
	expect_match "warning of inject" "/$dump: $1" "$(cat stderr)"
	perf inject -i perf.data -o - >pipe.data
	for source in injected.data - perf.data; do
		expect "names in $source" "$2" "$(stacks -i "$source" <pipe.data | names |
			cut -d ' ' -f 1 | usual | paste -s -d ,)"
		[ "$source" = injected.data ] ||
			expect "warnings for $source" 1 "$(grep -c "/$dump: $1" stderr)"
	done
}

overwrite() {
	head -c 100 "$toy" >"$1"
}

# spoil OFFSET BYTES FILE: write BYTES, a format of printf, at OFFSET from the name "alone".
spoil() {
	# shellcheck disable=SC2059
	printf "$2" | dd of="$3" bs=1 conv=notrunc status=none \
		seek=$(($(grep -abo alone "$3" | cut -d : -f 1) + $1))
}

make_fifo() {
	rm "$1"
	mkfifo "$1"
}

foreign_owner() {
	[ "$(id -u)" = 0 ] || skip "only root can give a file away"
	chmod 1777 .
	record_toy chain
	chown 54321 jit-*.dump
	expect name "?" "$(stacks | names | cut -d ' ' -f 1 | usual)"
	expect_match warning 'jit-[0-9]+\.dump: not owned by' "$(cat stderr)"
	inject
	expect objects "" "$(find . -name 'jitted-*')"
	expect_toy "$toy_chain" -f
}

foreign_link() {
	local dump

	[ "$(id -u)" = 0 ] || skip "only root can give a file away"
	chmod 1777 .
	record_toy chain
	dump=$(echo jit-*.dump)
	mv "$dump" target
	ln -s target "$dump"
	expect_toy "$toy_chain"
	chown -h 54321 "$dump"
	expect name "?" "$(stacks | names | cut -d ' ' -f 1 | usual)"
	expect_match warning "$dump: not owned by" "$(cat stderr)"
}

under_symfs() {
	record_toy chain
	mkdir -p "root$PWD"
	mv jit-*.dump "root$PWD"
	expect report "jit_inner toy.src:21" "$(hottest sym,srcline --symfs root)"
}

# many SCENE: no sample has the name or line of another method.
many() {
	PERIOD=100000 record_toy -r 200000 "$1" 2000
	stacks | awk -F '[_@: ]' '$1 == "method" { print $2, int($4 / 10) - 1 }' |
		sort -u >found.out
	expect_at_least "methods sampled" 100 "$(wc -l <found.out)"
	expect "methods with another's line" "" "$(awk '$1 != $2' found.out)"
	ulimit -n 32
	expect_same_as_injected "method_$(awk 'NR == 1 { print $1 }' found.out)"
}

archived_dump() {
	record_toy reuse
	move_by_archive jit-*.dump
	expect_toy "$reuse_stacks"
}

archived_objects() {
	record_toy reuse
	inject
	mv injected.data perf.data
	move_by_archive jit-*.dump jitted-*.so
	expect_toy "$reuse_stacks"
}

check "a stack goes through JIT code by its unwind information" scene "$toy_chain" chain
check "or by its frame pointer" scene "$toy_chain" -f chain
check "the kernel follows frame pointers" kernel_walks_frame_pointers
check "the dump has the other byte order" scene "$toy_chain" -b chain
check "lines are biased as V8's" scene "$toy_chain" -l v8 chain
check "lines are biased as LLVM's" scene "$toy_chain" -l llvm chain
check "node's dump has rubbish for file names" node_files
check "also where it repeats a name by a mark" node_files -x
check "a long header, empty functions, unknown records and unmapped CFI" scene "$toy_chain" -x chain
check "the code is in a memfd" scene "$toy_chain" -M chain
check "an address is reused" scene "$reuse_stacks" reuse
check "a function moves" scene 'moved@toy.src:11 native,successor@toy.src:21 native' move
check "code becomes executable late, beside a stub" scene 'guarded@toy.src:11 ? native' protect
check "a child has its parent's code and its own" scene \
	'inherited@toy.src:11 native,of_child@toy.src:31 native,of_parent@toy.src:21 native' fork
check "exec ends the old code" scene '? native,before_exec@toy.src:11 native' exec
check "libunwind uses unwind information" with_libunwind "$toy_chain" chain
check "libunwind uses frame pointers" with_libunwind "$toy_chain" -f chain
check "libunwind sees that an address is reused" with_libunwind "$reuse_stacks" reuse
check "annotation finds the loop" annotation
check "annotation finds it in a dump of the other byte order" annotation -b
check "times are the TSC's" tsc
check "without -k 1, a reused address has no name" no_clock
check "without -k 1, other code has names, lines and stacks" no_clock_no_reuse
check "without -k 1, parent and child keep their own code" no_clock_forked
check "the recording comes through a pipe" piped
check "perf attaches to a running process" attached
check "the process is in a container" container
check "a dump is missing" damaged "not found" '?,jit_inner' rm
check "a dump is empty" damaged empty '?,jit_inner' truncate -s 0
check "a dump is cut off" damaged "cut off" '?,first,jit_inner,second' truncate -s -5
check "a function is longer than its record" damaged "has a damaged record" \
	'?,first,jit_inner,second' spoil -16 '\377'
check "a record is shorter than its header" damaged "damaged, and unreadable" \
	'?,first,jit_inner,second' spoil -52 '\1'
check "a dump is something else" damaged "not a jitdump" '?,jit_inner' overwrite
check "a dump is a FIFO" damaged "not a regular file" '?,jit_inner' make_fifo
check "another user's dump in a shared folder needs -f" foreign_owner
check "so does another user's link to a dump" foreign_link
check "the dump is under --symfs" under_symfs
check "2000 methods" many many
check "2000 methods at scattered addresses" many scattered
check "perf archive carries a dump" archived_dump
check "perf archive carries injected objects" archived_objects
finish
