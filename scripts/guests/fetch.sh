#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fetch.sh ARCH PART...: unpack Debian's packages for a guest into build/guests/ARCH/PART.
#
#   tools     the cross compiler
#   sysroot   the guest's programs and libraries
#   kernel    its kernel, and what building a module takes
#   debug     that kernel's vmlinux, with DWARF
#
# Nothing is installed: Debian's cross compilers conflict with gcc-multilib, which make test needs.

# shellcheck source=scripts/guests/lib.sh
. "$(dirname "$0")/lib.sh"

use_arch "$1"
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# use_index SUITE ARCH: make apt see those packages, and none as installed.
use_index() {
	local index=$scratch/$1-$2 mirror

	export APT_CONFIG=$index/apt.conf
	[ ! -d "$index" ] || return 0
	mirror=$(unset APT_CONFIG && debian_mirror)
	[ -n "$mirror" ] || die "No Debian mirror is set up in apt's sources."

	mkdir -p "$index"/{lists/partial,cache/archives/partial,none}
	touch "$index/status"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
		>"$index/sources.list"
	cat >"$APT_CONFIG" <<-END
		Dir::Cache "$index/cache";
		Dir::State::Lists "$index/lists";
		Dir::State::status "$index/status";
		Dir::Etc::SourceList "$index/sources.list";
		Dir::Etc::SourceParts "$index/none";
		APT::Architecture "$2";
		APT::Architectures { "$2"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
	END
	apt-get -qq -o APT::Update::Error-Mode=any update
}

# unpack FOLDER PACKAGE...; $tar_options picks among their files.
unpack() {
	local folder=$1 deb

	shift
	(cd "$scratch" && apt-get -qq download "$@")
	for deb in "$scratch"/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$folder" --keep-directory-symlink --exclude=./usr/share "${tar_options[@]}"
		rm "$deb"
	done
}

# The libraries that these packages need, without the scripts that come with perl and Python.
libraries_of() {
	apt-get --simulate install "$@" |
		awk '$1 == "Inst" && $2 ~ /^z?lib/ && $2 !~ /-(stdlib|minimal|common)$/ { print $2 }'
}

# Debian 12 keeps /bin and /lib apart from /usr, and Debian 13 does not.
merge_usr() {
	mkdir -p "$1"/usr/{bin,lib,lib64}
	ln -s usr/bin usr/lib usr/lib64 "$1"
}

# wrap NAME COMMAND...: make NAME a cross tool that finds its own libraries.
wrap() {
	local name=$1

	shift
	printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %s "$@"\n' \
		"$guest/tools/usr/lib/$(gcc -print-multiarch)" "${*@Q}" >"$cross$name"
	chmod +x "$cross$name"
}

fetch_tools() {
	local bin=$guest/tools/usr/bin version=-$gcc_version name=${triplet//_/-} tool

	mkdir "$guest/tools/bin"
	if [ "$arch" = "$host_arch" ]; then
		bin=/usr/bin version=
	else
		use_index "$tools_suite" "$host_arch"
		unpack "$guest/tools" {gcc,cpp}"$version-$name" "binutils-$name" \
			libgcc{"$version-dev",-s1}"-$arch-cross"
	fi
	wrap gcc "$bin/$triplet-gcc$version" --sysroot="$sysroot"
	for tool in ar as ld nm objcopy objdump readelf strip; do
		wrap "$tool" "$bin/$triplet-$tool"
	done
}

fetch_sysroot() {
	local packages=(busybox-static bash tar bzip2 libc6-dev libgcc-s1) link

	merge_usr "$sysroot"
	if [ -z "$flavour" ]; then
		use_index "$tools_suite" "$host_arch"
		tar_options=(--transform="s,^\./usr/$triplet,./usr,")
		unpack "$sysroot" {libc6,libc6-dev,linux-libc-dev}"-$arch-cross"
		ln -s . "$sysroot/usr/$triplet"
		return
	fi

	if $own_perf; then
		packages+=("binutils-${triplet//_/-}" libdw-dev libzstd-dev libdeflate-dev)
	else
		packages+=(linux-perf)
	fi
	use_index "$suite" "$arch"
	# shellcheck disable=SC2046
	unpack "$sysroot" "${packages[@]}" linux-libc-dev $(libraries_of "${packages[@]}")
	find "$sysroot" -lname '/*' | while read -r link; do
		ln -sfnr "$sysroot$(readlink "$link")" "$link"
	done
}

fetch_kernel() {
	local release

	merge_usr "$kernel"
	use_index "$suite" "$arch"
	release=$(apt-cache depends "linux-image-$flavour" | sed -n 's/.*Depends: linux-image-//p')
	tar_options=(--exclude='*/kernel/'{sound,net,'drivers/'{gpu,media,net}})
	unpack "$kernel" "linux-image-$release"
	[ "$suite" = "$tools_suite" ] || return 0

	tar_options=()
	unpack "$kernel" "linux-headers-$release" "linux-headers-${release%-"$flavour"}-common"
	sed -i "s,/usr/src,$kernel&," "$kernel/usr/src/linux-headers-$release/Makefile"
	use_index "$tools_suite" "$host_arch"
	unpack "$kernel" "linux-kbuild-$(cut -d. -f1,2 <<<"$release")"
}

fetch_debug() {
	use_index "$suite" "$arch"
	tar_options=("./usr/lib/debug/boot/vmlinux-$(kernel_release)")
	unpack "$guest/debug" "linux-image-$(kernel_release)-dbg"
}

for part; do
	tar_options=()
	once "$guest/$part" "fetch_$part"
done
