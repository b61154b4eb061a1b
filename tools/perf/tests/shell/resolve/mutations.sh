#!/bin/bash
# Resolver: no crash or hang on files that are damaged at random
# SPDX-License-Identifier: GPL-2.0
#
# MUTATIONS=N tries N seeds on each kind of file, from SEED on.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need_x86_64
first=${SEED:-1} count=${MUTATIONS:-60}
compile "$workloads/mutate.c" -o mutate || exit 1

# capped ARG...: perf with 512 MiB and 10 s of CPU time. The clock is for a wait that never ends.
capped() (
	ulimit -c 0 -t 10
	# AddressSanitizer reserves terabytes of addresses, and has a cap of its own.
	if [ -n "${ASAN_OPTIONS:-}" ]; then
		ASAN_OPTIONS+=:max_allocation_size_mb=512:hard_rss_limit_mb=2048
	else
		ulimit -v $((512 << 10))
	fi
	exec timeout 120 perf "$@"
)

# is_refusal STATUS FILE: a negative errno, which no signal gives, and a message that names FILE.
is_refusal() {
	echo "status $1" >>damaged
	[ "$1" -gt 192 ] && grep -qF "$2: " damaged
}

# survives FILE OPTIONS COMMAND...: for each seed, damage FILE and run the next perf COMMAND.
survives() {
	local file=$1 options=$2 commands=("${@:3}") seed turn nr_changed=0

	cp "$file" whole
	for turn in "${!commands[@]}"; do
		# shellcheck disable=SC2086
		capped ${commands[turn]} $options >"whole.$turn" 2>&1
	done

	for ((seed = first; seed < first + count; seed++)); do
		turn=$((seed % ${#commands[@]}))
		"$tmp/mutate" "$seed" whole "$file"
		# shellcheck disable=SC2086
		capped ${commands[turn]} $options >damaged 2>&1 || is_refusal $? "$file" ||
			fail "seed $seed: no clean end of perf ${commands[turn]}" \
			"$(tail -n 5 damaged)"
		[ "$(<damaged)" = "$(<"whole.$turn")" ] || nr_changed=$((nr_changed + 1))
	done
	# Otherwise perf may not be reading that file at all.
	expect_at_least "mutations that changed the output" $((count / 20)) "$nr_changed"
}

views=("script -F ip,sym,symoff,srcline,insn --inline" "report --stdio -q -s sym,srcline")

# The recording names /tmp/fixture/chain.
program=root/tmp/fixture/chain
replay=(-f -i perf.data --symfs root)

install_fixture() {
	install -D "$fixtures/x86_64/chain" "$program"
	cp "$fixtures/x86_64/chain.data" perf.data
}

expect_whole_stack() {
	expect stack "$chain_lines main@main.c:6 _start" "$(stacks "${replay[@]}" | usual)"
}

elf_file() {
	install_fixture
	expect_whole_stack
	survives "$program" "${replay[*]}" "${views[@]}" "annotate --stdio -q"
}

# debug_file COMPRESSION
debug_file() {
	install_fixture
	objcopy --only-keep-debug --compress-debug-sections="$1" "$program" "$program".debug
	objcopy --strip-all --add-gnu-debuglink="$program".debug "$program"
	expect_whole_stack
	survives "$program".debug "${replay[*]}" "${views[@]}"
}

jitdump() {
	need_recording
	# Static, so that each run does not read the C library's debug file.
	compile -static -fno-omit-frame-pointer "$workloads/toy-jit.c" -o toy-jit
	PERIOD=2000000 record -N -k 1 ./toy-jit move
	expect_match stacks "moved@toy.src:11 native" "$(stacks)"
	survives jit-*.dump "-i perf.data" "${views[@]}" "inject -j -o injected.data"
}

check "an ELF file" elf_file
check "a debug file" debug_file none
check "a compressed debug file" debug_file zlib
check "a jitdump" jitdump
finish
