// SPDX-License-Identifier: GPL-2.0
function leaf(sum) {
	for (let i = 1; i < 100000; i++) sum = (sum * 31 + i) | 0;
	return sum;
}

function middle(sum) {
	return leaf(sum) + 1;
}

function outer(sum) {
	return middle(sum) + 1;
}

// forEach() is native code between two functions of ours.
new Array(2000).fill(0).forEach(outer);
