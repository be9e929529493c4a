#!/bin/bash
# The ways to compile and link, none of which needs another flag.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
program=$tests/plugin/gemm-forms.c
ran='calls?, avx'

plain "$program" -o plain -lm && ./plain >expected

builds_and_runs() {
    local pattern=$1
    shift
    optimised "$@" "$program" -o program -lm && prints expected "$pattern" ./program
}

check "-O1" builds_and_runs "$ran" -O1
check "-Os" builds_and_runs "$ran" -Os
check "-O3 with every warning" builds_and_runs "$ran" -O3 -Wall -Wextra -Werror
check "-g changes no code" builds_and_runs "$ran" -g -fcompare-debug
check "-flto" builds_and_runs "$ran" -flto
check "-masm=intel" builds_and_runs "$ran" -masm=intel
check "-no-pie" builds_and_runs "$ran" -fno-pie -no-pie
check "-static" builds_and_runs "" -static

in_shared_library() {
    optimised -fPIC -shared -Wl,-z,defs "$program" -o libprogram.so -lm &&
        plain -o program ./libprogram.so && prints expected "$ran" ./program
}
check "a shared library" in_shared_library

in_two_units() {
    optimised -Dmain=unused "$tests/plugin/stencil.c" -c -o other.o && builds_and_runs "$ran" other.o
}
check "two units with regions" in_two_units

same_code() {
    plain "$@" -S -o without.s && optimised "$@" -S -o with.s && cmp without.s with.s
}
echo 'float f(int n, float *x) { float s = 0; while (n--) x[n] = s = s / 2 + x[n]; return s; }' >chain.c
check "a file with no promising nest keeps its code" same_code chain.c
check "sanitised code is left alone" same_code -fsanitize=address "$program"

reproducible() {
    optimised -c "$program" -o first.o && optimised -c "$program" -o second.o && cmp first.o second.o
}
check "objects are reproducible" reproducible

fuses_once() {
    optimised -mfma "$program" -o fused -lm && SDFG_TARGET=original ./fused >unoptimised &&
        ! cmp -s unoptimised expected && prints unoptimised "$ran" ./fused
}
check "with FMA, versions and original fuse alike" fuses_once
