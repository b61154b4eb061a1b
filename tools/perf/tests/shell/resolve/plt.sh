#!/bin/bash
# Resolver: the PLTs of GNU ld for Arm
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

need clang ld.lld

# stubs TARGET WORDS FLAG...: "OFFSET NAME" of each stub, in a library that calls four
# functions and whose PLT has been replaced by WORDS.
stubs() {
	local start

	echo 'void a(void), b(void), c(void), d(void); void caller(void) { a(); b(); c(); d(); }' |
		clang --target="$1" -x c - -fPIC -shared -nostdlib -fuse-ld=lld "${@:3}" -o lld.so
	echo "$2" | as -o words.o
	objcopy -O binary -j .text words.o words
	llvm objcopy --update-section .plt=words lld.so ld.so
	start=$(readelf -SW ld.so | sed -nE 's/.* \.plt +PROGBITS +[0-9a-f]+ ([0-9a-f]+) .*/\1/p')
	perf test -vvv Symbols --dso "$PWD/ld.so" 2>&1 |
		sed -nE 's/^ ([0-9a-f]+)-[0-9a-f]+ . ([a-d])@plt$/\1 \2/p' |
		while read -r offset name; do
			echo "$((16#$offset - 16#$start)) $name"
		done | paste -sd ,
}

# A header of 20 bytes and stubs of 12. Thumb code jumps to the second, which starts with "bx pc".
thumb() {
	expect stubs "20 a,32 b,48 c,60 d" \
		"$(stubs armv7-linux-gnueabihf '.fill 32; .long 0x46c04778; .fill 36')"
}

# Four stubs of 16 bytes and the TLS trampoline are as long as four of 24.
tls_trampoline() {
	expect stubs "32 a,48 b,64 c,80 d" \
		"$(stubs aarch64-linux-gnu '.fill 96; .long 0xa9bf0fe2; .fill 28' -Wl,-z,pac-plt)"
}

check "armhf: a stub with a Thumb entry" thumb
check "arm64: stubs before a TLS trampoline" tls_trampoline
finish
