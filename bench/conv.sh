#!/bin/bash
# Builds and runs conv.c. Usage, in the build tree: conv.sh CC...
set -euo pipefail
top=$(dirname "$0")/..
out=bench-output/conv
mkdir -p $out
"$top/build-support/install-packages" libdnnl-dev

"$@" -O2 -I"$top" -fplugin=./sdfg.so -DCONVOLVE=sdfg_convolve -c "$top/bench/conv-layers.c" -o $out/sdfg.o
"$@" -O2 -I"$top" -D_GNU_SOURCE "$top/bench/conv.c" "$top/bench/conv-layers.c" $out/sdfg.o -o $out/conv \
    -ldnnl -lm

export SDFG_THREADS=${SDFG_THREADS:-$(nproc)}
SDFG_TARGET=cpu OMP_NUM_THREADS=$SDFG_THREADS $out/conv
