/* The axes of a fold, from the loops that it is seen in. */
#ifndef SDFG_PASSES_AXES_H
#define SDFG_PASSES_AXES_H

#include "passes/analysis/bounds.h"
#include "passes/library/fold.h"

typedef struct {
    sdfg_stmt *loop;
    bool is_step;
} sdfg_level;

typedef SDFG_LIST(sdfg_level) sdfg_levels;

/* Gives an axis for each loop to a fold whose trees are in terms of their counters. `scope` is that
 * of the outermost. */
bool sdfg_make_axes(const sdfg_scope *scope, sdfg_levels loops, sdfg_fold *fold);

/* Whether both tests hold. The second is evaluated only if the first does. */
const sdfg_node *sdfg_both(sdfg *g, const sdfg_node *first, const sdfg_node *second);

#endif
