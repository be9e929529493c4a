/* Fission: where the first part of a body needs nothing from the rest of earlier iterations, it
 * gets a loop of its own, which may be a Map.
 *
 *     for i: { for j: t[i] += a[i][j] * x[j];  map j: y[j] += a[i][j] * t[i] }
 *     =>  map i: for j: t[i] += a[i][j] * x[j];    for i: map j: y[j] += a[i][j] * t[i]
 */

#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/profit.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

/* Each is tried with all accesses of the loop. */
enum { MAX_CUTS = 4 };

typedef struct {
    sdfg *g;
    const sdfg_stmt *cut; /* the first child of the second part */
} split;

static bool in_second_part(const split *s, const sdfg_stmt *stmt)
{
    for (const sdfg_stmt *child = s->cut; child; child = child->next)
        if (sdfg_contains(child, stmt))
            return true;
    return false;
}

static int would_be_overtaken(void *context, const sdfg_stmt *earlier, const sdfg_stmt *later,
                              sdfg_inequality *all)
{
    const split *s = context;
    all[0] =
        (sdfg_inequality){{sdfg_int(s->g, in_second_part(s, earlier) && !in_second_part(s, later)),
                           sdfg_int(s->g, -1)}};
    return 1;
}

/* A copy of the loop with the children [first, end). */
static sdfg_stmt *part(sdfg *g, const sdfg_stmt *loop, const sdfg_stmt *first, const sdfg_stmt *end)
{
    g->here = loop->source;
    sdfg_stmt *copy = sdfg_loop(g, SDFG_FOR, loop->var, loop->begin, loop->end);
    for (; first != end; first = first->next)
        sdfg_append(copy, sdfg_copy(g, first));
    return copy;
}

static bool split_at(sdfg_dependences *deps, sdfg_stmt *loop, const sdfg_stmt *cut)
{
    sdfg *g = deps->region.g;
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_stmt *parts[] = {part(g, loop, loop->first, cut), part(g, loop, cut, NULL)};
    int guards = g->guards.count;
    if (sdfg_carried(g, &census, parts[0]) || sdfg_carried(g, &census, parts[1]) ||
        !sdfg_has_inner_loop(parts[1]) ||
        sdfg_never_meet(deps, loop, sdfg_accesses_in(g, loop), would_be_overtaken,
                        &(split){g, cut}))
        return false;
    bool frees = false;
    for (int i = 0; i < 2; i++) {
        bool was_parallel = sdfg_is_mostly_parallel(g, parts[i]);
        sdfg_rename_written(g, sdfg_insert_before(loop, parts[i]));
        sdfg_refresh_dependences(deps);
        sdfg_mark_maps(deps, parts[i]);
        frees |= !was_parallel && parts[i]->kind == SDFG_MAP;
    }
    if (frees) {
        sdfg_detach(loop);
        return true;
    }
    sdfg_detach(parts[0]);
    sdfg_detach(parts[1]);
    g->guards.count = guards;
    return false;
}

static bool try_fission(sdfg_dependences *deps, sdfg_stmt *loop)
{
    int cuts = 0;
    bool after_loop = false;
    if (sdfg_is_mostly_parallel(deps->region.g, loop) ||
        sdfg_errno_shows_order(deps->region.g, loop))
        return false;
    SDFG_EACH_CHILD (stmt, loop) {
        bool loops = sdfg_is_loop(stmt) || sdfg_has_inner_loop(stmt);
        if (after_loop && cuts++ < MAX_CUTS && split_at(deps, loop, stmt))
            return true;
        after_loop |= loops;
    }
    return false;
}

const char *sdfg_fission(sdfg *g)
{
    return sdfg_free_loops(g, try_fission);
}
