#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A guest's first process: run /job in an empty folder, and write that folder to the disk.

export PATH=/opt/perf:/usr/bin HOME=/root PERF_PAGER=cat
/usr/bin/busybox --install -s /usr/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mapfile -t modules </modules
for module in "${modules[@]}"; do
	insmod "$module"
done

mkdir /results
cd /results && bash -ex /job && tar -cf /dev/vda . && sync
poweroff -f
