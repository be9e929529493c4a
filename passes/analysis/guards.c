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
        if (earlier->condition == guard && !earlier->scanned)
            return SDFG_ASSUMED;
    if (g->guards.count == MAX_GUARDS)
        return SDFG_INEXPRESSIBLE;
    SDFG_PUSH(g->arena, g->guards, ((sdfg_guard){guard, .text = text}));
    return SDFG_ASSUMED;
}

static const sdfg_sym *typical_value(sdfg *g, const sdfg_atom *atom, void *unused)
{
    return atom->var ? sdfg_int(g, 100) : sdfg_map_arguments(g, atom, typical_value, unused);
}

bool sdfg_is_plausible(sdfg *g, const sdfg_sym *condition)
{
    return sdfg_equals(sdfg_map_atoms(g, condition, typical_value, NULL), 1);
}

bool sdfg_leads_to_trap(const sdfg_stmt *stmt)
{
    const sdfg_stmt *last = stmt->kind == SDFG_IF ? stmt->first->last : NULL;
    return last && last->kind == SDFG_TRAP && !stmt->last->first &&
           !sdfg_has_stmt(stmt, SDFG_BREAK);
}
