#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deb.sh [VARIABLE=VALUE...]: make build/perf-resolve_VERSION_ARCH.deb. It shares no path with
# Debian's linux-perf: all is under /usr/lib/perf-resolve, and the command is perf-resolve.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

package=perf-resolve
prefix=/usr/lib/$package
version=$(<"$base_tree/.version")+resolve$series_version
arch=$(dpkg --print-architecture)
work=$build/deb
root=$work/debian/$package
deb=$build/${package}_${version}_$arch.deb

add_public_names() {
	local completions=share/bash-completion/completions

	mkdir -p "$root"/usr/{bin,share/man/man1,share/doc,$completions}
	ln -s "../lib/$package/bin/perf" "$root/usr/bin/$package"
	ln -s "../../../lib/$package/share/man/man1/perf.1.gz" "$root/usr/share/man/man1/$package.1.gz"
	mv "$root$prefix/share/doc/$package" "$root/usr/share/doc"
	# Its names are changed so that linux-perf's completion can be loaded as well.
	sed -E -e 's/\b(__?perf)/\1_resolve/g' -e "s/(^type|_perf_resolve) perf\\b/\\1 $package/" \
		"$root$prefix/$completions/perf" >"$root/usr/$completions/$package"
	cat >"$root/usr/share/doc/$package/copyright" <<-EOF
		This is tools/perf of Linux $(<"$base_tree/.version"), with the $package series applied.
		Its licence is version 2 of the GNU General Public License, which is in
		/usr/share/common-licenses/GPL-2. Each source file names its own authors.
	EOF
}

# The 32-bit vdso readers are left out: they must not pull in a second libc.
depends() {
	touch "$work/debian/control"
	(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}" 2>shlibdeps.log) | sed 's/^shlibs:Depends=//' ||
		die "$(<"$work/shlibdeps.log")"
}

write_control() {
	local depends

	depends=$(depends)
	mkdir "$root/DEBIAN"
	cat >"$root/DEBIAN/control" <<-EOF
		Package: $package
		Version: $version
		Architecture: $arch
		Maintainer: ${DEBFULLNAME:-$package} <${DEBEMAIL:-$package@localhost}>
		Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
		Depends: $depends
		Recommends: binutils, bzip2, libdebuginfod1, man-db, python3
		Section: devel
		Priority: optional
		Description: Linux perf with exact symbols, source lines and call stacks
		 The perf profiler, with one layer that turns each sampled address into its
		 symbol, line and stack. It installs beside linux-perf. Run it as $package,
		 or put $prefix/bin first on the PATH to have it as perf.
	EOF
	(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
}

umask 022
rm -rf "$work"
mkdir -p "$root"
"$top/scripts/install.sh" $prefix "$root" ETC_PERFCONFIG=/etc/perfconfig "$@"

binaries=("$root$prefix"/{bin/perf,lib/*.so,libexec/perf-core/dlfilters/*.so})
# perf's own tests look for its symbols, so those stay.
strip --strip-debug "${binaries[@]}"
gzip -9n "$root$prefix"/share/man/man1/*
add_public_names
write_control
dpkg-deb --root-owner-group --build "$root" "$deb" >/dev/null
say "Install it with: sudo apt install ./build/${deb##*/}"
