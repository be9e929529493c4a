/* Matrix products: raising them to blas.gemm nodes, and expanding those for the CPU. */
#ifndef SDFG_PASSES_GEMM_H
#define SDFG_PASSES_GEMM_H

#include "passes/library/expand.h"

/* Needs Maps marked. The column is the one along which the result's elements are closest. */
const char *sdfg_recognize_gemms(sdfg *g);

/* What the node means, as a detached Map over rows, Map over columns and For over steps. */
sdfg_stmt *sdfg_gemm_loops(sdfg *g, const sdfg_node *gemm);

/* Whether `low` or `high` may leave elements out. */
bool sdfg_gemm_is_triangular(sdfg *g, const sdfg_node *gemm);
/* The columns [ends[0], ends[1]) that a row has. */
void sdfg_gemm_columns(sdfg *g, const sdfg_node *gemm, const sdfg_sym *row,
                       const sdfg_sym *ends[2]);

/* The parts of a node, for a given row, column and step. */
typedef struct {
    const sdfg_sym *row, *column, *step;
    const sdfg_node *sum, *a, *b; /* what stands for these containers */
} sdfg_gemm_point;

/* A node attribute of `gemm` at a point. Fields that it does not use may be NULL. */
const sdfg_node *sdfg_gemm_part(sdfg *g, const sdfg_node *gemm, int attribute, sdfg_gemm_point at);

#define SDFG_GEMM_USES                                                                             \
    {                                                                                              \
        [SDFG_GEMM_LEFT] = SDFG_USE_READ, [SDFG_GEMM_RIGHT] = SDFG_USE_READ,                       \
        [SDFG_GEMM_START] = SDFG_USE_READ, [SDFG_GEMM_RESULT] = SDFG_USE_READ_WRITE                \
    }

extern const sdfg_expander sdfg_packed_gemm, sdfg_plain_gemm;

#endif
