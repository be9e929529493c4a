/* Recovering loops. Its steps feed each other, so they run in rounds: a hoisted bound lets a loop
 * be counted, and a counted loop shows that the loads in it are safe to hoist. */
#include "passes/analysis/guards.h"
#include "passes/library/calls.h"
#include "passes/memory/temporaries.h"
#include "passes/normalize/hoist.h"
#include "passes/normalize/normalize.h"
#include "passes/normalize/propagate.h"

/* A round gets through at least one level of loops or of pointers. */
enum { MAX_ROUNDS = 16 };

/* Turns each `if (c) trap` into a guard, if the inputs settle it. */
static void discharge_traps(const sdfg_scope *region, sdfg_stmt *parent)
{
    sdfg *g = region->g;
    SDFG_EACH_CHILD (stmt, parent)
        if (sdfg_leads_to_trap(stmt) &&
            sdfg_assume(region, sdfg_not(g, sdfg_node_sym(g, stmt->value)), stmt,
                        stmt->first->last->reason) == SDFG_ASSUMED)
            sdfg_detach(stmt);
        else
            discharge_traps(region, stmt);
}

const char *sdfg_recover_loops(sdfg *g)
{
    sdfg_hoister hoister = {.g = g};

    bool unrolled = false;
    sdfg_allocate_local_arrays(g);
    for (int round = 1;; round++) {
        sdfg_propagate(g);
        sdfg_remove_dead_code(g, g->body);
        const char *refusal = round == 1 ? sdfg_remove_frees(g) : NULL;
        if (refusal)
            return refusal;
        sdfg_unwrap_indices(g);
        sdfg_scope region = sdfg_scope_of(g, g->body);
        discharge_traps(&region, g->body);
        if (round == MAX_ROUNDS)
            break;
        if (sdfg_hoist(&hoister))
            continue;
        if (unrolled || !(unrolled = sdfg_unroll_over_local_arrays(g)))
            break;
    }
    sdfg_scalarize_local_arrays(g);

    return sdfg_guard_hoisted_loads(&hoister);
}
