#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lint.sh [--fix]: check our own files and patches. --fix only reformats the C files.

# shellcheck source=scripts/series-lib.sh
. "$(dirname "$0")/series-lib.sh"

cd "$top"
mapfile -t c_files < <(find tools scripts -name '*.[ch]' -o -name '*.cpp' | LC_ALL=C sort)
mapfile -t scripts < <(find .ci scripts tools -name '*.sh' -o -path .ci/run | LC_ALL=C sort)
mapfile -t sources < <(our_files | grep '^tools/perf/.*\.c$' | grep -v '^tools/perf/tests/')

# The kernel's style at the width that checkpatch allows, and with our loop macros.
style=$build/clang-format.yaml
sed -e 's/^ColumnLimit:.*/ColumnLimit: 100/' \
	-e "s/^ForEachMacros:/&\n  - 'elf__for_each_section'/" "$base_tree/.clang-format" >"$style"

if [ "${1:-}" = --fix ]; then
	clang-format-19 -i --style="file:$style" "${c_files[@]}"
	exit
fi

check_format() { clang-format-19 --dry-run --Werror --style="file:$style" "${c_files[@]}"; }

check_files() {
	printf '%s\n' "${c_files[@]/#/$top/}" | grep -v '\.cpp$' |
		checkpatch --ignore "$(checkpatch_ignores files)" --file
}

# Sign-offs are for whoever submits the series.
check_patches() {
	printf '%s\n' "$patches"/*.patch |
		checkpatch --ignore "$(checkpatch_ignores 'files|patches')" --no-signoff
}

# Kbuild keeps each object's command line, -Werror included.
check_tidy() {
	local flags

	flags=$(grep -h '^cmd_' "$build/obj/util/resolve/.ranges.o.cmd" |
		grep -oE -- ' (-[ID]|-std=)[^ ]+' | grep -v BUILD_STR | tr -d '\n')
	grep -q -- ' -Werror ' "$build/obj/util/resolve/.ranges.o.cmd" ||
		die "perf was built without -Werror."
	# shellcheck disable=SC2086
	printf '%s\n' "${sources[@]#tools/perf/}" | (cd "$work_tree/tools/perf" &&
		xargs -P "$(nproc)" -I {} clang-tidy-19 --quiet --config-file="$top/.clang-tidy" {} \
			-- $flags 2>&1) | { ! grep -v 'warnings\? generated\.$'; }
}

check_shell() { shellcheck --external-sources --source-path=SCRIPTDIR "${scripts[@]}"; }

check_series() { scripts/series.sh check; }

status=0
for check in series format files patches shell tidy; do
	say "lint: $check"
	"check_$check" || status=1
done
exit $status
