#!/bin/sh
# Adds c++, which the compiled cases and torch.compile start. A cell is of use without it, so a
# base that has no apt, or cannot reach its packages, does not fail the build.
set -eu
cd /canitorch-builder
. ./settings
unset TMPDIR # apt downloads as a user of its own, who cannot write there

# Without Pattern-Only, apt reads a g++ that it cannot find as a regular expression.
apt_get() {
  DEBIAN_FRONTEND=noninteractive apt-get -qy --no-install-recommends -o APT::Cmd::Pattern-Only=1 \
    -o Acquire::http::Timeout="${UV_HTTP_TIMEOUT:-30}" -o Acquire::Retries=1 "$@"
}

command -v c++ || { apt_get update && apt_get install g++ && apt_get clean; } ||
  echo "This image has no c++, so what needs it will be not-run."
rm -rf /var/lib/apt/lists/*
