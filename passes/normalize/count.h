/* Counting the iterations of a While. */
#ifndef SDFG_PASSES_COUNT_H
#define SDFG_PASSES_COUNT_H

#include "passes/analysis/bounds.h"

/* A container that the top of a loop's body assigns: start + step * iterations so far. */
typedef struct {
    sdfg_stmt *copy; /* that assignment, from the merge container that carries the value */
    const sdfg_sym *start, *step;
    bool wraps;
} sdfg_induction;

typedef SDFG_LIST(sdfg_induction) sdfg_inductions;

const sdfg_sym *sdfg_induction_after(sdfg *g, const sdfg_induction *induction,
                                     const sdfg_sym *iterations);

/* An If at the top level of a While, whose first branch is assignments and a Break. */
typedef struct {
    sdfg_stmt *branch;
    const sdfg_sym *stays; /* the condition for not taking it, or NULL */
} sdfg_exit;

typedef SDFG_LIST(sdfg_exit) sdfg_exits;

bool sdfg_is_exit(const sdfg_stmt *stmt);

/* Makes the While a For, if those are all its exits and the inductions settle them. What that takes
 * for granted goes before it, as Traps; its last, partial iteration goes after it. Sets
 * *tests_last if there is none: the For then runs at least once, and what it assigns is read later.
 */
bool sdfg_count_loop(sdfg *g, sdfg_stmt *loop, sdfg_inductions inductions, sdfg_exits exits,
                     bool *tests_last);

#endif
