#!/bin/bash
# Resolver: every command uses the same files and the same layout
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=layout-table.sh
. "$here/layout-table.sh"

need_x86_64
need_recording

# As awkward as it gets: two text segments and a separate debug file, and after
# the recording another build at the same path.
mkdir shared && cd shared || exit 1
two_text_segments && cp prog full && objcopy --only-keep-debug prog prog.debug &&
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog && cp prog stripped &&
	record ./prog && mv perf.data other.data && record ./prog && rm prog &&
	build_chain -Dleaf=false_leaf -Dspin=false_spin -DFRAME=56 || exit 1
shared=$PWD

with_recording() {
	ln -s "$tmp/.debug" "$shared/perf.data" .
	"$@"
}

# The keys of the rows with 90% or more in the first column.
dominant_rows() {
	run_perf report --stdio -q -g none -t '|' "$@" |
		awk -F '|' '$1 + 0 >= 90 { gsub(/ /, "", $NF); print $NF }' | sort -u
}

report_by_line() {
	expect srcline chain.c:18 "$(hottest srcline)"
	expect srcfile chain.c "$(hottest srcfile)"
}

report_with_children() {
	expect srcline "chain.c:18 chain.c:25 chain.c:31 chain.c:39 chain.c:47 main.c:6" \
		"$(dominant_rows --children -s srcline | grep -E '^(chain|main)\.c' |
			paste -sd ' ')"
	expect srcfile "chain.c main.c" \
		"$(dominant_rows --children -s srcfile | grep -E '^(chain|main)\.c' |
			paste -sd ' ')"
	expect "files above 100%" "" \
		"$(run_perf report --stdio -q -g none --children -s srcfile | awk '$1 + 0 > 100')"
	expect_match symoff '^\[\.\]outer\+0x[0-9a-f]{1,2}$' \
		"$(dominant_rows --children -s symoff | grep outer)"
}

report_call_graph() {
	local callers='main main.c:6;outer chain.c:47;middle chain.c:39'
	local callees='relay chain.c:31 \(inlined\);leaf chain.c:25;spin chain.c:18 \(inlined\)'

	expect_match "folded stack" "$callers;$callees" \
		"$(run_perf report --stdio -q --no-children -s sym -g folded,0,caller,srcline)"
}

report_hierarchy() {
	expect_match "merged call graph" ' outer.* middle.* leaf' \
		"$(run_perf report --stdio -q --hierarchy -s comm,sym -S leaf -g graph,0,caller)"
}

# annotate_with DISASSEMBLER
annotate_with() {
	[ "$1" = objdump ] || need_feature "lib$1"
	perf config annotate.disassemblers="$1"
	expect_loop "$shared/full"
}

annotate_source() {
	perf config annotate.disassemblers=objdump
	run_perf annotate --stdio -l -s leaf >listing
	expect_match source 'COUNT_DOWN\(rounds\);' "$(cat listing)"
	expect_match "hottest line" ' chain.c:18' "$(grep -m 1 -E '^ +[0-9.]+ +[^ :]' listing)"
}

diff_matches_symbols() {
	expect "in both recordings" leaf "$(run_perf diff -q -s sym "$shared/other.data" perf.data |
		awk '$1 + 0 >= 90 { print $NF }')"
}

script_code() {
	expect_match source '\|18 +.COUNT_DOWN' "$(run_perf script -G -F ip,srccode | grep '^|')"
	expect_match instructions '^(( *[0-9a-f]+ +insn: (48 ff cf|75 fb) *)'$'\n?)+$' \
		"$(run_perf script -G --no-inline -F ip,insn | usual)"
}

convert_callchain() {
	run_perf inject --convert-callchain -i perf.data -o converted.data
	expect "stack dumps" "" "$(run_perf evlist -v -i converted.data | grep -o STACK_USER)"
	expect_stack "$chain $from_main" -i converted.data
}

python_script() {
	need_feature libpython
	cat >stack.py <<-'EOF'
		from perf_trace_context import perf_sample_srcline
		def process_event(sample):
		    path, line = perf_sample_srcline(perf_script_context)
		    names = [frame.get("sym", {}).get("name", "?") for frame in sample["callchain"]]
		    print("%s:%s" % (str(path).split("/")[-1], line), *names)
	EOF
	expect "line and stack" "chain.c:18 spin leaf relay middle outer $from_main" \
		"$(run_perf script -s stack.py | names | usual)"
}

dlfilter() {
	local include=-I$here/../../../include

	gcc "$include" -E -include perf/perf_dlfilter.h - </dev/null &>/dev/null ||
		skip "perf_dlfilter.h is not installed"
	compile "$include" -shared -fPIC "$workloads/dlfilter.c" -o filter.so
	expect "symbol, line and code" "leaf chain.c:18 LOOP" \
		"$(run_perf script --dlfilter ./filter.so | sed -E 's/(48ff|75fb)$/LOOP/' | usual)"
}

# probe_offset SPEC: in the stripped program. -D only prints the probe.
probe_offset() {
	run_perf probe -x "$shared/stripped" -D "$1" | sed -n 's/.*:\(0x[0-9a-f]*\).*/\1/p'
}

file_offset() {
	objdump -dF --disassemble="$1" "$shared/full" |
		sed -n "s/^[0-9a-f]* <$1> (File Offset: \(0x[0-9a-f]*\)):/\1/p"
}

probe() {
	expect "leaf, in the far segment" "$(file_offset leaf)" "$(probe_offset leaf)"
	expect "outer, in the near one" "$(file_offset outer)" "$(probe_offset outer)"
	expect "spin, inlined" "$(file_offset leaf)" "$(probe_offset spin)"
	expect_match "source" 'spin\(rounds\);' "$(run_perf probe -x "$shared/stripped" -L leaf)"
}

keep_running() {
	exec ./host on_request < <(yes) >/dev/null
}

top_has_stacks() {
	build_host -fuse-ld=lld
	mkfifo keys
	exec 3<>keys
	in_background keep_running
	wait_until test "/proc/$background/exe" -ef host
	perf top --stdio -d 1 -e cpu-clock:u -F 200 -p "$background" --call-graph dwarf,4096 \
		--children -s sym,srcline <keys >screen 2>&1 &
	wait_until grep -qE 'outer +chain.c:47' screen || fail "no caller is shown:" \
		"$(tail -n 30 screen)"
	kill $!
	wait $! || true
	expect_match "sampled line" 'leaf +chain.c:(18|25)' "$(cat screen)"
}

check "report sorts by srcline and srcfile" with_recording report_by_line
check "report --children counts the lines of callers" with_recording report_with_children
check "report's call graph has lines and inlined calls" with_recording report_call_graph
check "report --hierarchy names the callers" with_recording report_hierarchy
check "annotate with objdump" with_recording annotate_with objdump
check "annotate with capstone" with_recording annotate_with capstone
check "annotate shows the source" with_recording annotate_source
check "diff" with_recording diff_matches_symbols
check "script shows source and instructions" with_recording script_code
check "inject --convert-callchain" with_recording convert_callchain
check "a Python script" with_recording python_script
check "a dlfilter" with_recording dlfilter
check "probe gives file offsets" probe
check "top" top_has_stacks
finish
