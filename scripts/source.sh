#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# source.sh [TREE|TARBALL|VERSION]: put the part of Linux that perf needs in build/base.
# A VERSION is downloaded from Debian. Without an argument, use what is there already,
# or download Debian's newest.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

kernel=${1:-}
wanted=
package=linux-source-$base_release
scratch=$build/unpack
use_kernel="Or pass a Linux $base_release source tree or tarball: make KERNEL=/path/to/linux"

# What lint, export and the version string need beyond perf's MANIFEST.
extra_paths=(Makefile MAINTAINERS .clang-format scripts/checkpatch.pl scripts/spelling.txt
	scripts/const_structs.checkpatch)

# Private apt state: the system's sources and lists stay as they are.
download() {
	local apt=$scratch/apt mirror='' version='' versions
	local options=(-q -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache"
		-o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/none"
		-o "APT::Sandbox::User=$(id -un)" -o APT::Update::Error-Mode=any)

	apt_get() {
		(cd "$apt" && apt-get "${options[@]}" "$@") >"$apt/log" 2>&1 ||
			die "$(tail -n 5 "$apt/log")" "" "Could not download $package from $mirror." \
				"Check the network and run make again. $use_kernel"
	}

	command -v apt-get >/dev/null && mirror=$(debian_mirror)
	[ -n "$mirror" ] || die "No Debian mirror is set up, so $package cannot be downloaded." \
		"Add one to apt's sources. $use_kernel"

	mkdir -p "$apt"/{lists/partial,cache/archives/partial,none}
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $base_suite main" \
		>"$apt/sources.list"
	say "Downloading $package from $base_suite"
	apt_get update
	if [ -n "$wanted" ]; then
		versions=$(apt-cache "${options[@]}" madison "$package" | awk '{ print $3 }')
		version=$(grep -m 1 "^$wanted-" <<<"$versions") ||
			die "$base_suite has no Linux $wanted. It has:" "$versions"
	fi
	apt_get download "$package${version:+=$version}"
	dpkg-deb --fsys-tarfile "$apt/$package"_*.deb |
		tar -xO "./usr/src/$package.tar.xz" >"$scratch/linux.tar.xz"
}

# MANIFEST is inside the tarball, so leave out only the large folders that it never names.
unpack() {
	mkdir "$scratch/full"
	XZ_DEFAULTS=-T0 tar -xf "$1" -C "$scratch/full" --strip-components=1 --no-same-owner \
		--no-wildcards-match-slash --anchored \
		--exclude='*/'{drivers,sound,fs,net,Documentation,tools/testing,'arch/*/boot'} ||
		die "Could not unpack $1: it must be a tarball of the Linux source."
}

tree_version() {
	awk '$2 == "=" { v[$1] = $3 }
		END { print v["VERSION"] "." v["PATCHLEVEL"] "." v["SUBLEVEL"] }' "$1/Makefile"
}

copy_subset() {
	local tree=$1 version

	[[ -f $tree/tools/perf/MANIFEST && -f $tree/Makefile ]] ||
		die "${kernel:-$package} is not a Linux source tree: it has no tools/perf/MANIFEST."
	version=$(tree_version "$tree")
	[ "${version%.*}" = "$base_release" ] ||
		die "${kernel:-$package} is Linux $version, and the series is for $base_release."

	mkdir "$scratch/base"
	# MANIFEST holds glob patterns. Objects from an earlier build in the tree stay behind.
	# shellcheck disable=SC2046
	(cd "$tree" && tar -c --exclude='*.[oad]' --exclude='.*.cmd' \
		$(cat tools/perf/MANIFEST) "${extra_paths[@]}") |
		tar -x -m -C "$scratch/base" --no-same-owner
	chmod -R u+w "$scratch/base"
	write_version_makefile "$scratch/base" "$version"
	echo "$version" >"$scratch/base/.version"
	echo "$kernel" >"$scratch/base/.origin"
}

if [[ $kernel =~ ^[0-9]+(\.[0-9]+)+$ ]] && [ ! -e "$kernel" ]; then
	wanted=$kernel
elif [ -n "$kernel" ]; then
	[ -e "$kernel" ] || die "KERNEL=$kernel: no such file or folder."
	kernel=$(realpath "$kernel")
fi
if [ -f "$base_tree/.origin" ] && [[ $(<"$base_tree/.version") == "$base_release".* ]]; then
	[ -z "$kernel" ] || [ "$kernel" = "$(<"$base_tree/.origin")" ] && exit 0
fi

rm -rf "$scratch"
mkdir -p "$scratch"
trap 'rm -rf "$scratch"' EXIT

if [ -d "$kernel" ]; then
	copy_subset "$kernel"
else
	tarball=$kernel
	if [ ! -e "$tarball" ]; then
		tarball=$scratch/linux.tar.xz
		download
	fi
	unpack "$tarball"
	copy_subset "$scratch/full"
fi
rm -rf "$base_tree"
mv "$scratch/base" "$base_tree"
say "Linux $(<"$base_tree/.version") is in build/base"
