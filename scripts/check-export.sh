#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check-export.sh [FIRST]: apply build/export to the base with git am, compare the result with
# the tree that we build, and run checkpatch. With FIRST, also build each patch from that one on.

# shellcheck source=scripts/series-lib.sh
. "$(dirname "$0")/series-lib.sh"
# shellcheck source=scripts/kbuild.sh
. "$top/scripts/kbuild.sh"

first=${1:-}
tree=$build/check-export/linux
objects=$build/check-export/obj
mapfile -t files < <(find "$exported" -name '*.patch' ! -name '0000-*' | sort)

[[ $first =~ ^[0-9]*$ ]] || die "BUILD_FROM is the number of a patch, such as 1."

apply_export() {
	rm -rf "$build/check-export"
	git init -q -b export "$tree"
	git -C "$tree" fetch -q --no-tags "$work_tree" tag base
	git -C "$tree" reset -q --hard base
	write_version_makefile "$tree" "$(<"$base_tree/.version")"
	git -C "$tree" am -q --whitespace=error "${files[@]}"
}

# build/linux has links where the export has files, and lacks our entry in MAINTAINERS.
check_tree() {
	contents() {
		cd "$1" || return
		find -L tools -name __pycache__ -prune -o -type f -print0 | sort -z | xargs -0 sha1sum
		find -L tools -type f -perm -u+x | sort
	}

	diff <(contents "$work_tree") <(contents "$tree") &&
		diff <(git -C "$tree" diff base -- . ':!tools' | sed -n 's/^[-+]\([^-+]\)/\1/p') \
			"$top/MAINTAINERS"
}

check_messages() { ! grep -H '^Adds: \|^\*\*\* BLURB' "$exported"/*.patch; }

check_style() {
	printf '%s\n' "${files[@]}" |
		checkpatch --no-signoff --showfile \
			--ignore "$(checkpatch_ignores 'files|programs|patches')"
}

check_builds() {
	local number=0 status=0 commit errors verdict

	for commit in $(git -C "$tree" rev-list --reverse base..export); do
		((++number >= 10#$first)) || continue
		git -C "$tree" checkout -q --detach "$commit"
		verdict=ok
		errors=$(quick_build "$tree" "$objects") || verdict=FAIL status=1
		echo "$verdict: $number $(git -C "$tree" log -1 --format=%s)${errors:+$'\n'$errors}"
	done
	return "$status"
}

apply_export
status=0
for check in tree messages style ${first:+builds}; do
	say "check-export: $check"
	"check_$check" || status=1
done
exit $status
