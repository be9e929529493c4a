/* A fold of two operands, in the terms of a convolution. A matrix product is one whose input does
 * not slide, and a pooling one with no filter. */
#ifndef SDFG_PASSES_CONTRACTION_H
#define SDFG_PASSES_CONTRACTION_H

#include "passes/library/fold.h"

typedef struct {
    sdfg_fold fold;
    /* Its indices, by whether only the input depends on them, only the filter, or both or neither.
     */
    sdfg_axes pixels, filters, batch;
    const sdfg_node *input, *filter; /* the filter may be NULL */
    sdfg_var *a, *b;                 /* stand for those two */
    const sdfg_node *update;         /* on them and the sum; it loads nothing and uses no axis */
    bool slides;
} sdfg_contraction;

bool sdfg_find_operands(sdfg *g, const sdfg_fold *fold, sdfg_contraction *c);

/* Whether the strides of an operand look like those of a window that the indices move over it. */
bool sdfg_slides(sdfg *g, const sdfg_node *operand, const sdfg_fold *fold);

/* Joins those axes of a group that every tree of the fold sees as one; steps only if adjacent. */
void sdfg_join_axes(sdfg *g, sdfg_contraction *c, sdfg_axes *group);

#endif
