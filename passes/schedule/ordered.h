/* The part of a loop that has to run in order: what carries values from one iteration to the next,
 * and all that depends on it. */
#ifndef SDFG_PASSES_ORDERED_H
#define SDFG_PASSES_ORDERED_H

#include "passes/analysis/dependence.h"
#include "passes/analysis/scalars.h"

typedef struct {
    sdfg_stmt *loop;
    sdfg_set carried; /* the containers that outlive an iteration */
    sdfg_set vars;    /* those, and all others that are assigned in order */
    sdfg_set bases;   /* of the stores that run in order */
} sdfg_ordered;

/* `loop` has no CHOOSE. `whole` is the census of what is around it. May add guards. */
sdfg_ordered sdfg_find_ordered(sdfg_dependences *deps, const sdfg_census *whole, sdfg_stmt *loop);

/* Whether the tree reads one of those containers, or loads from one of those bases. */
bool sdfg_needs_order(const sdfg_ordered *o, const sdfg_node *node);
/* Whether all of the statement, with everything in it, runs in order. */
bool sdfg_is_ordered(const sdfg_ordered *o, const sdfg_stmt *stmt);

#endif
