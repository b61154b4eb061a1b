#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Keep tools/perf/patches and the git tree in build/linux in step.
#
#   series.sh apply             patches -> tree
#   series.sh refresh [PATCH]   tree -> patches, after folding uncommitted edits into PATCH
#   series.sh check             fail if the two differ
#
# The tag "base" is the kernel, and "applied" is what the patch files last gave. Commits are
# made in a scratch index and then checked out, so unchanged files keep their time stamps.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

# The user's git settings must not change what a patch looks like.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_COMMITTER_NAME=perf-resolve GIT_COMMITTER_EMAIL=perf-resolve@localhost
export GIT_AUTHOR_NAME=$GIT_COMMITTER_NAME GIT_AUTHOR_EMAIL=$GIT_COMMITTER_EMAIL
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

kgit() { git -C "$work_tree" "$@"; }

series() { sed -e 's/#.*//' -e 's/[[:space:]]//g' -e '/^$/d' "$patches/series"; }

series_id() { (cd "$patches" && { cat series && series | xargs -r cat; } | sha1sum); }

base_id() { cat "$base_tree/.version" "$base_tree/.origin"; }

uncommitted() { [ -n "$(kgit status --porcelain)" ]; }

unsaved() { uncommitted || [ "$(kgit rev-parse HEAD)" != "$(kgit rev-parse applied)" ]; }

create_tree() {
	rm -rf "$work_tree"
	cp -r "$base_tree" "$work_tree"
	kgit init -q -b series
	kgit add -f -- . ':!Makefile' ':!.version' ':!.origin'
	GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
		kgit commit -q -m "Linux $(<"$base_tree/.version")"
	kgit tag base
	kgit tag applied
	base_id >"$work_tree/.git/base-id"
}

# Print the commit that the patch files make on top of the base.
commit_patches() {
	local -x GIT_INDEX_FILE=$scratch/index
	local commit name info

	field() { sed -n "s/^$1: //p" <<<"$info"; }

	commit=$(kgit rev-parse base)
	kgit read-tree base
	for name in $(series); do
		[ -f "$patches/$name" ] || die "tools/perf/patches/series names $name, which is missing."
		info=$(kgit mailinfo "$scratch/body" "$scratch/diff" <"$patches/$name")
		kgit apply --cached --whitespace=nowarn "$scratch/diff" ||
			die "" "$name does not apply to Linux $(<"$base_tree/.version")." \
				"Build on an unmodified $base_release tree (make KERNEL=/path/to/linux)," \
				"or mend the patch: see Documentation/series.md."
		commit=$({ field Subject && echo && cat "$scratch/body"; } | git stripspace |
			GIT_AUTHOR_NAME=$(field Author) GIT_AUTHOR_EMAIL=$(field Email) \
				GIT_AUTHOR_DATE=$(field Date) GIT_COMMITTER_DATE=$(field Date) \
				kgit commit-tree -p "$commit" "$(kgit write-tree)")
	done
	echo "$commit"
}

check_out() {
	kgit reset -q --hard "$1"
	kgit tag -f applied >/dev/null
	series_id >"$work_tree/.git/series-id"
}

link_our_files() {
	local list=$work_tree/.git/linked file

	our_files >"$scratch/linked"
	cmp -s "$scratch/linked" "$list" && return

	touch "$list"
	LC_ALL=C comm -13 "$scratch/linked" "$list" | (cd "$work_tree" && xargs -r -d '\n' rm -f)
	LC_ALL=C comm -23 "$scratch/linked" "$list" | while read -r file; do
		[ ! -e "$base_tree/$file" ] || die "$file is also a file of the kernel's: rename ours."
		mkdir -p "$work_tree/${file%/*}"
		ln -sfr "$top/$file" "$work_tree/$file"
	done
	cp "$scratch/linked" "$list"
	printf '%s\n' Makefile .version .origin | cat - "$list" | sed 's,^,/,' \
		>"$work_tree/.git/info/exclude"
	echo __pycache__ >>"$work_tree/.git/info/exclude"
}

apply() {
	local same_base=false commit

	base_id | cmp -s - "$work_tree/.git/base-id" && same_base=true
	if ! $same_base || ! series_id | cmp -s - "$work_tree/.git/series-id"; then
		[ -f "$work_tree/.git/series-id" ] && unsaved &&
			die "The patches or the base changed, and build/linux has edits of its own." \
				"Save them, drop them with 'git -C build/linux reset --hard applied'," \
				"and run make again."
		$same_base || create_tree
		commit=$(commit_patches)
		check_out "$commit"
	fi
	write_version_makefile "$work_tree" "$(<"$base_tree/.version")-resolve$series_version"
	link_our_files
}

# Write one file a commit into folder $1, with its series file.
format_patches() {
	local file

	mkdir "$1"
	: >"$1/series"
	kgit format-patch -q --zero-commit --no-signature --no-numbered --abbrev=12 \
		--filename-max-length=80 -o "$1" "base..${2:-HEAD}"
	for file in "$1"/*.patch; do
		[ -f "$file" ] && echo "${file##*/}" >>"$1/series"
	done
	return 0
}

# Print HEAD with its "fixup!" and "amend!" commits folded into the commits that they name.
squash_fixups() {
	local tree=$scratch/tree

	if ! kgit log --format=%s base..HEAD | grep -E '^(fixup|amend)!' >/dev/null; then
		kgit rev-parse HEAD
		return
	fi
	kgit worktree prune
	kgit worktree add -q --detach "$tree" HEAD
	GIT_SEQUENCE_EDITOR=: git -C "$tree" rebase -q -i --autosquash base >&2 ||
		die "" "A fixup conflicts with another patch. Resolve it with" \
			"'git -C build/linux rebase -i --autosquash base', then run make refresh."
	git -C "$tree" rev-parse HEAD
}

refresh() {
	local commit

	series_id | cmp -s - "$work_tree/.git/series-id" ||
		die "tools/perf/patches changed since it was applied. Run make first."
	if uncommitted; then
		[[ ${1:-} =~ ^[0-9]+$ ]] ||
			die "$(kgit status --short)" "" "build/linux has uncommitted edits. Commit them there," \
				"or name the patch that they belong to: make refresh PATCH=<number>"
		commit=$(kgit rev-list --reverse base..HEAD | sed -n "$((10#$1))p")
		[ -n "$commit" ] || die "The series has no patch $1."
		kgit add -A
		kgit commit -q --fixup "$commit"
	fi
	commit=$(squash_fixups)
	format_patches "$scratch/new" "$commit"
	rm -f "$patches"/*.patch
	cp "$scratch/new"/* "$patches"
	commit=$(commit_patches)
	check_out "$commit"
}

# Each file of ours is brought in by exactly one patch, through its "Adds:" lines.
check_ownership() {
	local file pattern owners patterns

	mapfile -t patterns < <(cd "$patches" && series | xargs -r sed -n 's/^Adds: //p')
	for file in $(our_files); do
		owners=0
		for pattern in "${patterns[@]}"; do
			# shellcheck disable=SC2053
			[[ $file == $pattern ]] && owners=$((owners + 1))
		done
		[ $owners = 1 ] || die "$file is named by $owners \"Adds:\" lines of the series, not by one."
	done
}

check() {
	! uncommitted || die "$(kgit status --short)" "" \
		"build/linux has edits that no patch holds. Run make refresh."
	format_patches "$scratch/new"
	diff -rq "$patches" "$scratch/new" >&2 ||
		die "" "build/linux and tools/perf/patches differ. Run make refresh."
	check_ownership
}

case ${1:-} in
apply | refresh | check) "$@" ;;
*) die "usage: $0 apply | refresh [PATCH] | check" ;;
esac
