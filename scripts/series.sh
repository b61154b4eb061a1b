#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Keep tools/perf/patches and the git tree in build/linux in step.
#
#   series.sh apply             patches -> tree
#   series.sh refresh [PATCH]   tree -> patches, after folding uncommitted edits into PATCH
#   series.sh check             fail if the two differ
#   series.sh rebase [KERNEL]   move both to another base, or go on after a conflict
#
# The tag "base" is the kernel, and "applied" is what the patch files last gave. Commits are
# made in a scratch index and then checked out, so unchanged files keep their time stamps.

# shellcheck source=scripts/series-lib.sh
. "$(dirname "$0")/series-lib.sh"

series() { sed -e 's/#.*//' -e 's/[[:space:]]//g' -e '/^$/d' "$patches/series"; }

series_id() { (cd "$patches" && { cat series && series | xargs -r cat; } | sha1sum); }

base_id() { cat "$base_tree/.version" "$base_tree/.origin"; }

uncommitted() { [ -n "$(kgit status --porcelain)" ]; }

unsaved() { uncommitted || [ "$(kgit rev-parse HEAD)" != "$(kgit rev-parse applied)" ]; }

rebasing() { [ -d "$work_tree/.git/rebase-merge" ]; }

# Print a commit of what is in build/base.
commit_base() {
	local -x GIT_INDEX_FILE=$scratch/base-index

	git -C "$base_tree" --git-dir="$work_tree/.git" --work-tree=. \
		add -f -- . ':!Makefile' ':!.version' ':!.origin'
	GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
		kgit commit-tree -m "Linux $(<"$base_tree/.version")" "$(kgit write-tree)"
}

set_base() {
	kgit tag -f base "$1" >/dev/null
	base_id >"$work_tree/.git/base-id"
}

create_tree() {
	rm -rf "$work_tree"
	git init -q -b series "$work_tree"
	set_base "$(commit_base)"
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
				"or move the series to this one: see Documentation/series.md."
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

	! rebasing || die "build/linux is in the middle of a rebase. Finish it or abort it."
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

stop_at_conflict() {
	die "" "This patch conflicts with Linux $(<"$base_tree/.version"):" \
		"  $(kgit log -1 --format=%s REBASE_HEAD)" \
		"$(kgit diff --name-only --diff-filter=U | sed 's,^,    build/linux/,')" "" \
		"Mend these files, 'git add' them there, and run make rebase again." \
		"To give up: git -C build/linux rebase --abort, then make KERNEL=<the old base>."
}

# The old base keeps its tag until the last patch is through, so an abort loses nothing.
rebase() {
	local -x GIT_EDITOR=:

	if rebasing; then
		kgit rebase --continue >&2 || stop_at_conflict
	elif [ -n "${1:-}" ]; then
		[ -d "$base_tree" ] || die "Run make on the present base first."
		apply
		! unsaved || die "build/linux has edits that no patch holds. Run make refresh."
		"$top/scripts/source.sh" "$1"
		kgit tag -f new-base "$(commit_base)" >/dev/null
		kgit rebase -q --onto new-base base >&2 || stop_at_conflict
	fi
	kgit merge-base --is-ancestor new-base HEAD 2>/dev/null ||
		die "Name the new base: make rebase KERNEL=<version, tree or tarball>"
	set_base new-base
	kgit tag -d new-base >/dev/null
	refresh
	apply
	say "The $(series | wc -l) patches now apply to Linux $(<"$base_tree/.version")."
}

# Each file of ours is brought in by exactly one patch, through its "Adds:" lines.
check_ownership() {
	local wrong

	wrong=$({ our_files && (cd "$patches" && series | xargs -r cat) | added_files; } |
		sort | uniq -c | awk '$1 != 2 { print $2, "is named by", $1 - 1 }')
	[ -z "$wrong" ] || die "$wrong" "" "One \"Adds:\" line of the series must name each file."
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
apply | refresh | check | rebase) "$@" ;;
*) die "usage: $0 apply | refresh [PATCH] | check | rebase [KERNEL]" ;;
esac
