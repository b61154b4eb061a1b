# SPDX-License-Identifier: GPL-2.0
# results.tsv as SVG: the seconds that script and report take, stock above ours.

function text(x, y, words, more) {
	printf "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, more, words
}

function bar(x, y, seconds, colour, label,   width) {
	width = 1 + 250 * seconds / longest
	printf "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"13\" fill=\"%s\"/>\n", x, y, width, colour
	text(x + width + 5, y + 11, sprintf("%.2f s%s", seconds, label))
}

$2 == "script" || $2 == "report" {
	if (!($1 in seen))
		names[++nr] = $1
	seen[$1] = 1
	theirs[$1, $2] = $3
	ours[$1, $2] = $6
	longest = $3 > longest ? $3 : longest
}

END {
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"%d\"", 40 + 38 * nr
	print " font-family=\"sans-serif\" font-size=\"12\">"
	print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
	text(90, 20, "perf script: stock in grey, ours in blue", " font-weight=\"bold\"")
	text(430, 20, "perf report --stdio", " font-weight=\"bold\"")
	for (i = 1; i <= nr; i++) {
		text(82, 38 * i + 14, names[i], " text-anchor=\"end\"")
		for (column = 0; column < 2; column++) {
			key = names[i] SUBSEP (column ? "report" : "script")
			if (!(key in ours))
				continue
			bar(90 + 340 * column, 38 * i - 4, theirs[key], "#a0a0a0", "")
			bar(90 + 340 * column, 38 * i + 10, ours[key], "#1f6fd0",
			    sprintf(", %.1fx", theirs[key] / ours[key]))
		}
	}
	print "</svg>"
}
