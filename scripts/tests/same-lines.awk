# SPDX-License-Identifier: GPL-2.0
# Compare "perf script -F period,ip,sym,srcline", whose periods are addresses, with what
# llvm-symbolizer wrote to the file "theirs". Counts go to the file "counts".

function known(place) {
	return place ~ /:[1-9][0-9]*$/ ? place : "?"
}

# Both sides become "NAME@FILE:LINE" for each inlined call, then "FILE:LINE". The function
# itself has its name from the symbol table, where it may have several.
function read_theirs(   name, place, chain, last) {
	while ((getline name <theirs) > 0 && name != "") {
		getline place <theirs
		sub(/:[0-9]+$/, "", place)
		# --basenames leaves a name that the table has as an absolute path.
		sub(/.*\//, "", place)
		if (last != "")
			chain = chain last_name "@" last " "
		last_name = name
		last = known(place)
	}
	return chain last
}

function end_address(   i, ours, other) {
	if (address == "")
		return
	for (i = 1; i < nr; i++)
		ours = ours names[i] "@" places[i] " "
	ours = ours places[nr]
	other = read_theirs()

	total++
	with_line += places[1] != "?"
	with_inlined += nr > 1
	if (ours != other && ++wrong <= 10)
		printf "%x %s\n\tours:   %s\n\ttheirs: %s\n", address, names[nr], ours, other
}

/^ *[0-9]+ *$/ {
	end_address()
	address = $1
	nr = 0
	next
}

/^\t/ {
	sub(/^\t *[0-9a-f]+ /, "")
	names[++nr] = $0
	places[nr] = "?"
}

/^  / { places[nr] = known($1) }

END {
	end_address()
	printf "    %d addresses, %d with a line, %d in inlined calls: %d differ\n",
		total, with_line, with_inlined, wrong >"counts"
	exit wrong || total != wanted || !with_line
}
