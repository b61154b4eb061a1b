// SPDX-License-Identifier: GPL-2.0
package main

var total int

func spin(rounds int) {
	for i := 0; i < rounds; i++ { total += i }
}

//go:noinline
func leaf(rounds int) {
	spin(rounds)
}

func relay(rounds int) {
	leaf(rounds)
}

//go:noinline
func middle(rounds int) {
	relay(rounds)
}

func main() {
	middle(100000000)
}
