#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lint.sh [--fix] [FILE...]: check our own files and patches, or only these files and folders.
#
# --fix only reformats the C files. CHECKS="format shell" picks checks.
# V=1 shows how clang-tidy came to each finding.

# shellcheck source=scripts/series-lib.sh
. "$(dirname "$0")/series-lib.sh"

read -ra checks <<<"${CHECKS:-format files programs patches shell tidy}"
if [ "${1:-}" = --fix ]; then
	checks=(fix)
	shift
elif [ $# = 0 ] && [ -z "${CHECKS:-}" ]; then
	checks+=(series)
fi
[ $# != 0 ] || set -- "$top"/{.ci,scripts,tools}
realpath -e --relative-to="$top" -- "$@" >"$scratch/roots"
cd "$top"
xargs -d '\n' -I {} find {} -type f <"$scratch/roots" | LC_ALL=C sort -u >"$scratch/files"

programs='(scripts|.*/workloads|.*/fuzz)/'

# files REGEX: those to check.
files() { grep -P "$1" "$scratch/files" || true; }

each() { xargs -r -d '\n' -P "$(nproc)" "$@"; }

# The kernel's style at the width that checkpatch allows, and with our loop macros.
format() {
	local macros

	macros=$(grep -rhoP '^#define \K\w*for_each\w*' tools --include='*.[ch]' |
		sort -u | sed "s/.*/\\\\n  - '&'/" | tr -d '\n')
	sed -e 's/^ColumnLimit:.*/ColumnLimit: 100\nPenaltyBreakOpenParenthesis: 100000/' \
		-e "s/^ForEachMacros:/&$macros/" "$base_tree/.clang-format" >"$scratch/style"
	files '\.(c|h|cpp)$' | each clang-format-19 --style="file:$scratch/style" "$@"
}

check_fix() { format -i; }

check_format() { format --dry-run --Werror; }

# checkpatch_on REGEX SCOPE OPTION...
checkpatch_on() {
	files "$1" | sed "s|^|$top/|" | checkpatch --ignore "$(checkpatch_ignores "$2")" "${@:3}"
}

check_files() { checkpatch_on "^(?!$programs).*\.[ch]\$" files --file; }

check_programs() { checkpatch_on "^$programs.*\.[ch]\$" 'files|programs' --file; }

# Sign-offs are for whoever submits the series.
check_patches() { checkpatch_on '\.patch$' 'files|patches' --no-signoff; }

# Kbuild keeps each object's command line.
check_tidy() {
	local command=$build/obj/util/resolve/.ranges.o.cmd flags shown='/(error|warning):/p'

	[ -z "${V:-}" ] || shown='/ generated\.$/!p'
	[ -f "$command" ] || die "clang-tidy needs the flags of a build. Run make first."
	grep -q -- ' -Werror ' "$command" || die "perf was built without -Werror."
	read -ra flags < <(grep -h '^cmd_' "$command" | grep -oE -- ' (-[ID]|-std=)[^ ]+' |
		grep -v BUILD_STR | paste -s)
	files '^tools/perf/.*\.c$' | sed '/^tools\/perf\/tests\//d; s|^tools/perf/||' | (
		cd "$work_tree/tools/perf"
		each -I {} clang-tidy-19 --quiet --config-file="$top/.clang-tidy" {} -- "${flags[@]}" 2>&1
	) | sed -nE "$shown"
}

check_shell() { files '\.sh$|^\.ci/run$' | each -n 16 shellcheck --format=gcc; }

check_series() { scripts/series.sh check; }

status=0
for check in "${checks[@]}"; do
	say "lint: $check"
	"check_$check" || status=1
done
exit $status
