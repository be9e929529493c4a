/* Dependences through memory. What cannot be proved is assumed where a guard can check it. */
#ifndef SDFG_PASSES_DEPENDENCE_H
#define SDFG_PASSES_DEPENDENCE_H

#include "passes/analysis/overlap.h"
#include "passes/analysis/rows.h"

typedef struct {
    sdfg_scope region;
    sdfg_rows rows;
    struct isl_ctx *solver;
    int pairs; /* examined so far */
    /* Set when a question failed for want of a guard that the entry of its own loop could check. */
    bool needs_inner_guard;
} sdfg_dependences;

sdfg_dependences sdfg_open_dependences(sdfg *g);
/* After an edit that makes new containers. */
void sdfg_refresh_dependences(sdfg_dependences *deps);
void sdfg_close_dependences(sdfg_dependences *deps);

struct isl_ctx *sdfg_solver_of(sdfg_dependences *deps);

/* These return NULL, perhaps after adding guards; or else what stands in the way, adding none. */

/* That in one execution of `root`, which is or contains `loop`, no byte that an iteration of `loop`
 * writes is accessed at another value of its counter, or outside it. */
const char *sdfg_independent(sdfg_dependences *deps, const sdfg_stmt *root, const sdfg_stmt *loop);

/* That in one execution of `root`, no access in `a` shares a byte with one in `b` if either writes.
 * Given a `loop`, the same value of its counter may share; then `a` and `b` are one list. */
const char *sdfg_disjoint(sdfg_dependences *deps, const sdfg_stmt *root, const sdfg_stmt *loop,
                          sdfg_accesses a, sdfg_accesses b);

/* That in the situation, none of the accesses shares a byte with one in a later iteration of `loop`
 * if either writes. */
const char *sdfg_never_meet(sdfg_dependences *deps, const sdfg_stmt *loop, sdfg_accesses all,
                            sdfg_situation *situation, void *context);

#endif
