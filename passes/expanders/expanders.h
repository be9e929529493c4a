/* The expanders of nests, and the passes that call them. */
#ifndef SDFG_PASSES_EXPANDERS_H
#define SDFG_PASSES_EXPANDERS_H

#include "passes/library/contraction.h"
#include "passes/library/expand.h"

#define SDFG_GEMM_USES                                                                             \
    {                                                                                              \
        [SDFG_GEMM_LEFT] = SDFG_USE_READ, [SDFG_GEMM_RIGHT] = SDFG_USE_READ,                       \
        [SDFG_GEMM_START] = SDFG_USE_READ, [SDFG_GEMM_RESULT] = SDFG_USE_READ_WRITE                \
    }
#define SDFG_FOLD_USES                                                                             \
    {                                                                                              \
        [SDFG_FOLD_TAKEN] = SDFG_USE_READ, [SDFG_FOLD_RESULT] = SDFG_USE_READ_WRITE,               \
        [SDFG_FOLD_START] = SDFG_USE_READ, [SDFG_FOLD_UPDATE] = SDFG_USE_READ                      \
    }

/* For any target: the loops that a nest was raised from, or else those that its attributes
 * describe. The list ends with NULL. */
extern const sdfg_expander *const sdfg_loop_expanders[];
/* The second kind alone. */
extern const sdfg_expander *const sdfg_plain_expanders[];

/* For any target: a blas.gemm node, directly or on the windows copied into rows. */
extern const sdfg_expander sdfg_as_gemm, sdfg_im2row;

/* For any target: convolutions that gather, for one that scatters. */
extern const sdfg_expander sdfg_gather;

/* For a processor. */
extern const sdfg_expander sdfg_packed_gemm, sdfg_direct_conv, sdfg_depthwise_conv;

/* The operands of the node, if its sums may run in any order; or else why not. */
const char *sdfg_open_contraction(const sdfg_expansion *x, sdfg_contraction *c);
/* Appends a blas.gemm node in Maps. Returns NULL, or why it cannot. */
const char *sdfg_append_gemm(const sdfg_expansion *x, sdfg_stmt *parent, sdfg_contraction c);

/* Passes. The first leaves only products and windows as nodes. The second leaves only those that a
 * processor's expanders take. */
const char *sdfg_expand_nodes(sdfg *g);
const char *sdfg_expand_windows(sdfg *g);

/* Expands every nest in `root` for a processor, or if `target` is NULL into loops. */
const char *sdfg_expand_nests(sdfg *g, sdfg_stmt *root, const sdfg_target *target,
                              int64_t *scratch_bytes);

#endif
