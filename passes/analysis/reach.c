#include "passes/analysis/reach.h"

static bool may_stop(const sdfg_stmt *stmt)
{
    return sdfg_has_stmt(stmt, SDFG_TRAP) || sdfg_has_stmt(stmt, SDFG_BREAK);
}

static const sdfg_sym *counter_in(sdfg *g, const sdfg_stmt *loop, int corner)
{
    return corner & 1 ? sdfg_plus(g, loop->end, -1) : loop->begin;
}

const sdfg_sym *sdfg_reached(sdfg *g, const sdfg_stmt *stmt, int corner)
{
    const sdfg_sym *condition = sdfg_int(g, 1);
    for (; stmt->parent; stmt = stmt->parent) {
        const sdfg_stmt *parent = stmt->parent;
        for (const sdfg_stmt *earlier = stmt->prev; earlier; earlier = earlier->prev)
            if (may_stop(earlier))
                return NULL;
        if (parent->kind == SDFG_IF || ((corner & 1) && sdfg_has_stmt(parent, SDFG_TRAP)))
            return NULL;
        if (!sdfg_is_counted(parent))
            continue;
        condition =
            sdfg_and(g, sdfg_replace(g, condition, parent->var, counter_in(g, parent, corner)),
                     sdfg_lt(g, parent->begin, parent->end));
        corner >>= 1;
    }
    return sdfg_sym_any(condition, sdfg_is_not_input, NULL) ? NULL : condition;
}

const sdfg_sym *sdfg_in_corner(sdfg *g, const sdfg_stmt *stmt, int corner, const sdfg_sym *sym)
{
    while ((stmt = stmt->parent))
        if (sdfg_is_counted(stmt)) {
            sym = sdfg_replace(g, sym, stmt->var, counter_in(g, stmt, corner));
            corner >>= 1;
        }
    return sym;
}
