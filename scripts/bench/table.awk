# SPDX-License-Identifier: GPL-2.0
# results.tsv as Markdown: a row for each recording and command, then the means.

BEGIN {
	print "| Command | Recording | Theirs, s | Ours, s | Ratio | Theirs, MB | Ours, MB |"
	print "|---|---|--:|--:|--:|--:|--:|"
}

{
	if (!($2 in rows))
		commands[++nr] = $2
	rows[$2] = rows[$2] sprintf("| %s | %s | %.3f | %.3f | %.1fx | %.0f | %.0f |\n",
				    $2, $1, $3, $6, $3 / $6, $5 / 1024, $8 / 1024)
}

# The other recordings are small, or are one of these in another form.
$1 ~ /^(python|rust|cxx|cxx-fp|clang|processes)$/ {
	logs[$2] += log($3 / $6)
	count[$2]++
}

END {
	for (i = 1; i <= nr; i++) {
		name = commands[i]
		printf "%s", rows[name]
		if (count[name] > 1)
			printf "| %s | **geometric mean** of %d | | | **%.1fx** | | |\n",
			       name, count[name], exp(logs[name] / count[name])
	}
}
