#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Write the series to build/export as the kernel would take it: each patch holds the files
# that its "Adds:" lines name. The commits are tagged "exported" in build/linux.

# shellcheck source=scripts/series-lib.sh
. "$(dirname "$0")/series-lib.sh"

export GIT_INDEX_FILE=$scratch/index

# The files of ours that the patches so far have brought in.
present=$scratch/present

# MAINTAINERS is sorted, and our entry comes before this one.
next_entry='PERFORMANCE EVENTS SUBSYSTEM'

# stage MODE PATH: put standard input in the index.
stage() { kgit update-index --add --cacheinfo "$1,$(kgit hash-object -w --stdin),$2"; }

# Print one of our Build files without the objects whose source comes in a later patch.
build_file() {
	awk -v dir="${1%/*}" '
	NR == FNR { sub(/\.(c|cpp|S)$/, ".o"); present[$0]; next }
	$0 == "" { gap = "\n"; next }
	$NF ~ /\.o$/ && !((dir "/" $NF) in present) { next }
	{ print gap $0; gap = "" }' "$present" "$top/$1"
}

# Print our entry without the folders that come in a later patch; nothing if none is left.
maintainers_entry() {
	awk 'NR == FNR { files = files "\n" $0; next }
	$1 == "F:" && !index(files, "\n" $2) { next }
	{ entry = entry $0 "\n"; named += $1 == "F:" }
	END { if (named) print entry }' "$present" "$top/MAINTAINERS"
}

maintainers_file() {
	maintainers_entry >"$scratch/entry"
	kgit show "$1:MAINTAINERS" | awk -v before="$next_entry" -v entry="$scratch/entry" '
	$0 == before { while ((getline line <entry) > 0) print line }
	{ print }'
}

# Print the tree of a commit of the series, with our files as they are at that point.
fold_in() {
	local file

	kgit read-tree "$1"
	[ ! -s "$present" ] || git -C "$top" --git-dir="$work_tree/.git" --work-tree=. \
		update-index --add --stdin <"$present"
	sed -n '\,/Build$,p' "$present" | while read -r file; do
		build_file "$file" | stage 100644 "$file"
	done
	maintainers_file "$1" | stage 100644 MAINTAINERS
	kgit write-tree
}

commit_series() {
	local head=base commit tree

	field() { kgit log -1 --format="$1" "$commit"; }

	: >"$present"
	for commit in $(kgit rev-list --reverse base..applied); do
		field %B | added_files >>"$present"
		tree=$(fold_in "$commit")
		head=$(field %B | sed '/^Adds: /d' | git stripspace |
			GIT_AUTHOR_NAME=$(field %an) GIT_AUTHOR_EMAIL=$(field %ae) \
				GIT_AUTHOR_DATE=$(field %aD) GIT_COMMITTER_DATE=$(field %aD) \
				kgit commit-tree -p "$head" "$tree")
	done
	kgit tag -f exported "$head" >/dev/null
}

# The first line of our text is the subject, and the rest the body.
fill_in_cover_letter() {
	local letter=$exported/0000-cover-letter.patch text=$top/Documentation/cover-letter.txt

	awk -v version="$(<"$base_tree/.version")" '
	NR == FNR { if (NR == 1) subject = $0; else if (NR > 2) body = body $0 "\n"; next }
	/^Subject: .*SUBJECT HERE/ { $0 = substr($0, 1, index($0, "***") - 1) subject }
	$0 == "*** BLURB HERE ***" { $0 = body "\nThe base is Linux " version "." }
	{ print }' "$text" "$letter" >"$scratch/letter"
	cp "$scratch/letter" "$letter"
}

commit_series
rm -rf "$exported"
# Our files are written afresh, however much one may look like a file that goes.
kgit format-patch -q --cover-letter --zero-commit --no-signature --no-renames --abbrev=12 \
	-o "$exported" base..exported
fill_in_cover_letter
say "build/export has a cover letter and $(kgit rev-list --count base..exported) patches."
