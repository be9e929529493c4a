/* Whether two subscripts can meet, asked of isl. */
#ifndef SDFG_PASSES_OVERLAP_H
#define SDFG_PASSES_OVERLAP_H

#include "passes/analysis/dimensions.h"

/* A solver with a quota of operations for its whole life. Past that, everything may meet. */
struct isl_ctx *sdfg_open_solver(void);
void sdfg_close_solver(struct isl_ctx *solver);

/* Whether the indices of the pair can meet in one execution of the scope: at different values of
 * `counter`, unless that is NULL. */
bool sdfg_may_meet(struct isl_ctx *solver, const sdfg_scope *scope, const sdfg_pair *pair,
                   sdfg_var *counter);

#endif
