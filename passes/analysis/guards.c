#include "passes/analysis/guards.h"

/* Past this, checking would cost more than a region of modest size gains. */
enum { MAX_GUARDS = 200 };

sdfg_verdict sdfg_assume(const sdfg_scope *region, const sdfg_sym *condition, const sdfg_stmt *at,
                         const char *text)
{
    sdfg *g = region->g;
    const sdfg_sym *guard = sdfg_always(region, condition, at);
    int64_t holds;
    if (!guard)
        return SDFG_INEXPRESSIBLE;
    if (sdfg_is_constant(guard, &holds))
        return holds ? SDFG_ASSUMED : SDFG_REFUTED;
    SDFG_EACH (earlier, g->guards)
        if (earlier->condition == guard)
            return SDFG_ASSUMED;
    if (g->guards.count == MAX_GUARDS)
        return SDFG_INEXPRESSIBLE;
    SDFG_PUSH(g->arena, g->guards, ((sdfg_guard){guard, text, NULL}));
    return SDFG_ASSUMED;
}
