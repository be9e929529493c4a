#include "passes/target.h"

const sdfg_target sdfg_targets[SDFG_ISA_COUNT] = {
    [SDFG_ISA_GENERIC] = {"generic", 16, 16, 0},
    [SDFG_ISA_AVX2] = {"avx2", 32, 16, 4},
    [SDFG_ISA_AVX512] = {"avx512", 64, 32, 1},
};
