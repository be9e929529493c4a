/* Moving invariant integers and pointers out of loops, so that they can be bounds and strides. */
#ifndef SDFG_PASSES_HOIST_H
#define SDFG_PASSES_HOIST_H

#include "passes/analysis/access.h"

/* Start it as {.g = g}, and keep it for as long as the region is being normalised. */
typedef struct {
    sdfg *g;
    SDFG_LIST(const sdfg_node *) loads; /* now in the entry */
    sdfg_set doubtful;                  /* inputs that may differ from what the original loads */
    int guards_in_entry;
    bool speculates; /* as a last resort: loads what the original may not, next to what it does */
} sdfg_hoister;

/* Returns whether anything moved. */
bool sdfg_hoist(sdfg_hoister *h);

/* Guards against stores to what the entry has loaded. Returns NULL, or why that is impossible. */
const char *sdfg_guard_hoisted_loads(const sdfg_hoister *h);

#endif
