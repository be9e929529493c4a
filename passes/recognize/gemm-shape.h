/* The box or triangle that the three loops of a matrix product run over. */
#ifndef SDFG_PASSES_GEMM_SHAPE_H
#define SDFG_PASSES_GEMM_SHAPE_H

#include "passes/analysis/bounds.h"

typedef struct {
    const sdfg_sym *begin[3], *end[3]; /* of the smallest box around it: rows, columns, steps */
    const sdfg_sym *low, *high;        /* as in blas.gemm, counting from the box's corner */
    const sdfg_sym *untrimmed;         /* that the box has every iteration of the outer loop */
} sdfg_gemm_shape;

/* `loops` are those over rows, columns and steps, and `scope` that of the outermost. */
bool sdfg_find_gemm_shape(const sdfg_scope *scope, const sdfg_stmt *const *loops,
                          sdfg_gemm_shape *shape);

#endif
