#!/bin/bash
# What becomes of calls of BLAS in each mode.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
source=$tests/plugin/nodes-blas-calls.c
forced=(-fplugin-arg-sdfg-force -fplugin-arg-sdfg-isa=generic)

calls_in() {
    cat "$1"/*.raised.json | grep -o '"dialect":"blas","name":"call"' | wc -l
}

stay() {
    optimised "${forced[@]}" -fplugin-arg-sdfg-dump=exact "$source" -o exact-program -lopenblas -lm &&
        (($(calls_in exact) == 13 && $(SDFG_PROFILE=1 ./exact-program 2>&1 | grep -c ' 64 calls, generic') == 13))
}
check "in exact mode they stay calls" stay

expand() {
    plain -ffast-math "$source" -o plain -lopenblas -lm && ./plain >expected &&
        optimised -ffast-math "${forced[@]}" -fplugin-arg-sdfg-dump=relaxed "$source" -o relaxed-program \
            -lopenblas -lm && prints expected '' ./relaxed-program && (($(calls_in relaxed) == 0)) &&
        (($(grep -c ' 64 calls, generic' profile) >= 13)) && grep -q '"name":"gemm"' relaxed/*-dgemm-*[0-9].json
}
check "in relaxed mode their loops give the same" expand

own_function() {
    cat >own.c <<'END'
#include <stdio.h>
void cblas_sscal(int n, float alpha, float *x, int step) { printf("%d %f %p %d", n, alpha, x, step); }
void f(int n, float *x) { for (int i = 0; i < n; i++) cblas_sscal(n, 2, x + i * n, 1); }
END
    optimised -ffast-math -fPIC "${forced[@]}" -fopt-info-loop-missed -S own.c 2>&1 |
        grep "it calls 'cblas_sscal' on line 3; recognised core.call"
}
check "a function that the program defines is not BLAS" own_function
