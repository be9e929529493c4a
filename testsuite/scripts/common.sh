#!/bin/bash
# What the test scripts share. They start at the top of the build tree, and work in $scratch.
build=$PWD
tests=${srcdir:?}/testsuite
cd "${scratch:?}" || exit
read -ra cc <<<"${CC:?}"

check() {
    local what=$1
    shift
    if "$@" >&2; then echo "PASS: $what"; else echo "FAIL: $what"; fi
}

plain() {
    "${cc[@]}" -O2 -I"$tests/lib" "$@"
}

optimised() {
    plain -fplugin="$build/sdfg.so" -fchecking=2 "$@"
}

# fails_with PATTERN COMMAND...: it exits with 1 or 2, and says why.
fails_with() {
    local pattern=$1 status=0
    shift
    "$@" 2>message >/dev/null || status=$?
    cat message
    ((status == 1 || status == 2)) && grep -qE "$pattern" message
}

# prints FILE PATTERN COMMAND...: its output is the file's, and its profile matches.
prints() {
    local expected=$1 pattern=$2
    shift 2
    SDFG_PROFILE=1 "$@" >actual 2>profile && cat profile && cmp "$expected" actual &&
        { [[ -z $pattern ]] || grep -qE "$pattern" profile; }
}
