# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Ways to make ./prog, each with another form of debug info. Source lib.sh first.

# built_by COMPILER FLAG...
built_by() {
	need "$1"
	CC=$1 build_chain "${@:2}"
}

has_section() {
	expect_match "sections of $1" " $2 " "$(readelf -SW "$1" 2>/dev/null)"
}

# split COMPILER VERSION FLAG...
split() {
	need "$1"
	CC=$1 compile -c -gdwarf-"$2" -gsplit-dwarf "${@:3}" "$workloads"/{main,chain}.c
	compile main.o chain.o -o prog
	has_section chain.dwo .debug_info.dwo
}

# A package of chain.dwo alone is that file and an index (DWARF 5, section 7.3.5.3).
package_by_hand() {
	local section sizes=()

	for section in info abbrev loclists str_offsets rnglists; do
		sizes+=("$(size -A chain.dwo | awk -v name=".debug_$section.dwo" '
			$1 == name { size = $2 } END { print size + 0 }')")
	done
	as -o index.o <<-EOF
		.data
		.long 5, 5, 1, 1
		.quad $(readelf -wi chain.dwo 2>/dev/null | awk '/DWO ID/ { print $3; exit }')
		.long 1
		.long 1, 3, 5, 6, 8
		.long 0, 0, 0, 0, 0
		.long ${sizes[0]}, ${sizes[1]}, ${sizes[2]}, ${sizes[3]}, ${sizes[4]}
	EOF
	objcopy -O binary -j .data index.o index
	objcopy --add-section .debug_cu_index=index chain.dwo prog.dwp
}

packaged() {
	split "$@"
	# GNU dwp knows only DWARF 4, and llvm-dwp 19 loops forever on gcc's DWARF 5.
	case $1-$2 in
	*-4) dwp -o prog.dwp main.dwo chain.dwo ;;
	gcc-5) package_by_hand ;;
	*) llvm dwp -o prog.dwp main.dwo chain.dwo ;;
	esac
	rm ./*.dwo
}

build_tree_gone() {
	mkdir tree
	(cd tree && split gcc 5)
	mv tree/{prog,*.dwo} .
	rm -r tree
}

# dwz_shared SECTION OPTION...
dwz_shared() {
	need dwz
	build_chain -DFRAME=56
	mv prog sibling
	build_chain
	mkdir shared
	dwz -m shared/common.debug "${@:2}" prog sibling
	has_section prog "$1"
}

compressed() {
	build_chain
	objcopy --compress-debug-sections="$1" prog
	expect_match sections "$2" "$(readelf -tW prog)"
}

separate_debug_file() {
	build_chain "$@"
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog
}
