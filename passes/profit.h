/* Whether a region is worth having, and what it gains. */
#ifndef SDFG_PASSES_PROFIT_H
#define SDFG_PASSES_PROFIT_H

#include "ir/walk.h"

/* These look at a body with its Maps found. The first two return NULL, or a reason. */
const char *sdfg_lacks_parallelism(sdfg *g);
const char *sdfg_not_worth_it(sdfg *g);
/* Whether most of its time goes to Maps, Reduces and matrix products. */
bool sdfg_is_mostly_parallel(sdfg *g, const sdfg_stmt *stmt);
/* The condition on the inputs for the versions to repay entering them. `plain` is a copy of the
 * body from before it was scheduled, whose bounds are quick to compute. */
const sdfg_sym *sdfg_large_enough(sdfg *g, const sdfg_stmt *plain);

typedef struct {
    bool fused, interchanged, tiled, vectors, threads, needs_threads;
    const char *words; /* of other passes, each after a comma */
} sdfg_gains;

/* Adds those of a version that is scheduled, but not yet expanded. */
void sdfg_note_gains(sdfg *g, const sdfg_stmt *version, sdfg_gains *gains);
bool sdfg_gains_need_threads(const sdfg_gains *gains);
/* For the remark; NULL if there are none. */
const char *sdfg_describe_gains(sdfg *g, const sdfg_gains *gains);

#endif
