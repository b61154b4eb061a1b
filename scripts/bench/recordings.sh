# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The benchmark's recordings. record_NAME makes ./perf.data in an empty folder.

workloads=$top/tools/perf/tests/shell/resolve/workloads
guest=$build/guests/amd64

# Stock perf records, so that neither side reads a file of its own making.
record() {
	"$stock" record -q -N --no-bpf-event -o perf.data "$@" >/dev/null
}

# record_for SECONDS OPTION... -- COMMAND...: 10,000 samples for each second of CPU time.
record_for() {
	local seconds=$1 options=()

	shift
	while [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	# shellcheck disable=SC2016
	record -e cpu-clock:u -c "${PERIOD:-100000}" -m 32M "${options[@]}" -- \
		sh -c 'ulimit -t "$0"; "$@"; true' "$seconds" "${@:2}" 2>/dev/null
}

python_job=(/usr/bin/python3 -m timeit -n 100000
	-s 'import argparse, ast, inspect, json, pickle, re; text = inspect.getsource(argparse)'
	'tree = ast.parse(text); code = compile(tree, "", "exec"); words = re.findall(r"\w+", text)'
	'json.loads(json.dumps(sorted(words))); pickle.loads(pickle.dumps(tree)); ast.unparse(tree)')

record_python() { record_for 7 --call-graph dwarf -- "${python_job[@]}"; }

record_rust() {
	rustc -O -g "$workloads/words.rs" -o prog
	record_for 7 --call-graph dwarf -- ./prog 100000
}

# Not PIE: in a small one, stock finds no inlined calls and so does less.
record_cxx() {
	g++ -O2 -g -no-pie "$workloads/templates.cpp" -o prog
	record_for 7 --call-graph dwarf -- ./prog 100000
}

record_cxx-fp() {
	g++ -O2 -g -no-pie -fno-omit-frame-pointer "$workloads/templates.cpp" -o prog
	record_for 7 -g -- ./prog 100000
}

record_clang() {
	record -e cpu-clock:u -c 400000 --call-graph dwarf -m 32M -- \
		clang++ -O2 -g -c "$workloads/templates.cpp" -o templates.o
}

record_processes() {
	seq 5000 >numbers
	record -e cpu-clock:u -c 250000 --call-graph dwarf -m 32M -- \
		sh -c "for i in \$(seq ${PROCESSES:-400}); do sort -r numbers | gzip | sha1sum; done"
}

# As perf record does by default, this leaves kallsyms in the build-id cache.
record_kernel() {
	mkdir home
	# shellcheck disable=SC2016
	HOME=$PWD/home "$stock" record -q --no-bpf-event -o perf.data -e cpu-clock -c 1000000 -g -- \
		sh -c 'ulimit -t 1; dd if=/dev/urandom of=/dev/null bs=512; true' 2>/dev/null
}

# What "make test-guests ARCHES=amd64 VMLINUX=1" recorded. perf finds ./vmlinux by itself.
record_vmlinux() {
	cp "$guest/results/kernel.data" perf.data
	ln -s "$guest"/debug/usr/lib/debug/boot/vmlinux-* vmlinux
}

# Copies of one library, each with a build id of its own and a few samples.
record_libraries() {
	gcc -O2 -g -shared -fPIC -Wl,--build-id=0x"$(printf '%040d' 0 | tr 0 3)" "$workloads/chain.c" \
		-o model.so
	for i in $(seq "$LIBRARIES"); do
		LC_ALL=C sed "s/3\{20\}/$(printf %020d "$i")/" model.so >"$i.so"
	done
	gcc -O2 -g "$here/libraries.c" -o prog
	record -e cpu-clock:u -c 100000 --call-graph dwarf,1024 -m 32M -- ./prog ./[0-9]*.so
}

# A million functions with the names of template methods, and a few samples in one of them.
record_symbols() {
	awk -v nr="${SYMBOLS:-1000000}" 'BEGIN {
		for (i = 0; i < nr; i++) {
			name = sprintf("_ZN7company6detail5TableILi%dESt6vectorIiSaIiEEE6lookupERKS4_", i)
			printf ".type %s, @function\n%s: nop\n.size %s, . - %s\n", name, name, name, name
		}
		print ".section .note.GNU-stack, \"\""
	}' | as -o names.o
	gcc -O2 -fuse-ld=lld "$workloads"/{main,chain}.c names.o -o prog
	rm names.o
	record -e cpu-clock:u -c 1000000 -g -- ./prog
}

# Each method has lines and CFI, and runs for about as long as there is between two samples.
record_jit() {
	gcc -O2 -g "$workloads/toy-jit.c" -o prog
	record -k 1 -e cpu-clock:u -c 250000 --call-graph dwarf,1024 -m 32M -- \
		./prog -r 500000 many "${METHODS:-20000}"
}

record_zstd() { record_for 2 -z --call-graph dwarf -- "${python_job[@]}"; }

record_pipe() {
	"$stock" record -q -N --no-bpf-event -o - -e cpu-clock:u -c 100000 -m 32M --call-graph dwarf \
		-- sh -c 'ulimit -t 2; "$@"; true' - "${python_job[@]}" 2>/dev/null | cat >perf.data
}
