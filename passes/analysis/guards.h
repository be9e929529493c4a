/* Assumptions, to be checked once when the region is entered. */
#ifndef SDFG_PASSES_GUARDS_H
#define SDFG_PASSES_GUARDS_H

#include "passes/analysis/bounds.h"

typedef enum {
    SDFG_ASSUMED,
    SDFG_REFUTED,      /* the guard could never pass */
    SDFG_INEXPRESSIBLE /* the inputs do not settle it */
} sdfg_verdict;

/* Adds a guard under which `condition` holds whenever `at` starts. `region` is the scope of the
 * body. Lowering the count of the region's guards takes assumptions back. */
sdfg_verdict sdfg_assume(const sdfg_scope *region, const sdfg_sym *condition, const sdfg_stmt *at,
                         const char *text);

/* Whether a condition holds when every container has the same large value. A guard that fails then
 * is likely to fail always. */
bool sdfg_is_plausible(sdfg *g, const sdfg_sym *condition);

/* Whether it is a branch with one side, which ends in a Trap. */
bool sdfg_leads_to_trap(const sdfg_stmt *stmt);

#endif
