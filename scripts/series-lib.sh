# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Shared by the scripts that work on the git tree in build/linux.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# The user's git settings must not change what a patch looks like.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_COMMITTER_NAME=perf-resolve GIT_COMMITTER_EMAIL=perf-resolve@localhost
export GIT_AUTHOR_NAME=$GIT_COMMITTER_NAME GIT_AUTHOR_EMAIL=$GIT_COMMITTER_EMAIL
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

exported=$build/export

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

kgit() { git -C "$work_tree" "$@"; }

# The files of ours that match the "Adds:" lines on standard input, once for each line.
added_files() {
	local files file pattern

	files=$(our_files)
	sed -n 's/^Adds: //p' | while read -r pattern; do
		for file in $files; do
			# shellcheck disable=SC2053
			[[ $file != $pattern ]] || echo "$file"
		done
	done
}

# checkpatch ARG...: check the files that standard input names.
checkpatch() {
	(cd "$work_tree" && xargs -r -d '\n' -P "$(nproc)" -n 4 perl scripts/checkpatch.pl --no-tree \
		--quiet --terse --no-summary --show-types --typedefsfile "$top/.checkpatch-typedefs" "$@")
}

# checkpatch_ignores SCOPE: the types that .checkpatch-ignore lists for a regular expression.
checkpatch_ignores() { sed -En "s/^($1) //p" "$top/.checkpatch-ignore" | paste -sd,; }
