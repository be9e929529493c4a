/* Finding the Maps in one piece of the body, for passes that make new loops. */
#ifndef SDFG_PASSES_MAPS_H
#define SDFG_PASSES_MAPS_H

#include "passes/analysis/dependence.h"

/* Returns NULL, or the obstacle of a loop that lacks only a guard that a region of its own could
 * have. */
const char *sdfg_mark_maps(sdfg_dependences *deps, sdfg_stmt *root);

/* A pass. Offers `transform` each For that is in no Map, outermost first, and goes on inside those
 * that it declines by returning false. The guards that it added then are taken back. */
const char *sdfg_free_loops(sdfg *g, bool (*transform)(sdfg_dependences *deps, sdfg_stmt *loop));

/* Defers the ordered part of one For; if `whole`, until all of the rest has run. Returns whether it
 * has. */
bool sdfg_defer_loop(sdfg_dependences *deps, sdfg_stmt *loop, bool whole);

#endif
