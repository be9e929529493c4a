#!/bin/bash
# The runtime's settings, and programs that have to do without it.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
program=$tests/plugin/stencil.c

plain "$program" -o plain -lm && ./plain >expected
optimised "$program" -o program -lm

with() {
    prints expected "$2" env -u OMP_NUM_THREADS "$1" ./program
}
check "SDFG_THREADS" with SDFG_THREADS=3 'x3 threads'
check "OMP_NUM_THREADS" with OMP_NUM_THREADS=1 'x1 thread,'
check "a bad number of threads" with SDFG_THREADS=many 'ignoring SDFG_THREADS=many'
check "SDFG_TARGET=original" with SDFG_TARGET=original '5 calls, original'
check "SDFG_TARGET=cpu" with SDFG_TARGET=cpu 'no GPU: SDFG_TARGET is cpu'
check "a bad target" with SDFG_TARGET=fpga 'expected auto, cpu, cuda, hip or original'
check "the affinity mask" prints expected 'x1 thread,' env -u OMP_NUM_THREADS \
    taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)" ./program

silent() {
    ./program >/dev/null 2>errors && [[ ! -s errors ]]
}
check "nothing is printed unless asked" silent

mkdir moved && cp "$build/sdfg.so" "$build/libsdfg-rt.so.1" moved
plain -fplugin=moved/sdfg.so "$program" -o program -lm
check "the library is found beside the plugin" prints expected 'calls, avx' ./program
chmod o+w moved/libsdfg-rt.so.1
check "a library that others could replace is not used" prints expected 'is missing' ./program
rm moved/libsdfg-rt.so.1
check "the program runs without the library" prints expected 'is missing' ./program
