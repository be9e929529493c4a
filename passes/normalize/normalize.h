/* Normalisation: from states and edges to counted loops with symbolic subscripts.
 * Each pass works on the region's body, and returns NULL or why the region must be dropped. */
#ifndef SDFG_PASSES_NORMALIZE_H
#define SDFG_PASSES_NORMALIZE_H

#include "ir/walk.h"

/* Replaces States by Ifs, Whiles and Breaks. */
const char *sdfg_structure(sdfg *g);

/* Writes addresses, bounds and tests in terms of inputs and counters, turns Whiles into Fors, loads
 * invariants in the entry, and turns the Traps that inputs settle into guards. Needs containers as
 * they are lifted. */
const char *sdfg_recover_loops(sdfg *g);

/* Drops what has no effect, and joins assignments into trees. */
const char *sdfg_simplify(sdfg *g);

/* Splits loops whose subscripts divide their counter. */
const char *sdfg_unflatten(sdfg *g);

/* A step of recovering loops: guards that indices do not wrap around, and drops the wraps. */
void sdfg_unwrap_indices(sdfg *g);

/* Two more steps of recovering loops. The first returns whether it changed anything, and wants the
 * addresses propagated again before the second. */
bool sdfg_unroll_over_local_arrays(sdfg *g);
void sdfg_scalarize_local_arrays(sdfg *g);

void sdfg_remove_dead_code(sdfg *g, sdfg_stmt *root);
/* Removes all but what decides whether a Trap is reached, and the values of `var` unless that is
 * NULL, given that memory stays as it is. */
void sdfg_keep_slice(sdfg *g, sdfg_stmt *root, sdfg_var *var);

/* A detached If for a CHOOSE. Each side has one assignment, to the same new container. */
sdfg_stmt *sdfg_as_branch(sdfg *g, const sdfg_node *choose);
/* Turns each CHOOSE in the children of `parent` into an If, at the place where it is evaluated. */
void sdfg_remove_choices(sdfg *g, sdfg_stmt *parent);

#endif
