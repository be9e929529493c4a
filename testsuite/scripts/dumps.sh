#!/bin/bash
# Dumps, and reading them back with sdfg-opt.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
opt=$build/sdfg-opt

for name in gemm-forms masks loop-forms helpers; do
    optimised -fplugin-arg-sdfg-dump=dump -S "$tests/plugin/$name.c"
done
product=(dump/gemm-forms.c-scaled-*[0-9].json)
lifted=(dump/gemm-forms.c-scaled-*.lifted.json)

# Reading may number the syms anew, which changes neither the text nor a second reading.
round_trips() {
    for file in dump/*.json; do
        "$opt" --json "$file" >once.json && "$opt" --json once.json >twice.json &&
            cmp once.json twice.json &&
            cmp <(grep -oE '"(id|line|column|kind|name|bits|metadata)":[^,]*' "$file") \
                <(grep -oE '"(id|line|column|kind|name|bits|metadata)":[^,]*' once.json) || return
    done
}
check "every dump reads back whole" round_trips

shows() {
    local pattern=$1
    shift
    "$opt" "$@" >text && grep -qE "$pattern" text
}
check "a dump has the library node" shows 'blas.gemm\(rows: n' "${product[0]}"
check "a dump has the guards" shows "guard that 'c' and 'a' do not overlap" "${product[0]}"
check "a dump has the GPU source" grep -q __global__ "${product[0]%.json}.cu"
check "passes run without GCC" shows '^    map i' "${lifted[0]}" \
    --pass=structure --pass=recover-loops --pass=simplify --pass=find-maps
check "version 1 opens" shows 'blas.gemm\(rows: n' "$tests/scripts/version-1.json"

broken() {
    sed "$2" "${lifted[0]}" >broken.json && fails_with "$1" "$opt" broken.json
}
check "a later version" broken '\$\.version: expected format version 1' 's/"version":1/"version":2/'
check "a dangling container" broken 'body.*\.container: expected the number of a container' \
    's/"assignment"\([^{]*\)"container":[0-9]*/"assignment"\1"container":9999/'
check "an unknown operation" broken '\.op: expected a name' 's/"op":"mul"/"op":"frobnicate"/'
check "a wrong type" broken 'statement [0-9]+: ' 's/"kind":"tasklet","type":"f64"/"kind":"tasklet","type":"f32"/'
check "a truncated file" broken 'line [12], column [0-9]+: ' 's/^\(.\{99\}\).*/\1/'
check "a missing file" fails_with 'nowhere.json: No such file' "$opt" nowhere.json
check "an unknown pass" fails_with 'find-maps' "$opt" --pass=nothing "${lifted[0]}"
check "an unwritable dump folder" fails_with 'cannot write .*/dev/null/x' \
    optimised -fplugin-arg-sdfg-dump=/dev/null/x -S "$tests/plugin/masks.c"
