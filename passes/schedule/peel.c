/* Peeling: where one iteration writes what the others read, the iterations before it are
 * independent, and so are those after it.
 *
 *     for i: a[i] = f(a[i], a[k])    =>    for part in [0, k), [k, k + 1), [k + 1, n): map i in
 * part
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/dimensions.h"
#include "passes/analysis/guards.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

/* The iteration in which a store that the loop moves reaches a load that it does not; or NULL. */
static const sdfg_sym *meeting_point(const sdfg_dependences *deps, const sdfg_scope *scope,
                                     const sdfg_access *store, const sdfg_access *load)
{
    sdfg *g = scope->g;
    sdfg_var *counter = scope->root->var;
    sdfg_access a = sdfg_in_row_array(g, &deps->rows, *store),
                b = sdfg_in_row_array(g, &deps->rows, *load);
    sdfg_pair pair;
    if (!a.writes || b.writes || a.memlet->base != b.memlet->base ||
        !sdfg_mentions(a.memlet->offset, counter) ||
        !sdfg_recover_dimensions(&deps->region, &a, &b, true, &pair))
        return NULL;
    for (int d = 0; d < pair.count; d++) {
        const sdfg_sym *const *index = pair.dimensions[d].index;
        const sdfg_sym *slope = sdfg_slope(g, index[0], counter), *rest;
        const sdfg_sym *gap =
            sdfg_sub(g, index[1], sdfg_replace(g, index[0], counter, sdfg_int(g, 0)));
        if (!slope || sdfg_equals(slope, 0) || !gap || sdfg_varies(scope, gap))
            continue;
        const sdfg_sym *point = sdfg_quotient(g, gap, slope, &rest);
        if (sdfg_equals(rest, 0) && !sdfg_varies(scope, point))
            return point;
    }
    return NULL;
}

typedef struct {
    sdfg *g;
    const sdfg_sym *past; /* how far an iteration is past the point */
    bool after;
} side;

static int on_one_side(void *context, const sdfg_stmt *first, const sdfg_stmt *second,
                       sdfg_inequality *all)
{
    const side *s = context;
    const sdfg_sym *zero = sdfg_int(s->g, 0);
    (void)first, (void)second;
    all[0] = s->after ? (sdfg_inequality){{sdfg_plus(s->g, s->past, -1), zero}}
                      : (sdfg_inequality){{zero, sdfg_sub(s->g, sdfg_int(s->g, -1), s->past)}};
    return 1;
}

static bool frees(sdfg_dependences *deps, const sdfg_stmt *loop, sdfg_accesses all,
                  const sdfg_sym *point)
{
    sdfg *g = deps->region.g;
    side s = {g, sdfg_sub(g, sdfg_symbol(g, loop->var), point), false};
    if (!s.past || !point->computable || sdfg_never_meet(deps, loop, all, on_one_side, &s))
        return false;
    s.after = true;
    const sdfg_sym *has_successor = sdfg_lt(g, point, sdfg_int(g, INT64_MAX - 2));
    return !sdfg_never_meet(deps, loop, all, on_one_side, &s) &&
           sdfg_assume(&deps->region, has_successor, loop, "an index does not wrap around") ==
               SDFG_ASSUMED;
}

static void peel(sdfg *g, sdfg_stmt *loop, const sdfg_sym *point)
{
    g->here = loop->source;
    sdfg_stmt *parts = sdfg_new_loop(g, SDFG_FOR, "part", sdfg_int(g, 0), sdfg_int(g, 3));
    const sdfg_sym *part = sdfg_symbol(g, parts->var);
    const sdfg_sym *cut = sdfg_add(g, point, part);
    loop->begin = sdfg_known(
        g, sdfg_max(g, loop->begin, sdfg_select(g, part, sdfg_plus(g, cut, -1), loop->begin)));
    loop->end = sdfg_known(
        g, sdfg_min(g, loop->end, sdfg_select(g, sdfg_plus(g, part, -2), cut, loop->end)));
    loop->kind = SDFG_MAP;
    sdfg_annotate(g, parts, SDFG_KEY_SHARED, "by the parts");
    sdfg_annotate(g, parts, SDFG_KEY_GAIN, "peeled");
    sdfg_append(sdfg_insert_before(loop, parts), loop);
}

static bool try_peeling(sdfg_dependences *deps, sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    sdfg_census census = sdfg_take_census(g, g->body);
    if (sdfg_carried(g, &census, loop) || sdfg_find_opaque(loop))
        return false;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_accesses all = sdfg_accesses_in(g, loop);
    SDFG_EACH (store, all)
        SDFG_EACH (load, all) {
            const sdfg_sym *point = meeting_point(deps, &scope, store, load);
            if (!point)
                continue;
            if (!frees(deps, loop, all, point))
                return false;
            peel(g, loop, point);
            return true;
        }
    return false;
}

const char *sdfg_peel(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    SDFG_EACH_NESTED (loop, g->body) {
        int guards = g->guards.count;
        if (loop->kind == SDFG_FOR && try_peeling(&deps, loop))
            sdfg_refresh_dependences(&deps);
        else
            g->guards.count = guards;
    }
    sdfg_close_dependences(&deps);
    return NULL;
}
