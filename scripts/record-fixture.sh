#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build and record the x86-64 fixture anew. Run it after a change to its workload.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

tests=$top/tools/perf/tests/shell/resolve
fixture=$tests/fixtures/x86_64
data=$fixture/chain.data

# Offsets in the header of a perf.data file, and the bit of HEADER_ARCH.
data_section=40 feature_bits=72 arch_bit=6

read_u64() { od -An -tu8 -j "$1" -N 8 "$data"; }

# integer SIZE VALUE: in little-endian order.
integer() {
	for ((i = 0; i < $1; i++)); do
		printf '%b' "\\x$(printf %02x $((i < 8 ? $2 >> 8 * i & 255 : 0)))"
	done
}

# The other features describe this machine: its name, its CPUs, the command line.
keep_only_architecture() {
	local end=$(($(read_u64 $data_section) + $(read_u64 $((data_section + 8)))))

	truncate -s $end "$data"
	integer 32 $((1 << arch_bit)) |
		dd of="$data" bs=1 seek=$feature_bits conv=notrunc status=none
	{
		integer 8 $((end + 16))
		integer 8 12
		integer 4 8
		printf 'x86_64\0\0'
	} >>"$data"
}

cd "$tests/workloads"
gcc -O2 -g -ffile-prefix-map="$PWD=." -fno-stack-protector -nostdlib -static-pie -fuse-ld=lld \
	-Wl,--build-id=sha1 start.c main.c chain.c -o "$fixture/chain"

# The recording keeps this path, which says nothing of this machine.
mkdir /tmp/fixture
trap 'rm -r /tmp/fixture' EXIT
cp "$fixture/chain" /tmp/fixture
rm -f "$data"
"$build/perf" record -q -N --no-bpf-event --synth=no -e cpu-clock:u -c 1000000 \
	--call-graph dwarf,512 -o "$data" /tmp/fixture/chain
keep_only_architecture
chmod 644 "$data" "$fixture/chain"
