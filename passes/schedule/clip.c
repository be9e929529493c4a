/*     map x in [a, b): if (x >= 0 && y < h) ...    =>    map x in [max(a, 0), b): if (y < h) ...
 */
#include "passes/analysis/bounds.h"
#include "passes/schedule/schedule.h"

/* Returns what is left to test. */
static const sdfg_sym *move_to_bounds(const sdfg_scope *scope, sdfg_stmt *map,
                                      const sdfg_sym *condition)
{
    sdfg *g = scope->g;
    const sdfg_atom *atom = sdfg_as_atom(condition);
    if (atom && atom->kind == SDFG_ATOM_AND) {
        const sdfg_sym *first = move_to_bounds(scope, map, atom->args[0]);
        return sdfg_known(g, sdfg_and(g, first, move_to_bounds(scope, map, atom->args[1])));
    }
    if (!atom || atom->kind != SDFG_ATOM_GE0 || !condition->computable)
        return condition;
    const sdfg_sym *slope = sdfg_slope(g, atom->args[0], map->var),
                   *rest = sdfg_replace(g, atom->args[0], map->var, sdfg_int(g, 0));
    const sdfg_sym **end = sdfg_equals(slope, 1) ? &map->begin : &map->end;
    const sdfg_sym *tighter = end == &map->begin ? sdfg_max(g, *end, sdfg_times(g, rest, -1))
                                                 : sdfg_min(g, *end, sdfg_plus(g, rest, 1));
    if (!tighter || sdfg_varies(scope, rest) || !(sdfg_equals(slope, 1) || sdfg_equals(slope, -1)))
        return condition;
    *end = tighter;
    return sdfg_int(g, 1);
}

void sdfg_clip(sdfg *g, sdfg_stmt *map)
{
    sdfg_scope scope = sdfg_scope_of(g, map);
    for (sdfg_stmt *branch = map->first;
         branch && !branch->next && branch->kind == SDFG_IF && branch->value->sym;) {
        bool negated = !branch->first->first;
        if (!negated && branch->last->first)
            return;
        const sdfg_sym *left = move_to_bounds(
            &scope, map, negated ? sdfg_not(g, branch->value->sym) : branch->value->sym);
        branch->value = sdfg_symbolic(g, SDFG_BOOL, negated ? sdfg_not(g, left) : left);
        branch = (negated ? branch->last : branch->first)->first;
    }
}
