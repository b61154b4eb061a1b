# SPDX-License-Identifier: GPL-2.0
# Turn "perf script -F event,ip,sym,srcline" into one line for each sample.

function end_frame() {
	if (name != "")
		stack = stack (stack == "" ? "" : " ") (inlined ? "[" name "]" : name) place
	name = place = ""
	inlined = 0
}

function end_sample() {
	end_frame()
	if (in_sample)
		print stack == "" ? "(empty)" : stack
	stack = ""
}

/^[^ \t]/ {
	end_sample()
	in_sample = 1
}

/^\t/ {
	end_frame()
	name = $0
	inlined = sub(/ \(inlined\)$/, "", name)
	sub(/^\t *[0-9a-f]+ /, "", name)
	sub(/@@?GLIBC.*/, "", name)
	sub(/^\[unknown\]$/, "?", name)
	gsub(/ /, "_", name)
}

/^  / {
	if ($1 ~ /:[1-9][0-9]*$/)
		place = "@" $1
	if ($NF == "(inlined)")
		inlined = 1
}

END { end_sample() }
