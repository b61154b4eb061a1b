#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fuzz.sh [TARGET...]: run libFuzzer on the resolver's parsers; by default on all of them.
#
# DURATION=SECONDS is for each target, and JOBS=N run at once. build/fuzz/TARGET keeps a
# corpus from run to run, the log, and any input that failed.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

sources=$top/tools/perf/tests/resolve/fuzz
tests=$top/tools/perf/tests/shell/resolve
workloads=$tests/workloads
objects=$build/sanitize/obj
out=$build/fuzz
seeds=$out/seeds

export DEBUGINFOD_URLS='' UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
# A damaged size may ask for gigabytes. malloc() is to refuse that, as it does on a small machine.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64

# Kbuild keeps each object's command line, and the linked perf names its libraries.
build_target() {
	local flags libraries

	mapfile -t flags < <(grep '^cmd_' "$objects/util/resolve/.ranges.o.cmd" |
		grep -oE -- ' -(I|D[A-Z_]|f|std=|O)[^ ]+' | grep -v NDEBUG | tr -d ' ')
	mapfile -t libraries < <(readelf -d "$objects/perf" | sed -n 's/.*NEEDED.*\[\(.*\)\]/-l:\1/p')
	mkdir -p "$out/$1/corpus"
	clang -g "${flags[@]}" -fsanitize=fuzzer -o "$out/$1/fuzzer" "$sources/$1.c" "$sources/fuzz.c" \
		-Wl,--start-group "$objects"/lib{perf-util,perf-ui,pmu-events}.a "$objects"/lib*/lib*.a \
		-Wl,--end-group "${libraries[@]}"
}

# library NAME COMPILER FLAG...: small, so that most changes hit something that is read.
library() {
	"${@:2}" -O2 -g -ffile-prefix-map="$workloads=." -fPIC -shared -nostdlib -fuse-ld=lld \
		-Wl,--build-id,-z,max-page-size=16 "$workloads/main.c" "$workloads/chain.c" -o "$1"
}

make_programs() {
	local target

	for target in x86_64 i386 aarch64 powerpc64le powerpc64; do
		library $target clang --target=$target-linux-gnu -funwind-tables
	done
	library armv7a clang --target=armv7a-linux-gnueabihf -funwind-tables
	library debug-frame gcc -fno-asynchronous-unwind-tables -gdwarf-4
	library compressed gcc -gz
	gcc -O2 -g -c "$workloads/chain.c" -o relocatable
	gcc -O2 -static-pie -nostdlib -fuse-ld=lld -DINLINES=3 -DCFA=4,0x77,0,0x38,0x22 \
		"$workloads"/{start.c,main.c,tangled.S} -o tangled
	xz <debug-frame >../mini.xz
	objcopy --strip-all --add-section .gnu_debugdata=../mini.xz debug-frame mini
	llvm-objcopy --strip-sections x86_64 sectionless
	cp "$tests/fixtures/x86_64/chain" .
}

# section FILE NAME: a few bytes for the target's parameters, then the section.
section() {
	llvm-objcopy --dump-section "$2=../section" "../programs/$1" /dev/null
	printf '%b' "$3" | cat - ../section
}

seed_code() {
	for program in x86_64 i386 armv7a; do
		# shellcheck disable=SC2094
		section $program .text '\x10' >$program
	done
	section x86_64 .plt '\x06' >plt
}

seed_exidx() { section armv7a .ARM.exidx '\xff\xff\x20' >index; }

# The frame address in an x86-64 PLT.
seed_expr() {
	printf '%b' '\x77\x08\0\x80\0\0\x3f\0\0\x1a\0\0\x3b\0\0\x2a\0\0\x33\0\0\x24\0\0\x22\0\0' >plt
}

seed_package() {
	mkdir -p "$out/package"
	(cd "$out/package" && library split clang -gsplit-dwarf -gdwarf-5 &&
		llvm-dwp ./*.dwo -o "$seeds/package/split.dwp" && rm ./*.dwo)
}

seed_zip() { (cd ../programs && zip -q -0 ../zip/two.zip sectionless mini); }

seed_kallsyms() {
	printf '%b\n' 'ffffffff81000000 T _text' 'ffffffff81000010 t schedule' \
		'0xffffffff81000010\tW alias\r' 'ffffffffc0000010 t probe\t[extra]' \
		'ffffffffc0001000 d table\t[other]' >list
}

seed_jitdump() {
	gcc -O2 "$workloads/toy-jit.c" -o ../toy-jit
	../toy-jit -r 1 move
	../toy-jit -r 1 -b chain
	../toy-jit -r 1 -f -l v8 reuse
}

seed_perf-map() {
	printf '%b\n' '7f0000001000 40 LazyCompile:*outer app.js:3' '0x7f0000001020\t0x10\tinner\r' \
		'7f0000002000 0 empty' >map
}

# Print the folder of a target's seeds.
make_seeds() {
	local name=programs

	[ "$(type -t "seed_$1")" != function ] || name=$1
	[ -d "$seeds/programs" ] || (mkdir -p "$seeds/programs" && cd "$_" && make_programs)
	[ -d "$seeds/$name" ] || (mkdir "$seeds/$name" && cd "$_" && "seed_$name")
	echo "$seeds/$name"
}

run_target() {
	local verdict=ok TIMEFORMAT='cpu: %U %S'

	cd "$out/$1"
	{
		time ./fuzzer -max_total_time="${DURATION:-600}" -timeout=60 \
			-malloc_limit_mb=1000000 -print_final_stats=1 corpus "$2"
	} >log 2>&1 || verdict="FAIL, see ${PWD#"$top"/}/log"
	awk -v name="$1" -v verdict="$verdict" '
	/ cov: / { for (i = 1; i < NF; i++) if ($i == "cov:") edges = $(i + 1) }
	/^stat::number_of_executed_units/ { runs = $2 }
	/^cpu: / { cpu = $2 + $3 }
	END {
		printf "%-10s %10d runs %5d s of CPU %5d edges  %s\n", name, runs, cpu, edges, verdict
	}' log | tee result
}

targets=("$@")
[ $# != 0 ] || mapfile -t targets < <(basename -s .c "$sources"/*.c | grep -vx fuzz)

shopt -s inherit_errexit
rm -rf "$seeds"
declare -A folders
for target in "${targets[@]}"; do
	[ -f "$sources/$target.c" ] || die "There is no target $target in ${sources#"$top"/}."
	build_target "$target"
	folders[$target]=$(make_seeds "$target")
done

for target in "${targets[@]}"; do
	[ "$(jobs -pr | wc -l)" -lt "${JOBS:-$(nproc)}" ] || wait -n
	run_target "$target" "${folders[$target]}" &
done
wait

for target in "${targets[@]}"; do
	grep -q ' ok$' "$out/$target/result" || exit 1
done
