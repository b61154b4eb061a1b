#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# record.sh ARCH: build the workload and the test modules, and run job.sh in a guest.
# It leaves build/guests/ARCH/root, the guest's files, and build/guests/ARCH/results.

# shellcheck source=scripts/guests/image.sh
. "$(dirname "$0")/image.sh"

use_arch "$1"
root=$guest/root
tests=$top/tools/perf/tests/shell/resolve
module_dir=lib/modules/$(kernel_release)/extra

add_workload() {
	local dir='/opt/the work'
	local cc=("${cross}gcc" -O2 -g -Wall -fno-builtin -fno-omit-frame-pointer "${cflags[@]}")

	mkdir "$root$dir"
	"${cc[@]}" -shared -fPIC -Wl,-Bsymbolic "$tests/workloads/chain.c" -o "$root$dir/libchain.so"
	"${cc[@]}" -I"$tests/workloads" "$guest_sources/workload.c" -o "$root$dir/workload" \
		-L"$root$dir" -lchain -Wl,-rpath,"$dir"
}

# One source under several names, so that each module has a build id of its own.
build_modules() {
	local dir=$guest/modules name

	mkdir -p "$dir"
	cp -u "$guest_sources/spin.c" "$dir"
	for name in spin_{plain,gz,xz,zst,test}; do
		echo "obj-m += $name.o"
		[ -e "$dir/$name.c" ] || echo '#include "spin.c"' >"$dir/$name.c"
	done >"$dir/Kbuild"
	MAKEFLAGS='' make -s -j"${JOBS:-$(nproc)}" -C "$kernel/usr/src/linux-headers-$(kernel_release)" \
		M="$dir" ARCH="$kernel_arch" CROSS_COMPILE="$cross" CC="${cross}gcc" \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
}

# add_packed_module SUFFIX COMPRESSOR: stripped, with its DWARF where distributions put that.
add_packed_module() {
	local name=spin_$1.ko

	"${cross}strip" --strip-debug "$guest/modules/$name" -o "$root/opt/modules/$name"
	"$2" -c "$root/opt/modules/$name" >"$root/$module_dir/$name.$1"
	install -D -m 644 -t "$root/usr/lib/debug/$module_dir" "$guest/modules/$name"
}

add_modules() {
	add_module "$root" crc7
	mkdir "$root/opt/modules" "$root/$module_dir"
	cp "$guest"/modules/spin_{plain,test}.ko "$root/$module_dir"
	ln -s "/$module_dir/spin_plain.ko" "$root/opt/modules"
	ln -s "/$module_dir/spin_test.ko" "$root/opt"
	add_packed_module gz gzip
	add_packed_module xz xz
	# Debian's perf does not see a .ko.zst, so it records no path for one.
	! $own_perf || add_packed_module zst zstd
}

add_fixtures() {
	local archive

	mkdir "$root/opt/fixtures"
	for archive in "$tests"/fixtures/architectures/*.tar.xz; do
		# Its own may be from this very kernel, whose vdso would then add frames.
		[ "${archive##*/}" = "$arch.tar.xz" ] || tar -xf "$archive" -C "$root/opt/fixtures"
	done
}

make_root "$root"
add_workload
build_modules
add_modules
! $own_perf || add_fixtures
boot "$root" "$guest_sources/job.sh" "$guest/results"
