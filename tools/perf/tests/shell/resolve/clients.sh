#!/bin/bash
# Resolver: stock perf, perf's scripts and the TUI take what we produce
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
need_recording

# bfd's output is what stock perf can unwind, and lld's what it cannot.
for linker in bfd lld; do
	mkdir "$tmp/$linker" && cd "$tmp/$linker" || exit 1
	build_chain -fuse-ld=$linker -no-pie -fno-omit-frame-pointer && record -N ./prog || exit 1
done

# run_script NAME ARG...
run_script() {
	need_feature libpython
	run_perf script -i "$tmp/lld/perf.data" -s "$1.py" -- "${@:2}"
}

stackcollapse() {
	expect_match "hottest stack" '^prog;_start;.*;main;outer;middle;relay;leaf;spin [0-9]+$' \
		"$(run_script stackcollapse | sort -k 2 -n | tail -n 1)"
}

# With a template of its own, the script fetches none.
flamegraph() {
	need jq
	printf '/** @flamegraph_json **/' >template
	run_script flamegraph --template "$PWD/template" -o graph
	expect "widest path" "spin leaf relay middle outer $from_main" \
		"$(jq -r '[recurse(.c | max_by([.. | .v? | numbers] | add) // empty).n][2:] |
			reverse | join(" ")' graph | names)"
}

# Without --save-only, the script would start a server and a browser.
gecko() {
	need jq
	run_script gecko --save-only profile
	expect stack "spin leaf relay middle outer $from_main" \
		"$(jq -r '.threads[0] as $t | $t.samples.data[] |
			[.[0] | recurse($t.stackTable.data[.][0] // empty) |
			$t.stackTable.data[.][1] | $t.stringTable[$t.frameTable.data[.][0]] |
			split(" ")[0]] | join(" ")' profile | names | usual)"
}

# stock_reads [OPTION...]: ./perf.data has the same samples and callers for both, and no warning.
stock_reads() {
	local ours

	need_stock
	ours=$(stacks "$@" | wc -l)
	# shellcheck disable=SC2317
	perf() { "$STOCK_PERF" "$@"; }
	stacks "$@" >stock
	expect warnings "" "$(cat stderr)"
	expect samples "$ours" "$(wc -l <stock)"
	expect_match stack "leaf .*middle outer main" "$(names <stock | usual)"
}

# recorded OPTION...
recorded() {
	record "$@" "$tmp/bfd/prog"
	stock_reads
}

recorded_to_pipe() {
	record -o - "$tmp/bfd/prog" >perf.data
	stock_reads
}

# injected LINKER OPTION...
injected() {
	run_perf inject -i "$tmp/$1/perf.data" -o perf.data "${@:2}"
	stock_reads
}

archived() {
	cp "$tmp/bfd/prog" .
	record -N ./prog
	# The cache has hard links, so their ctime changes when another user records.
	printf '#!/bin/sh\nchmod u+x "%s"\n' "$PWD/prog" >meddle
	chmod +x meddle
	TAR_OPTIONS="--checkpoint=1 --checkpoint-action=exec=$PWD/meddle" run_perf archive
	rm -rf prog .debug
	mkdir .debug
	tar -xf perf.data.tar.bz2 -C .debug
	stock_reads
}

screen() { tmux -S socket capture-pane -p | tee screen; }

shows() { [[ $(screen) =~ $1 ]]; }

# press REGEX [KEY...]: type the keys, and wait for the screen to match.
press() {
	[ $# = 1 ] || tmux -S socket send-keys "${@:2}"
	wait_until shows "$1" || { echo "No match for $1:"; grep . screen; false; }
}

# tui ARG...: the server is our own, in the foreground, and ends with the case.
tui() {
	need tmux
	need_feature libslang
	in_background tmux -S socket -f /dev/null -D
	wait_until test -S socket
	tmux -S socket new-session -d -x 150 -y 50 bash -c \
		'perf report --tui "$@"; echo "status $?"; exec cat' - -i "$tmp/lld/perf.data" "$@"
}

report_tui() {
	tui --no-children -s sym,srcline -g caller,srcline
	press 'leaf +chain.c:18'
	press 'main main.c:6.*outer chain.c:47.*relay chain.c:31 \(inlined\)' E
	press '[0-9]+\.[0-9]+[^%]*(dec|jne)' C a
	press 'leaf +chain.c:18' q
	press 'status 0' q
}

check "the stackcollapse script" stackcollapse
check "the flamegraph script" flamegraph
check "the gecko script" gecko
check "stock reads a recording" recorded
check "stock reads frame pointers" recorded --call-graph fp
check "stock reads a compressed recording" recorded -z
check "stock reads --no-buildid-mmap" recorded --no-buildid-mmap
check "stock reads a recording in a folder" recorded --threads
check "stock reads a pipe" recorded_to_pipe
check "stock reads inject --build-ids" injected bfd --build-ids
check "stock reads inject --mmap2-buildid-all" injected bfd --mmap2-buildid-all
check "stock has lld's stacks after inject --convert-callchain" injected lld --convert-callchain
check "stock reads an archive" archived
check "the TUI of perf report expands a stack and annotates" report_tui
finish
