# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a guest does for make test-guests. check.sh judges the results.

record() {
	perf record -q -o "$1" --no-bpf-event -F 499 "${@:2}"
	perf archive "$1"
}

for module in /opt/modules/*.ko; do
	insmod "$module"
done
cp /proc/kallsyms /proc/cpuinfo .
# Where it can read kcore, Debian's perf records no module's build id.
[ -e /opt/perf ] || [ ! -e /proc/kcore ] || mount --bind /dev/null /proc/kcore

record user.data -e cpu-clock:u --call-graph dwarf,8192 -m 16M '/opt/the work/workload'
record fp.data -e cpu-clock:u -g '/opt/the work/workload'
record kernel.data -e cpu-clock:k -g '/opt/the work/workload' /proc/spin_*/spin

[ -e /opt/perf ] || exit 0

# The test creates a file in its folder over and over. Here that runs our module's code.
# With kcore, it would read modules from there and not from their files.
insmod /opt/spin_test.ko file=temp-perf-code-reading-test-file--
mount --bind /dev/null /proc/kcore
(cd /proc/spin_test && perf test -F -vv 'Object code reading') >code-reading.txt 2>&1 || true

for fixture in /opt/fixtures/*/; do
	perf script -f -i "$fixture/perf.data" --symfs "$fixture" -F comm,ip,sym,symoff,srcline \
		>"$(basename "$fixture").txt"
done
