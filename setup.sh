#!/bin/bash
# Installs what is missing and builds into build/; then runs the demonstration or the tests.
set -euo pipefail
cd "$(dirname "$0")"

usage="Usage: ./setup.sh [demo | check]"
action=${1-build}
if (($# > 1)) || [[ ! $action =~ ^(build|demo|check)$ ]]; then
    echo "$usage" >&2
    exit 2
fi

build-support/install-packages gcc
major=$("${CC:-gcc}" -dumpversion | cut -d. -f1)
build-support/install-packages "gcc-$major-plugin-dev" g++ make autoconf automake \
    libgmp-dev libisl-dev libjansson-dev dejagnu python3 graphviz pkgconf libopenblas-dev

[[ -x configure ]] || autoreconf -i
mkdir -p build
if [[ ! -f build/Makefile ]]; then
    # shellcheck disable=SC2086 # The variable holds several options.
    (cd build && ../configure --quiet ${CONFIGURE_FLAGS-})
fi
make -s -C build -j"$(nproc)"
[[ $action == build ]] || make -s -C build -j"$(nproc)" "$action"
