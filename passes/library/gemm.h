/* Matrix products: raising them to blas.gemm nodes, and expanding those for the CPU. */
#ifndef SDFG_PASSES_GEMM_H
#define SDFG_PASSES_GEMM_H

#include "passes/library/expand.h"

/* Needs Maps marked. The column is the one along which the result's elements are closest. */
void sdfg_recognize_gemms(sdfg *g);

/* What the node means, as a detached Map over rows, Map over columns and For over steps. */
sdfg_stmt *sdfg_gemm_loops(sdfg *g, const sdfg_node *gemm);

extern const sdfg_expander sdfg_packed_gemm, sdfg_plain_gemm;

#endif
