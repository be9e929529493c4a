#!/bin/bash
# Stored graphs through every pass and the interpreter, with no GCC, under ASan and UBSan.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"
graphs=$tests/graphs

# GCC 12's sanitizers cannot place their memory under the widest address randomisation. A message
# ends the program at once, so only its successes are held to account for their memory.
opt() {
    ASAN_OPTIONS=exitcode=99:detect_leaks=${leaks-1} setarch -R "$build/testsuite/core/sdfg-opt" "$@"
}

refuses() {
    leaks=0 fails_with "$1" opt "${@:2}"
}

prints_line() {
    opt "${@:2}" >text && grep -xE "$1" text
}

# same_after GRAPH PASS PATTERN INPUT...: the pass changes the graph to match, and neither it nor
# any version changes the results.
same_after() {
    local graph=$graphs/$1.json pass=$2 pattern=$3 inputs=("${@:4}") before part
    inputs=("${inputs[@]/#/--set=}")
    before=$(opt --help | grep -B1 -x "  $pass" | head -1)
    opt "$graph" --run "${inputs[@]}" >expected && [[ -s expected ]] &&
        opt "$graph" --through="${before// /}" --json >before.json &&
        ! opt before.json | grep -E "$pattern" &&
        opt before.json --pass="$pass" | grep -E "$pattern" &&
        opt before.json --pass="$pass" --run "${inputs[@]}" | cmp - expected &&
        opt "$graph" --compile --json >whole.json || return
    for part in generic avx2 avx512; do
        opt whole.json --part=$part --run "${inputs[@]}" | cmp - expected || return
    done
}

while read -r graph pass pattern inputs; do
    # shellcheck disable=SC2086 # Several words, which are no patterns for file names.
    (set -f && check "$pass on $graph" same_after "$graph" "$pass" "$pattern" $inputs)
done <<'END'
product recover-loops for.k n=9 m=11 a=f32[99] b=f32[121] c=f32[99]
product simplify add\(.*mul\( n=9 m=11 a=f32[99] b=f32[121] c=f32[99]
product find-maps map.j n=9 m=11 a=f32[99] b=f32[121] c=f32[99]
product raise-nodes tensor.matmul n=13 m=37 a=f32[481] b=f32[1369] c=f32[481]
product expand-nodes blas.gemm n=13 m=37 a=f32[481] b=f32[1369] c=f32[481]
tables raise-nodes core.with n=13 a=f64[13][13] b=f64[13][13] c=f64[13][13]
decode unflatten ^.{8}for.t n=21 m=19 x=f32[399] y=f32[399]
rows guard-row-tables rows_apart n=20 a=f64[20][20] s=f64[20] q=f64[20]
rows distribute map.i n=20 a=f64[20][20] s=f64[20] q=f64[20]
rows promote-accumulators q\.[0-9]+.=.add n=20 a=f64[20][20] s=f64[20] q=f64[20]
rows tile map.strip n=20 a=f64[20][20] s=f64[20] q=f64[20]
gather add-scans be.scanned n=9 m=21 at=i32[9] x=f32[168] y=f32[189]
paths peel for.part n=70 k=33 a=i32[70]
sweep wavefronts for.wave n=70 m=300 a=f64[21000]
scratch privatize alloca n=5 m=21 a=f32[105] t=f32[21]
count histograms map.chunk n=3000 x=u8[3000] bins=i32[8]
sum defer for.block n=17000 x=f64[17000]
search skim reduce.i n=1000 x=f32[1000]
edges split-interiors for.side n=130 m=3 x=f32[390] y=f32[390]
END

product=("$graphs/product.json" --run --set=n=1 --set=m=2 '--set=a=f32[2]:1,2' '--set=b=f32[4]:3,4,5,6')
check "the interpreter multiplies" prints_line 'c = 13.5 15' "${product[@]}" '--set=c=f32[2]:0.5,-1'
check "the interpreter finds a maximum" prints_line 'at\.[0-9]+ = 2' "$graphs/search.json" --run \
    --set=n=5 '--set=x=f32[5]:1,nan,7,7,-3'
check "arrays may overlap" prints_line 'a = 94 126' "${product[@]}" --set=c=a+0
check "a guard that fails" refuses "guard that 'c' and 'a' do not overlap fails" "${product[@]}" \
    --set=c=a+0 --through=find-maps
check "a stray access" refuses "line 3: it accesses byte 4 of 'c', which has 4" "${product[@]}" \
    '--set=c=f32[1]'
check "a missing input" refuses "the input 'c\.[0-9]+' has no value" "${product[@]}"
check "an unknown input" refuses "no input 'z'" "${product[@]}" --set=z=1
check "a number that does not fit" refuses "a value of type i32" "${product[@]}" --set=n=4000000000
check "an array past the limit" refuses "limit of 1 GiB" "${product[@]}" '--set=c=f64[999999999]'

# Maps run backwards, which shows one that is none.
false_map() {
    local inputs=(--run --set=n=4 --set=m=4 '--set=a=f64[16]')
    opt "$graphs/sweep.json" --through=simplify --json | sed 's/"kind":"for"/"kind":"map"/g' >false.json &&
        opt false.json "${inputs[@]}" >actual && ! opt "$graphs/sweep.json" "${inputs[@]}" | cmp - actual
}
check "a false Map changes the results" false_map

respelled() {
    python3 -m json.tool --sort-keys "$graphs/product.json" |
        sed 's/"line": \([0-9]*\)/"line": \1.0e0/; s/"name": "a"/"name": "\\u0061"/; s/$/\r/' >other.json &&
        cmp <(opt --json other.json) <(opt --json "$graphs/product.json")
}
check "another spelling reads the same" respelled

too_deep() {
    printf '%5000s' '' | tr ' ' '[' >deep.json && refuses 'maximum parsing depth' deep.json
}
check "nesting past the limit" too_deep

draws() {
    sed 's/"name":"a"/"name":"<b>\\"\\\\N\&lt;"/g' "$graphs/product.json" >odd.json &&
        opt odd.json --through=find-maps --dot | dot -Tsvg >drawing.svg &&
        grep -F '&lt;b&gt;&quot;\N&amp;lt;.' drawing.svg && grep '>map j' drawing.svg && grep '>mul<' drawing.svg
}
check "Graphviz draws it, with names as text" draws
