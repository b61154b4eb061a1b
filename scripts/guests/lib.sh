# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What is known about each architecture, and where its files are kept.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

guest_sources=$top/scripts/guests
host_arch=$(dpkg --print-architecture)

# Guests and their compilers come from one release, so every host runs the same test.
tools_suite=bookworm
gcc_version=12

# use_arch ARCH: set the variables that describe Debian architecture ARCH.
#   flavour     of Debian's kernel; empty if there is none
#   own_perf    the guest runs our perf, cross-built, and not Debian's
#   drivers     the modules that its disk needs
use_arch() {
	arch=$1 suite=$tools_suite own_perf=false cflags=()
	disk=virtio-blk-pci drivers=(virtio_pci virtio_blk)

	case $arch in
	amd64)
		triplet=x86_64-linux-gnu kernel_arch=x86 flavour=cloud-amd64 console=ttyS0
		qemu=(qemu-system-x86_64 -machine pc -vga none)
		;;
	arm64)
		triplet=aarch64-linux-gnu kernel_arch=arm64 flavour=cloud-arm64 console=ttyAMA0
		own_perf=true cflags=(-mbranch-protection=pac-ret)
		# The architected cipher for pointer authentication is very slow to emulate.
		qemu=(qemu-system-aarch64 -machine virt -cpu 'max,pauth-impdef=on,sve=off,pmu=off')
		;;
	armhf)
		triplet=arm-linux-gnueabihf kernel_arch=arm flavour=armmp console=ttyAMA0
		disk=virtio-blk-device drivers=(virtio_mmio virtio_blk) cflags=(-mthumb -funwind-tables)
		qemu=(qemu-system-arm -machine 'virt,highmem=off' -cpu cortex-a15)
		;;
	i386)
		triplet=i686-linux-gnu kernel_arch=x86 flavour=686-pae console=ttyS0
		qemu=(qemu-system-i386 -machine pc -vga none)
		;;
	ppc64)
		triplet=powerpc64-linux-gnu flavour=
		;;
	ppc64el)
		triplet=powerpc64le-linux-gnu kernel_arch=powerpc flavour=powerpc64le console=hvc0
		own_perf=true
		qemu=(qemu-system-ppc64 -machine 'pseries,x-vof=on' -cpu power9 -vga none)
		;;
	riscv64)
		triplet=riscv64-linux-gnu kernel_arch=riscv flavour=riscv64 console=ttyS0 suite=trixie
		disk=virtio-blk-device drivers=(virtio_mmio virtio_blk)
		cflags=(-fasynchronous-unwind-tables)
		qemu=(qemu-system-riscv64 -machine virt)
		;;
	s390x)
		triplet=s390x-linux-gnu kernel_arch=s390 flavour=s390x console=ttysclp0
		disk=virtio-blk-ccw drivers=(virtio_blk)
		qemu=(qemu-system-s390x -machine s390-ccw-virtio -cpu max)
		;;
	*)
		die "There is no guest for \"$arch\"."
		;;
	esac

	multiarch=${triplet/i686/i386}
	guest=$build/guests/$arch
	sysroot=$guest/sysroot
	kernel=$guest/kernel
	cross=$guest/tools/bin/$triplet-
}

kernel_release() { basename "$kernel"/lib/modules/*; }

# once FOLDER COMMAND...: fill FOLDER by running COMMAND, unless that has been done.
once() {
	local folder=$1

	shift
	[ ! -e "$folder/.complete" ] || return 0
	rm -rf "$folder"
	mkdir -p "$folder"
	"$@"
	touch "$folder/.complete"
}
