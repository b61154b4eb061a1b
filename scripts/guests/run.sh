#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [ARCH...]: record in a guest of each architecture, and check the results here.
#
# VMLINUX=1 also downloads each kernel's debug package, and checks lines in vmlinux.
# PERF=PATH checks with another perf. CASES=REGEX picks cases.

# shellcheck source=scripts/guests/lib.sh
. "$(dirname "$0")/lib.sh"

[ $# -gt 0 ] || set -- amd64 arm64 armhf ppc64el s390x
perf=$(realpath "${PERF:-$build/perf}")
log=$(mktemp)
trap 'rm -f "$log"' EXIT

record() {
	"$guest_sources/fetch.sh" "$arch" tools sysroot kernel ${VMLINUX:+debug} &&
		{ ! $own_perf || "$guest_sources/cross-perf.sh" "$arch"; } &&
		"$guest_sources/record.sh" "$arch"
}

for name; do
	use_arch "$name"
	started=$SECONDS
	say "Preparing and booting the $arch guest"
	if ! record; then
		echo "FAIL: $arch: the guest records" | tee -a "$log"
	elif ! PATH=${perf%/*}:$PATH "$guest_sources/check.sh" "$arch" | tee -a "$log"; then
		grep -q "^FAIL: $arch:" "$log" || echo "FAIL: $arch: the checks run" | tee -a "$log"
	fi
	say "$arch took $((SECONDS - started)) s"
done

tally "$log"
! grep -q '^FAIL' "$log"
