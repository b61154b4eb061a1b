# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Places and helpers that every script shares.

set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$top/build
base_tree=$build/base
work_tree=$build/linux
patches=$top/tools/perf/patches

# shellcheck source=scripts/version.sh
. "$top/scripts/version.sh"

say() { printf '%s\n' "$@" >&2; }

die() {
	say "$@"
	exit 1
}

# The files that the series adds to the kernel tree, relative to its root.
our_files() {
	(cd "$top" && find tools -path tools/perf/patches -prune -o -type f -print) | LC_ALL=C sort
}

# perf asks the kernel's top Makefile for its version, and MANIFEST leaves that file out.
write_version_makefile() {
	printf 'kernelversion:\n\t@echo %s\n' "$2" >"$1/Makefile"
}

debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
		awk '$2 == "main" && $3 ~ /debian/ && $1 !~ /-/ { print $3; exit }'
}

# tally FILE...: count the "ok:", "FAIL:" and "skip:" lines.
tally() {
	awk -F : '{ n[$1]++ }
	END { printf "%d passed, %d failed, %d skipped\n", n["ok"], n["FAIL"], n["skip"] }' "$@"
}
