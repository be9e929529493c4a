#!/bin/bash
# Builds and runs gemm.c. Usage, in the build tree: [SIZES=...] gemm.sh CC...
set -euo pipefail
top=$(dirname "$0")/..
out=bench-output/gemm
mkdir -p $out
"$top/build-support/install-packages" libopenblas-dev

"$@" -O2 -I"$top" -fplugin=./sdfg.so -DORDERS=sdfg_orders -c "$top/bench/gemm-orders.c" -o $out/sdfg.o
"$@" -O2 -I"$top" -D_GNU_SOURCE "$top/bench/gemm.c" "$top/bench/gemm-orders.c" $out/sdfg.o -o $out/gemm \
    -lopenblas -lm

# OpenBLAS gives processors that are newer than itself its slowest kernels.
if grep -qw avx512bw /proc/cpuinfo; then
    export OPENBLAS_CORETYPE=SkylakeX
elif grep -qw avx2 /proc/cpuinfo; then
    export OPENBLAS_CORETYPE=Haswell
fi
export SDFG_THREADS=${SDFG_THREADS:-$(nproc)}
read -ra sizes <<<"${SIZES:-1000 1024 1333 1600 2000}"
SDFG_TARGET=cpu OPENBLAS_NUM_THREADS=$SDFG_THREADS $out/gemm "${sizes[@]}"
