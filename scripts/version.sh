# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034

# The Linux release that the series applies to, and the Debian suite that ships its source.
base_release=7.3
base_suite=trixie-backports

series_version=0.1
