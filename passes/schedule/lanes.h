/* Private to the vectoriser: the vector form of one value. */
#ifndef SDFG_PASSES_LANES_H
#define SDFG_PASSES_LANES_H

#include "passes/analysis/bounds.h"
#include "passes/target.h"

enum { SDFG_MAX_COPIES = 4 };

/* A container for each copy of the body. */
typedef struct {
    sdfg_var *vars[SDFG_MAX_COPIES];
} sdfg_twins;

typedef struct {
    sdfg *g;
    const sdfg_target *target;
    int lanes, copies;
    sdfg_var *counter;
    const sdfg_sym *first; /* the counter's value in the first lane of the first copy */
    sdfg_set varying;      /* containers that differ between lanes */
    sdfg_twins *twins;     /* of those, by id */

    /* Where the vectoriser is. */
    sdfg_stmt *out;
    int copy;
    sdfg_twins mask;   /* the active lanes; NULL for all */
    bool needs_a_lane; /* code under the mask may run only if some lane is active */
} sdfg_lanes;

/* A bool becomes a mask, and a ptr a u64. */
sdfg_type sdfg_lane_type(const sdfg_lanes *v, sdfg_scalar scalar);
bool sdfg_differs(const sdfg_lanes *v, const sdfg_node *node);

/* The present copy's vector for a tree without CHOOSE, or its store, which is NULL if it took
 * one per lane. May append to `out` first. */
const sdfg_node *sdfg_spread(sdfg_lanes *v, const sdfg_node *node);
const sdfg_node *sdfg_blend(sdfg_lanes *v, const sdfg_node *mask, const sdfg_node *a,
                            const sdfg_node *b);
/* A new container, assigned at the end of `out`. */
sdfg_var *sdfg_keep(sdfg_lanes *v, const sdfg_node *value);

/* A load or a symbolic node, as one lane of the present copy sees it. */
const sdfg_node *sdfg_in_lane(sdfg_lanes *v, const sdfg_node *node, int lane);

/* Before the twins are made: unrolls the loops in which each lane walks along a row of its own,
 * with the loads of each chunk first. Returns whether there were any. */
bool sdfg_unroll_rows(const sdfg_lanes *v, sdfg_stmt *parent);
/* If `first` starts such loads, emits them all and returns how many there are; or else 0. */
int sdfg_load_transposed(sdfg_lanes *v, const sdfg_stmt *first);

#endif
