# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Putting a guest's root folder together, and booting it. Call use_arch first.

# shellcheck source=scripts/guests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# add_module ROOT NAME: have the guest load one of Debian's modules, after those that it needs.
add_module() {
	local file name

	file=$(cd "$kernel" && find lib/modules/ -name "${2//[-_]/[-_]}.ko*")
	[ -n "$file" ] && [ ! -e "$1/$file" ] || return 0
	install -D -m 644 "$kernel/$file" "$1/$file"
	for name in $(xz -dcf "$kernel/$file" | tr '\0' '\n' | sed -n 's/^depends=//p' | tr , ' '); do
		add_module "$1" "$name"
	done
	echo "/$file" >>"$1/modules"
}

# make_root ROOT: a shell, perf and their libraries.
make_root() {
	local root=$1 programs=(bash busybox bzip2 tar) name

	rm -rf "$root"
	mkdir -p "$root"/{dev,opt,proc,root,sys,tmp,usr/{bin,"lib/$multiarch"}}
	ln -s usr/bin usr/lib usr/lib64 "$root"
	(cd "$sysroot" && find usr/lib*/ld* "usr/lib/$multiarch" -maxdepth 1 -name '*.so*' -print0 |
		xargs -0 cp -al --parents -t "$root")

	if $own_perf; then
		install -D -t "$root/opt/perf" "$guest"/perf/{perf,perf-archive}
		cp "$sysroot/usr/bin/$triplet-objdump" "$root/usr/bin/objdump"
	else
		programs+=(perf)
		cp -a "$sysroot/usr/lib/perf-core" "$root/usr/lib"
	fi
	for name in "${programs[@]}"; do
		cp "$sysroot/usr/bin/$name" "$root/usr/bin"
	done

	for name in "${drivers[@]}"; do
		add_module "$root" "$name"
	done
	install "$guest_sources/init.sh" "$root/init"
}

# boot ROOT JOB RESULTS: run script JOB in a guest without a network, and fill folder RESULTS.
boot() {
	local root=$1 results=$3

	cp "$2" "$root/job"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$guest/initrd"
	rm -rf "$results" "$guest/disk"
	mkdir -p "$results"
	truncate -s 1G "$guest/disk"

	# The guest's clock counts instructions, so this machine's load does not change the samples.
	(cd "$guest" && timeout --foreground "${TIMEOUT:-1200}" "${qemu[@]}" -m 1536 -nic none -display none \
		-icount shift=3 -monitor none -no-reboot -serial file:console.log -initrd initrd \
		-kernel "$kernel"/boot/vmlinu[xz]-* -append "console=$console panic=-1 quiet" \
		-drive if=none,id=disk,format=raw,file=disk -device "$disk,drive=disk" \
		</dev/null 2>qemu.log) && tar -xmf "$guest/disk" --no-same-owner -C "$results"
	rm "$guest"/{initrd,disk}
	[ -n "$(ls "$results")" ] ||
		die "$(tail -n 20 "$guest"/{qemu,console}.log)" "" "The $arch guest did not finish."
}
