#!/bin/bash
# Builds demo.c with and without the plugin, and runs both. Usage, in the build tree: demo.sh CC...
set -euo pipefail
exec 2>&1
here=$(dirname "$0")
build=$PWD
out=$build/bench-output/demo
mkdir -p "$out"
cd "$here"

echo "$* -O2 demo.c"
"$@" -O2 demo.c -o "$out/plain"
echo "$* -O2 -fplugin=sdfg.so -fopt-info-loop-optimized demo.c"
"$@" -O2 -fplugin="$build/sdfg.so" -fopt-info-loop-optimized demo.c -o "$out/sdfg" 2>&1 |
    sed -n 's/^.*sdfg:/    &/p'

TIMEFORMAT='Without the plugin: %R s'
time "$out/plain" >"$out/plain.txt"
TIMEFORMAT='With the plugin:    %R s'
time "$out/sdfg" >"$out/sdfg.txt"
cmp "$out/plain.txt" "$out/sdfg.txt"
echo "The outputs are identical."
