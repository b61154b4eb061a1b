#!/bin/bash
# Resolver: perf archive carries all that another machine needs
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=kernel-lib.sh
. "$here/kernel-lib.sh"

need bzip2

# Work in a folder, and with a home, that move_away will remove.
start_at_home() {
	mkdir "it's my \$(home)"
	cd "it's my \$(home)" || return
	HOME=$PWD
}

# move_away FILE...: go on with only these, and a home that has no cache.
move_away() {
	mkdir "$case_dir/other home"
	mv "$@" "$case_dir/other home"
	rm -r "$HOME"
	cd "$case_dir/other home" || return
	HOME=$PWD
}

travel() {
	run_perf archive >/dev/null
	move_away perf.data perf.data.tar.bz2
	run_perf archive --unpack >/dev/null
}

# arrives COMMAND...: it makes ./prog. Nothing is cached while recording.
arrives() {
	need_x86_64
	need_recording
	start_at_home
	"$@"
	record -N ./prog
	travel
	expect_lines
}

home_is_missing() {
	need_recording
	build_chain
	record -N ./prog
	HOME=$PWD/not/there run_perf archive >/dev/null
	expect_match "files in the archive" "/$(build_id prog)/elf" "$(tar tf perf.data.tar.bz2)"
}

# No sample is in the program itself.
only_a_caller() {
	build_library 'lib chain.so' -Wl,-soname,'lib chain.so'
	compile "$workloads/main.c" -o prog 'lib chain.so' -Wl,-rpath,"\$ORIGIN"
}

with_debuglink() {
	build_chain
	objcopy --only-keep-debug prog 'prog debug'
	objcopy --strip-all --add-gnu-debuglink='prog debug' prog
}

with_dwz_file() {
	need dwz
	build_chain -DFRAME=56
	mv prog sibling
	build_chain
	mkdir shared
	dwz -m shared/common.debug -r prog sibling
}

# Both files are called unit.dwo.
with_dwo_files() {
	local name

	for name in main chain; do
		mkdir "$name"
		compile -c -gsplit-dwarf "$@" "$workloads/$name.c" -o "$name"/unit.o
	done
	compile {main,chain}/unit.o -o prog
}

with_package() {
	with_dwo_files -gdwarf-4
	dwp -o prog.dwp {main,chain}/unit.dwo
	rm {main,chain}/unit.dwo
}

record_chain() {
	need_x86_64
	need_recording
	start_at_home
	build_chain
	record "$@" ./prog
}

named_with_spaces() {
	record_chain
	mv perf.data 'first run.data'
	run_perf archive 'first run.data' >/dev/null
	move_away 'first run.data'{,.tar.bz2}
	run_perf archive --unpack 'first run.data.tar.bz2' >/dev/null
	expect_lines -i 'first run.data'
}

all_in_one() {
	record_chain
	run_perf archive --all >/dev/null
	move_away perf.all-*.tar.bz2
	run_perf archive --unpack >/dev/null
	expect_lines
}

piped() {
	record_chain -o - >pipe.data
	mv "$case_dir/pipe.data" perf.data
	travel
	expect_lines
}

stock_reads_it() {
	need_stock
	record_chain -N
	travel
	expect_match "stock's report" '% +\[\.\] leaf' \
		"$("$STOCK_PERF" report --stdio -q -g none --no-children -s sym | head -n 1)"
}

missing_file_is_named() {
	record_chain -N
	rm prog
	run_perf archive >/dev/null
	expect_match warning "/prog was not found with build id [0-9a-f]{40}" "$(cat stderr)"
}

failure_shows() {
	record_chain
	mkdir perf.data.tar.bz2
	! perf archive >/dev/null || fail "Packing into a folder's name succeeded."
	echo junk >perf.junk.tar.bz2
	! perf archive --unpack perf.junk.tar.bz2 || fail "Unpacking junk succeeded."
}

# record_vdso [OPTION...]
record_vdso() {
	need_recording
	start_at_home
	build_host
	record "$@" ./host clock_reader
}

vdso_id() { run_perf buildid-list -H | awk '$2 ~ /vdso/ { print $1 }' | sort -u; }

# vdso_names [PERF]: the names of the samples in the vdso.
vdso_names() {
	"${1:-perf}" script -G -F ip,sym,dso | awk '$3 == "([vdso])" { print $2 }' | sort -u
}

# disguise FILE...: so that neither the vdso nor the kernel is this machine's any longer.
disguise() {
	VDSO=$(vdso_id) KERNEL=$(perf buildid-list -k || true) RELEASE=$(uname -r) \
		perl -0777 -pi -e '
		$vdso = pack "H*", $ENV{VDSO};
		$kernel = pack "H*", $ENV{KERNEL};
		s/\Q$vdso/"!" x 20/ge;
		s/\Q$kernel/"?" x length $kernel/ge if $kernel;
		s/\Q$ENV{RELEASE}/"9" x length $&/ge' "$@"
}

vdso_id_is_recorded() {
	record_vdso
	expect_match id '^[0-9a-f]{40}$' "$(vdso_id)"
	expect "the cached vdso's id" "$(vdso_id)" "$(build_id "$HOME"/.debug/*vdso*/*/vdso)"
}

# stock_finds_the_vdso OPTION...
stock_finds_the_vdso() {
	need_stock
	record_vdso "$@"
	"$STOCK_PERF" script -v -G -F ip,sym >/dev/null 2>log
	expect "stock's complaints" "" "$(grep -i 'vdso.*without symbols' log)"
	expect_match "stock's stacks" clock_reader \
		"$("$STOCK_PERF" script -F ip,sym --no-inline --dsos '[vdso]')"
}

# vdso_travels OPTION...
vdso_travels() {
	local id names

	record_vdso "$@"
	id=$(vdso_id) names=$(vdso_names)
	expect_match names clock_gettime "$names"
	travel

	disguise perf.data ".debug/.build-id/${id:0:2}/${id:2}/vdso"
	expect "names without the recorded vdso" '[unknown]' "$(vdso_names)"
	mkdir -p .debug/.build-id/21
	mv ".debug/.build-id/${id:0:2}/${id:2}" ".debug/.build-id/21/$(printf '21%.0s' {1..19})"
	expect "names from the archive" "$names" "$(vdso_names)"
}

# The made-up machine's files are under this folder, which the recording names.
start_kernel() {
	start_at_home
	use_machine "$1"
	module_path=$PWD/my-module.ko$2
}

module_and_kallsyms() {
	start_kernel s390x
	build_module "$module_path"
	cache_kallsyms
	record_kernel text+0x140 module+0x140 module+0x300
	travel
	expect_samples in_unlikely "$in_unlikely" my_module.stubs
}

# compressed_module SUFFIX COMPRESSOR
compressed_module() {
	need "$2"
	start_kernel aarch64 ".$1"
	build_module module.ko
	"$2" <module.ko >"$module_path"
	record_kernel module+0x140
	travel
	expect_samples "$in_unlikely"
}

# No sample is in the kernel proper.
module_without_a_file() {
	start_kernel armv7l
	cache_kallsyms
	record_kernel module+0x140
	travel
	expect_samples listed_second
}

with_vmlinux() {
	start_kernel ppc64le
	build_vmlinux vmlinux
	cache_kallsyms
	record_kernel text+0x140
	travel
	expect_samples "$in_unlikely"
}

# running_kallsyms COMMAND...: it spoils the cached copy.
running_kallsyms() {
	need_recording
	perf stat -e cpu-clock:k -o /dev/null true 2>/dev/null ||
		skip "the kernel may not be sampled"
	start_at_home
	perf record -q --no-bpf-event -e cpu-clock:k -c 100000 \
		dd if=/dev/zero of=/dev/null count=50000 status=none
	"$@" "$HOME"/.debug/*kallsyms*/*/kallsyms
	travel
	expect "_stext in the archive" "$(grep -w _stext /proc/kallsyms)" \
		"$(grep -w _stext .debug/*kallsyms*/*/kallsyms)"
}

check "a program in a folder with spaces and quotes" arrives build_chain
check "a program that only calls" arrives only_a_caller
check "a debug file that a debuglink names" arrives with_debuglink
check "a dwz file" arrives with_dwz_file
check "a home folder that is not there" home_is_missing
check ".dwo files" arrives with_dwo_files
check "a .dwp package" arrives with_package
check "a recording whose name has a space" named_with_spaces
check "--all packs the recording too" all_in_one
check "a piped recording" piped
check "stock perf reads the unpacked files" stock_reads_it
check "a file that is gone is named" missing_file_is_named
check "a failure is in the exit status" failure_shows

check "perf record keeps the vdso's build id" vdso_id_is_recorded
check "stock perf still finds the vdso" stock_finds_the_vdso
check "the same after perf record -N" stock_finds_the_vdso -N
check "the vdso, and no other in its place" vdso_travels
check "the same after perf record -N, too" vdso_travels -N

check "a module and kallsyms" module_and_kallsyms
check "a .ko.gz" compressed_module gz gzip
check "a .ko.xz" compressed_module xz xz
check "a .ko.zst" compressed_module zst zstd
check "kallsyms for a module without a file" module_without_a_file
check "vmlinux" with_vmlinux
check "the running kernel's kallsyms, if the cache has none" running_kallsyms rm
check "the same if the cache has one without addresses" \
	running_kallsyms sed -i 's/^[0-9a-f]*/0000000000000000/'
finish
