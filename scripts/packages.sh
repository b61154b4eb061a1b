#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# packages.sh GROUP...: install the missing Debian packages of each group in packages.list.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

# Elsewhere the user installs the equivalents, and the build says which library it lacks.
[ -e /etc/debian_version ] || exit 0

# An entry is PACKAGE, or PACKAGE:COMMAND where any COMMAND on the PATH will do.
entries() {
	local group

	for group; do
		awk -v group="$group" -v arch="$(dpkg --print-architecture)" \
			'$1 == group || $1 == group "-" arch { $1 = ""; print }' "$top/scripts/packages.list"
	done
}

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
cross=$(grep -E '^gcc-[0-9]+-.*-linux-gnu' <<<"$installed" | grep -v x86-64 || true)
missing=()
for entry in $(entries "$@"); do
	[[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null && continue
	# apt would remove the cross compilers to make room for it.
	[[ $entry == gcc-multilib && $cross ]] && continue
	grep -qxF "${entry%:*}" <<<"$installed" || missing+=("${entry%:*}")
done
[ ${#missing[@]} -gt 0 ] || exit 0

install="apt-get update && apt-get install -y --no-install-recommends ${missing[*]}"
as_root=()
if [ "$(id -u)" != 0 ]; then
	as_root=(sudo)
	sudo -n true 2>/dev/null || { [ -t 0 ] && command -v sudo >/dev/null && sudo -v; } ||
		die "Some packages are missing. Run this as root, then try again:" "" "  $install"
fi

say "Installing ${missing[*]}"
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive sh -c "$install" >&2 ||
	die "The installation failed. Mend what apt reports above, or run this as root:" "" "  $install"
