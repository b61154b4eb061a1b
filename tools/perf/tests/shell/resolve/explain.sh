#!/bin/bash
# Resolver: perf explain, and the warnings of report and script
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=jit-lib.sh
. "$(dirname "$0")/jit-lib.sh"
# shellcheck source=kernel-lib.sh
. "$(dirname "$0")/kernel-lib.sh"

need jq
build_toy

hint="[0-9]+% of samples lack their name or callers\\. 'perf explain' says why\\."

# explained FILTER [OPTION...]
explained() {
	run_perf explain --json "${@:2}" | jq -r "$1"
}

# expect_loss WHAT CAUSE OBJECT MEND [OPTION...]: a quarter of the samples or more have it.
# OBJECT and MEND are regular expressions.
expect_loss() {
	expect_match "loss of $1" "^$2 $3 $4" "$(explained "(.samples / 4) as \$many |
		first(.losses[] | select(.lost == \"$1\" and .samples >= \$many)) |
		\"\(.cause) \(.object) \(.mend)\"" "${@:5}")"
}

# expect_said REGEX: all that report and script write to stderr. -q changes nothing else.
expect_said() {
	local command

	for command in script "report --stdio"; do
		# shellcheck disable=SC2086
		run_perf $command >loud.out
		expect_match "stderr of $command" "^$1\$" "$(<stderr)"
		# shellcheck disable=SC2086
		run_perf $command -q >quiet.out
		expect "stderr of $command -q" "" "$(<stderr)"
		expect "output of $command -q" "$(grep '^[^#]' loud.out)" \
			"$(grep '^[^#]' quiet.out)"
	done
}

healthy() {
	build_chain
	record -N ./prog
	expect_said ""
	expect object "$PWD/prog $(build_id prog) true true $PWD/prog $PWD/prog $PWD/prog 0" \
		"$(explained '.objects[0] | [.name, .build_id, .named == .samples,
			.with_lines == .samples, .files[], (.faults | length)] | join(" ")')"
	expect_at_least "percent of stacks that reach their root" 95 \
		"$(explained '100 * .stacks.reach_root / .samples | floor')"
	run_perf explain --fail-under 95 >shown
	expect_match row $' 100\\.0%  100\\.0%  [^\n]*/prog\n +symbols, unwind, lines: itself' \
		"$(<shown)"
}

in_a_constructor() {
	build_library libchain.so "$workloads/constructor.c"
	link_with_library -DROUNDS=1
	record ./prog
	[[ $(stacks | names | usual) == *_dl_start* || $(stacks | names | usual) == *_dl_init* ]] ||
		skip "the loader has no symbols"
	expect_at_least "percent of stacks that reach their root" 80 \
		"$(explained '100 * .stacks.reach_root / .samples | floor')"
}

piped() {
	build_chain
	record -o - ./prog | cat >pipe.data
	expect object "$PWD/prog" "$(explained '.objects[0].name' -i - <pipe.data)"
	expect "object, with no -i" "$PWD/prog" "$(explained '.objects[0].name' < <(cat pipe.data))"
}

missing() {
	local id

	build_chain
	id=$(build_id prog)
	record -N ./prog
	rm prog
	expect_loss name file-missing "$PWD/prog" "Fetch build id $id"
	expect_loss callers file-missing "$PWD/prog" "Fetch build id $id"
	expect_said "$hint"
	perf explain --fail-under 50 >shown 2>stderr && fail "--fail-under passed"
	expect_match message "complete, which is under 50%" "$(<stderr)"
}

rebuilt() {
	build_chain
	record -N ./prog
	build_chain -DFRAME=200
	expect_loss name file-mismatch "$PWD/prog" "$PWD/prog: build id differs\\. Fetch build id"
	expect fault "$PWD/prog rejected build id differs" \
		"$(explained '.objects[0].faults[] | join(" ")')"
	expect_said "Warning: $PWD/prog: build id differs\\."$'\n'"$hint"
}

rebuilt_but_cached() {
	build_chain
	record ./prog
	build_chain -DFRAME=200
	expect_said ""
}

truncated() {
	build_chain
	record -N ./prog
	truncate -s -1 prog
	expect_said "Warning: $PWD/prog: truncated\\.("$'\n'"$hint)?"
	truncate -s 100 prog
	expect_loss name file-damaged "$PWD/prog" "$PWD/prog: truncated\\."
}

stripped() {
	build_chain -s
	record -N ./prog
	expect_loss name stripped "$PWD/prog" \
		"Install the debug file with build id $(build_id prog)"
	expect_loss caller-name stripped "$PWD/prog" Install
	expect_said "$hint"
}

other_debug_file() {
	build_chain -DFRAME=200
	objcopy --only-keep-debug prog prog.debug
	build_chain
	objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
	record -N ./prog
	expect_loss line file-mismatch "$PWD/prog" "$PWD/prog.debug: build id differs"
	expect_said "Warning: $PWD/prog.debug: build id differs\\."
}

no_debug_info() {
	build_chain -g0
	record -N ./prog
	expect_loss line no-debug-info "$PWD/prog" "Install the debug file .* -g"
	expect_said ""
}

short_dump() {
	build_chain -DFRAME=4000 -ftrivial-auto-var-init=zero
	record -N ./prog
	expect_loss callers dump-too-short null "Record with --call-graph dwarf,32768\\."
	expect_said "$hint"
	CALL_GRAPH=dwarf,32768 record -N ./prog
	expect_said ""
}

untouched_stack() {
	build_chain -DFRAME=100000 -fno-stack-clash-protection -fno-stack-protector -mno-red-zone
	record -N ./prog
	expect_loss callers dump-stopped null null
}

max_stack() {
	build_chain
	record -N ./prog
	expect_loss callers max-stack null null --max-stack 2
	run_perf script --max-stack 2 >/dev/null
	expect "hint when short stacks were asked for" "" "$(<stderr)"
}

# without_cfi FLAG...
without_cfi() {
	build_library libchain.so -s -fno-asynchronous-unwind-tables "$@" \
		-Wl,--version-script=<(echo '{ global: outer; local: *; };')
	link_with_library "$@"
	record -N ./prog
}

no_unwind_info() {
	without_cfi -fomit-frame-pointer
	expect_loss callers no-unwind-info "$PWD/libchain.so" "Build it with -fasynchronous"
}

fallback() {
	without_cfi -O0 -fno-omit-frame-pointer
	expect_at_least "percent of stacks with a fallback" 90 \
		"$(explained '100 * .stacks.needed_fallback / .samples | floor')"
}

# misdescribed CAUSE DIRECTIVE
misdescribed() {
	compile -g0 -c "-DLIE=$2" "$workloads/misdescribed.S"
	compile "$workloads/main.c" misdescribed.o -o prog
	record -N ./prog
	expect_loss callers "$1" "$PWD/prog" null
	expect_loss line no-line "$PWD/prog" null
	expect_said ""
}

perf_map() {
	local map

	build_host
	record -N ./host generated
	map=$(explained '.objects[0].name')
	clean_tmp_at_exit "${map//[^0-9]/}"
	expect_match object '^/tmp/perf-[0-9]+\.map$' "$map"
	expect_loss name no-perf-map "$map" ".* node --perf-basic-prof"
	echo nonsense >"$map"
	expect_loss name jit-file "$map" "$map: has no line"
	echo "1000 10 elsewhere" >"$map"
	expect_loss name no-symbol "$map" null
}

jitdump() {
	local dump

	record_toy chain
	dump=$(echo "$PWD"/jit-*.dump)
	expect object "$dump" "$(explained 'first(.objects[] | select(.name | test("jit-"))).name')"
	rm "$dump"
	expect_loss name jit-file '/tmp/perf-[0-9]+\.map' "$dump: not found"
}

jit_clock() {
	record "$toy" reuse
	expect_loss name jit-clock '/tmp/perf-[0-9]+\.map' "Record with -k 1\\."
}

kernel() {
	use_machine aarch64
	record_kernel $((text + 4))
	expect_loss name no-kernel-symbols '\[kernel.kallsyms\]' "Pass .*--kallsyms"
	kallsyms >listed
	expect "complete samples" 1 "$(explained .complete --kallsyms listed)"
	cache_kallsyms
	expect_loss line no-debug-info '\[kernel.kallsyms\]' Install
	run_perf script >/dev/null
	expect "warnings of files" "" "$(grep '^Warning: ' stderr)"
}

unmapped() {
	use_machine aarch64
	record_kernel 0x1000
	expect_loss name no-mapping null null
}

address() {
	local ip vaddr

	build_chain -fuse-ld=lld
	record -N ./prog
	ip=$(run_perf script -F ip,sym --no-inline | awk '$2 == "middle" && !seen++ { print $1 }')
	run_perf explain --json --address "$ip" >found
	vaddr=$(jq -r .vaddr found)
	expect symbol "middle+$(printf %#x $((vaddr - $(symbol_address prog middle))))" \
		"$(jq -r .symbol found)"
	expect "line, as binutils has it" "$(addr2line -s -e prog "$vaddr" | cut -d ' ' -f 1)" \
		"$(jq -r '.line | split("/")[-1]' found)"
	expect frames "relay (inlined) at chain.c:31|middle at chain.c:39|CFI" \
		"$(jq -r '[.frame_0, .frame_1, .rule_source] | join("|")' found)"
	# lld loads code one page above its place in the file.
	expect "file offset" $((vaddr - 0x1000)) $(($(jq -r .file_offset found)))
	expect_match rule '^cfa = %sp\+[0-9]+; pc = \*\(cfa-8\)' "$(jq -r .unwind_rule found)"
	expect_match text $'\nsymbol +middle\\+0x' "$(run_perf explain --address "0x$ip")"

	perf explain --address 10 2>stderr && fail "an unmapped address passed"
	expect_match message "no sampled process has 0x10 mapped" "$(<stderr)"
}

odd_name() {
	local name=$'a "b\\ \xc3\xa9\xff\e[0m'

	build_chain
	mv prog "$name"
	record -N "./$name"
	expect name "$PWD/${name/$'\xff'/$'\xef\xbf\xbd'}" "$(explained '.objects[0].name')"
	expect "escapes on the screen" "" "$(run_perf explain | tr -dc '\033')"
	run_perf data convert --to-json converted.json
	expect "name in perf data convert" 1 \
		"$(grep -acm 1 $'"a \\\\"b\\\\\\\\ \xc3\xa9\\\\ufffd' converted.json)"
}

one_screen() {
	local dir=$PWD/a-folder-with-a-name-that-is-far-too-long-to-fit-in-a-row-of-80-columns
	local i

	mkdir "$dir"
	for i in {1..12}; do
		compile -s -DFRAME="$((i * 8))" -DROUNDS=20000000L "$workloads"/{main,chain}.c \
			-o "$dir/prog$i"
	done
	record -N sh -c "for prog in $dir/*; do \$prog; done"
	run_perf explain >shown
	expect "rows past 80 columns" "" "$(grep '.\{81\}' shown)"
	expect "rows past 23" "" "$(tail -n +24 shown)"
	expect_match "last row" '^Not shown: .* --all' "$(tail -n 1 shown)"
	expect "programs with --all" 12 "$(run_perf explain --all | grep -c "%  $dir/prog")"
}

# on_terminal REDIRECTION: what a slow perf script draws there.
on_terminal() {
	script -qec "perf script --dlfilter ./slow.so -F tid $1" /dev/null </dev/null
}

progress() {
	need script
	compile -shared -fPIC "$workloads/slow-filter.c" -o slow.so
	build_chain
	record -N ./prog
	expect_match "with output to a file" $'Processing [a-z ]*events\\.\\.\\. [0-9]+%\r\e\\[K$' \
		"$(on_terminal '>file')"
	expect "with output to a pipe" "" "$(on_terminal '| cat >file')"
}

check "a healthy recording: nothing is said" healthy
check "a pipe" piped
check "a stack that starts in the loader is whole" in_a_constructor
check "a missing file" missing
check "a rebuilt file" rebuilt
check "a rebuilt file that is in the cache: nothing is said" rebuilt_but_cached
check "a truncated file" truncated
check "a stripped file" stripped
check "another build's debug file" other_debug_file
check "no debug info" no_debug_info
check "a short stack dump" short_dump
check "a stack page that was never touched" untouched_stack
check "--max-stack" max_stack
check "no unwind info" no_unwind_info
check "the frame pointer is counted as a fallback" fallback
check "unwind info that is wrong" misdescribed bad-unwind-info ".cfi_def_cfa_offset 8"
check "unwind info that needs a vector register" misdescribed lost-register ".cfi_def_cfa 17, 8"
check "a perf map: none, malformed, or elsewhere" perf_map
check "a jitdump is one object, and is missed" jitdump
check "a jitdump on another clock" jit_clock
check "no kernel symbols" kernel
check "no mapping" unmapped
check "--address" address
check "a name with quotes, escapes and bad UTF-8" odd_name
check "the default view fits one screen" one_screen
check "progress is drawn where it garbles nothing" progress
finish
