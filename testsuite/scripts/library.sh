#!/bin/bash
# The installed C library, and the example built against it alone.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
root=$PWD/root

builds() {
    local flags
    MAKEFLAGS='' make -s -C "$build" install DESTDIR="$root" &&
        cp "$tests/../examples/polynomial.c" . &&
        read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$root pkg-config --cflags --libs "$(find "$root" -name sdfg.pc)") &&
        "${cc[@]}" -std=c11 -Wall -Wextra -Werror polynomial.c "${flags[@]}" -o polynomial
}
check "the example builds outside the tree" builds

runs() {
    ./polynomial built.json compiled.json >out && grep -F 'example.polynomial(coefficients: 2 -3 5' out &&
        grep -x 'threaded, vectorised' out && grep -F '"coefficients":"2 -3 5"' built.json
}
check "its node is saved, loaded and expanded" runs

computes() {
    "$(find "$root" -name sdfg-opt)" compiled.json --part=avx2 --run --set=n=1000 \
        '--set=x=f64[1000]:0,1,2,-1' '--set=y=f64[1000]' | grep '^y = 5 4 7 10 '
}
check "the expansion gives the polynomial" computes
check "another program does not know the node" fails_with 'name: expected a node' "$build/sdfg-opt" built.json

exports() {
    nm --extern-only --defined-only "$(find "$root" -name libsdfg.a)" | grep -E '^[0-9a-f]+ ' >names &&
        grep -q ' sdfg_create$' names && ! grep -v ' sdfg_' names
}
check "every exported name starts with sdfg_" exports
