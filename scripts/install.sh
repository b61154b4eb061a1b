#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# install.sh PREFIX DESTDIR [VARIABLE=VALUE...]: link perf for PREFIX and copy it to DESTDIR/PREFIX.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=scripts/kbuild.sh
. "$top/scripts/kbuild.sh"

# make passes PREFIX=~/.local on as it is.
prefix=${1/#\~\//$HOME/} destdir=${2/#\~\//$HOME/}
shift 2
stage=$build/stage

# The prefix is compiled into perf through make and the shell.
[[ $prefix =~ ^/[[:alnum:]_./+@~-]*$ ]] ||
	die "PREFIX must be an absolute path of letters, digits and any of _ . + @ ~ -" "It is: $prefix"
prefix=$(realpath -ms "$prefix")
target=$destdir$prefix

check_target() {
	local folder=$target owner

	if owner=$(dpkg-query -S "$(realpath -m "$target/bin")/perf" 2>/dev/null); then
		die "$target/bin/perf belongs to the package $(tail -n 1 <<<"${owner%: *}")." \
			"Choose another PREFIX, or run make deb."
	fi
	while [ ! -e "$folder" ]; do folder=$(dirname "$folder"); done
	[ -w "$folder" ] || die "You cannot write to $folder." \
		"Run sudo make install, or choose a folder of yours: make install PREFIX=~/.local"
}

# perf's own rules mistake paths with spaces, so they install into build/stage.
fill_stage() {
	local root=$stage$prefix

	rm -rf "$stage"
	mkdir -p "$build/obj/Documentation"
	kbuild "$work_tree" "$build/obj" prefix="$prefix" DESTDIR="$stage" lib=lib \
		USE_ASCIIDOCTOR=1 KBUILD_BUILD_TIMESTAMP="@${SOURCE_DATE_EPOCH:-$(date +%s)}" \
		sysconfdir="$prefix/etc" "$@" install-bin install-man >"$build/install.log" 2>&1 ||
		die "$(tail -n 20 "$build/install.log")" "" "The whole log is build/install.log."

	# "trace" is too common a name to take.
	rm "$root/bin/trace"
	# bash-completion looks here, and not in PREFIX/etc.
	install -D -m 644 "$root/etc/bash_completion.d/perf" -t "$root/share/bash-completion/completions"
	rm -r "${root:?}/etc"
	# Helpers such as perf-archive call "perf", and this folder is first on their PATH.
	ln -s ../../bin/perf "$root/libexec/perf-core/perf"
	install -D -m 644 "$top"/Documentation/*.md -t "$root/share/doc/perf-resolve"
}

# After "sudo make install", the user must still be able to build.
give_back() { [ -O "$top" ] || [ "$(id -u)" != 0 ] || chown -hR --reference="$top" "$build"; }

trap give_back EXIT
umask 022
check_target
fill_stage "$@"
mkdir -p "$target"
# A perf that is running keeps its file.
cp -RP --remove-destination "$stage$prefix/." "$target"
say "Installed $target/bin/perf"
