/* Seeing a loop as a map or a fold, however it is spelled. */
#ifndef SDFG_PASSES_VIEW_H
#define SDFG_PASSES_VIEW_H

#include "passes/analysis/dependence.h"
#include "passes/analysis/scalars.h"
#include "passes/library/fold.h"

typedef struct {
    sdfg_fold fold;
    sdfg_var *target;     /* gets the value of a fold that stores nothing */
    sdfg_accesses stores; /* all to one place */
    bool shifts; /* a map but for its order: one loop that moves elements along their own array */
} sdfg_view;

/* `census` is that of the whole body. May add guards, even when it fails. */
bool sdfg_view_loop(sdfg_dependences *deps, const sdfg_census *census, sdfg_stmt *top,
                    sdfg_view *view);

/* Whether `root` has an operation that may raise an exception in one place, for a value that is
 * used further in. A view computes it only where it is used, so it is right but for the flags. */
bool sdfg_raises_early(const sdfg_stmt *root);

#endif
