#!/bin/bash
# Resolver: JIT runtimes: OpenJDK, node and CPython
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=jit-lib.sh
. "$(dirname "$0")/jit-lib.sh"

PERIOD=2000000 CALL_GRAPH=dwarf,16384

# commonest PATTERN: of the stacks on the input that match.
commonest() {
	grep -E "$1" | sort | uniq -c | sort -rn | sed -n '1s/^ *[0-9]* //p'
}

# Sets $java to a command that takes more options, "Chain" and a time.
prepare_java() {
	local dir agent

	need java javac
	dir=$(dirname "$(realpath "$(command -v perf)")")
	for agent in {"$dir","$dir"/../lib{,64}}/libperf-jvmti.so ''; do
		[ ! -e "$agent" ] || break
	done
	[ -n "$agent" ] || skip "perf is built without the JVMTI agent"
	[ -e "$tmp/Chain.class" ] ||
		javac -J-XX:TieredStopAtLevel=1 -g -d "$tmp" "$workloads/Chain.java"
	# With -Xbatch, methods are compiled after a number of calls, however busy the machine is.
	java=(java -cp "$tmp" -Xbatch -XX:-UsePerfData -XX:+UseSerialGC -XX:-Inline
		-XX:Tier3InvocationThreshold=20 "-agentpath:$agent")
}

# java_stacks OPTION
java_stacks() {
	local ours='Chain.leaf\(long\)@Chain.java:9 Chain.middle\(long\)@Chain.java:17'

	prepare_java
	record -k 1 "${java[@]}" "$1" Chain 600 </dev/null
	expect_match stack "^$ours .*call_stub .* JavaMain .*clone3?(@[^ ]*)?\$" \
		"$(stacks | commonest '^Chain.leaf[^ ]*:9 Chain.middle')"
	expect_match report '^Chain.leaf\(long\) Chain.java:9$' "$(hottest sym,srcline)"
	expect_same_as_injected 'Chain.leaf(long)'
	# Only the optimizing compiler, whose code is the hottest, keeps the line of each
	# instruction.
	expect "line of the xor" Chain.java:10 "$(objdump -dl .debug/jit/*/"$(hottest dso)" |
		awk '/^Chain.java/ { line = $1 } /xor.*0x5a5a5a/ { print line }' | sort -u)"
}

java_killed() {
	prepare_java
	mkfifo input output
	exec 3<>input 4<>output
	# shellcheck disable=SC2016
	CALL_GRAPH=fp record -k 1 bash -c \
		'"$@" <input >output & read -r -u 4; kill -KILL $!; wait' \
		- "${java[@]}" Chain 600
	expect_match report '^Chain.leaf\(long\)$' "$(hottest sym)"
	inject
	expect_match "report after inject" '^Chain.leaf\(long\)$' "$(hottest sym -i injected.data)"
}

# Of each stack, the functions of chain.js, the native code between them, and the root.
node_names() {
	stacks "$@" | awk '{
		found = ""
		for (i = 1; i <= NF; i++) {
			if ($i ~ /^[A-Za-z]+:[^a-z]?(leaf|middle|outer)_.*chain\.js/ ||
			    $i ~ /ArrayForEach|^_start/)
				found = found " " $i
		}
		print found
	}' | sed -E 's/ [A-Za-z]+:[^a-zA]?/ /g; s/_\/[^ @]*//g' |
		sed -E 's/(middle|outer|_start)@[^ ]*/\1/g; s/^ //'
}

# record_node OPTION...
record_node() {
	need node
	record -k 1 node --no-turbo-inlining --interpreted-frames-native-stack "$@" \
		"$workloads/chain.js"
}

node_dump() {
	local expected='leaf@chain.js:3 middle outer ArrayForEach _start'

	record_node --perf-prof --perf-prof-unwinding-info
	expect stack "$expected" "$(node_names | commonest .)"
	expect_same_as_injected "$(hottest sym)"
	! perf check feature -q libunwind ||
		expect libunwind "$expected" "$(node_names --unwind-style libunwind | commonest .)"
}

node_frame_pointers() {
	record_node --perf-prof
	expect stack 'leaf@chain.js:3 middle outer ArrayForEach _start' \
		"$(node_names | commonest .)"
}

node_map() {
	record_node --perf-basic-prof
	clean_tmp_at_exit "$(sampled_pid)"
	expect_match stack '^leaf middle outer .*_start$' "$(node_names | commonest .)"
}

# record_python OPTION
record_python() {
	local python=${PYTHON:-python3.13}

	# pyenv has a script of that name, which runs only a version that has been chosen.
	python=$(PYENV_VERSION=3.13 "$python" -c 'import sys; print(sys.executable)') ||
		skip "${PYTHON:-python3.13} is not installed"
	record -k 1 "$python" -S -X "$1" "$workloads/chain.py"
	clean_tmp_at_exit "$(sampled_pid)"
}

python_names() {
	stacks "$@" | awk '{
		found = ""
		for (i = 1; i <= NF; i++) {
			if ($i ~ /^py::(leaf|middle|outer):|^_start/)
				found = found " " $i
		}
		print found
	}' | sed -E 's/(:\/|@)[^ ]*//g; s/^ //' | commonest .
}

python_dump() {
	record_python perf_jit
	expect stack "py::leaf py::middle py::outer _start" "$(python_names)"
	expect_same_as_injected _PyEval_EvalFrameDefault
}

# Without unwind information, a stack gets past a trampoline only if CPython has frame pointers.
python_map() {
	record_python perf
	expect_match stack '^py::leaf( py::middle py::outer _start)?$' "$(python_names)"
}

check "OpenJDK with frame pointers" java_stacks -XX:+PreserveFramePointer
check "OpenJDK without" java_stacks -XX:-PreserveFramePointer
check "a JVM that is killed keeps its methods" java_killed
check "node --perf-prof" node_dump
check "node --perf-prof without unwind information" node_frame_pointers
check "node --perf-basic-prof" node_map
check "CPython -X perf_jit" python_dump
check "CPython -X perf" python_map
finish
