#!/bin/bash
# Each node that the tests in plugin/nodes-*.c raise, without GCC: it reads back whole, and it and its
# expansions compute what the lifted loops do.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
opt=$build/sdfg-opt

for source in "$tests"/plugin/nodes-*.c; do
    optimised -fplugin-arg-sdfg-force -fplugin-arg-sdfg-isa=avx2 -fplugin-arg-sdfg-dump=dump \
        -fexceptions -S "$source"
done
exec "${PYTHON:-python3}" -B "$tests/scripts/nodes.py" "$opt" dump
