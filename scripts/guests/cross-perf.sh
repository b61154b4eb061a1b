#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# cross-perf.sh ARCH: build our perf for a guest, as build/guests/ARCH/perf/perf.

# shellcheck source=scripts/guests/lib.sh
. "$(dirname "$0")/lib.sh"

use_arch "$1"
mkdir -p "$guest/perf"

# Only what recording and resolving need, and lightly optimized: the build outlasts the run.
without=(NO_{JEVENTS,JVMTI,LIBBPF,LIBLLVM,LIBPYTHON,LIBTRACEEVENT,RUST,SHELLCHECK,SLANG}'=1')

PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$multiarch/pkgconfig MAKEFLAGS='' \
	make -C "$work_tree/tools/perf" -f Makefile.perf -j"${JOBS:-$(nproc)}" O="$guest/perf" \
	ARCH="$kernel_arch" CROSS_COMPILE="$cross" CC="$(command -v ccache || :) ${cross}gcc" \
	PKG_CONFIG=pkg-config EXTRA_CFLAGS='-O1 -g0' "${without[@]}" \
	"$guest"/perf/{perf,perf-archive} >"$guest/perf.log" 2>&1 ||
	die "$(tail -n 30 "$guest/perf.log")" "" "perf did not build for $arch: see $guest/perf.log."
