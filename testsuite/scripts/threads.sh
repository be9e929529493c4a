#!/bin/bash
# The runtime under ThreadSanitizer.
# shellcheck source=testsuite/scripts/common.sh
. "$(dirname "$0")/common.sh"

# GCC 12's sanitizers cannot place their memory under the widest address randomisation.
status=0
SDFG_THREADS=5 SDFG_PROFILE=1 setarch -R "$build/testsuite/core/pool" || status=$?
check "ThreadSanitizer finds no race" test "$status" = 0
