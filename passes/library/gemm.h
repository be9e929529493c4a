/* The meaning of a blas.gemm node. */
#ifndef SDFG_PASSES_GEMM_H
#define SDFG_PASSES_GEMM_H

#include "ir/walk.h"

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

#endif
