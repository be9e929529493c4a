/* Subscripts that depend on data, as in x[column[e]]. A guard runs the part of the region that
 * computes them, and finds their least and greatest value for other guards to use. */
#ifndef SDFG_PASSES_SCANS_H
#define SDFG_PASSES_SCANS_H

#include "ir/walk.h"

/* Passes. The first adds a scan wherever one is safe and cheap beside the region, and the second
 * takes away those that no guard has come to need. */
const char *sdfg_add_scans(sdfg *g);
const char *sdfg_drop_scans(sdfg *g);

/* A pass. Replaces the Traps that are left by a guard that runs what leads to them. */
const char *sdfg_scan_for_traps(sdfg *g);

/* What a scan runs: `slice` computes `var`, and stores nothing. Sets the two ends. */
sdfg_stmt *sdfg_build_scan(sdfg *g, sdfg_stmt *slice, sdfg_var *var, sdfg_var *ends[2]);

#endif
