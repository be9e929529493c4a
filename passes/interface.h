/* How a region meets the program: its size test, its guards and its slots. */
#ifndef SDFG_PASSES_INTERFACE_H
#define SDFG_PASSES_INTERFACE_H

#include "passes/pipeline.h"

/* Makes the entry return, as early as it can, unless `condition` holds. */
void sdfg_add_size_test(sdfg *g, const sdfg_sym *condition);

/* The scans, and the guards that need them. Each version begins with them, since it has vectors and
 * threads and the check has not. */
sdfg_stmt *sdfg_write_scans(sdfg *g, sdfg_plan *plan);

/* Finishes the entry, writes the check, and gives out the slots. `estimates` has a sym or NULL for
 * each slot before SDFG_SLOT_FIRST_INPUT. */
void sdfg_build_interface(sdfg *g, const sdfg_sym *const *estimates, sdfg_plan *plan);

#endif
