# SPDX-License-Identifier: GPL-2.0
# Compare "perf script -F event,ip,sym,dso" with libunwind's, in the file "theirs".
# Counts go to the file "counts".

BEGIN {
	RS = ""
	FS = "\n"
	outermost = " (_start|_dl_start_user|[_A-Z]*clone3?) \\("
}

{
	getline other <theirs
	total++
	if ($0 == other) {
		equal++
		next
	}

	# No call returns to an address outside every mapping.
	invented = sub(/\n[^\n]* \(\[unknown\]\)(\n.*)?$/, "", other)
	if (invented && $0 == other)
		junk++
	# Ours has all of libunwind's frames, and goes on to where the thread began.
	else if (index($0, other "\n") == 1 && $NF ~ outermost)
		short++
	else if (++wrong <= 100000)
		printf "ours: %s\ntheirs: %s\n\n", $0, other
}

END {
	printf "    %d stacks: %d equal; libunwind adds an unmapped address to %d and stops early in %d; " \
		"%d differ otherwise\n", total, equal, junk, short, wrong >"counts"
	exit wrong || total < 1000
}
