/* Interchange: move the loop with the smallest strides innermost.
 *
 *     for j: for i: a[i][j] = ...    =>    for i: for j: a[i][j] = ...
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/schedule.h"

/* A Map this short is better unrolled where it is than made the innermost loop. */
enum { MIN_INNER_TRIPS = 8 };

static int stride_ticks(sdfg *g, const sdfg_stmt *innermost, sdfg_var *counter)
{
    sdfg_accesses all = sdfg_accesses_in(g, innermost);
    int ticks = 0;
    SDFG_EACH (access, all)
        ticks += sdfg_stride_ticks(g, access->memlet, counter);
    return ticks;
}

/* Either of two loops being free of dependences across the whole pair lets them trade places. */
static bool may_sink(sdfg_dependences *deps, const sdfg_census *census, const sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    for (const sdfg_stmt *inner = loop; (inner = sdfg_only_child(inner));) {
        if (sdfg_mentions(inner->begin, loop->var) || sdfg_mentions(inner->end, loop->var))
            return false;
        if (loop->kind != SDFG_MAP && (inner->kind != SDFG_MAP || sdfg_carried(g, census, loop) ||
                                       sdfg_independent(deps, loop, inner)))
            return false;
    }
    return !sdfg_errno_shows_order(g, loop);
}

static void trade_places(sdfg_stmt *outer, sdfg_stmt *inner)
{
    sdfg_insert_before(outer, inner);
    sdfg_append_children(outer, inner);
    sdfg_append(inner, outer);
}

static void reorder_band(sdfg_dependences *deps, const sdfg_census *census, sdfg_stmt *innermost)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *best = NULL;
    int least = stride_ticks(g, innermost, innermost->var);
    for (sdfg_stmt *loop = innermost;
         sdfg_is_counted(loop->parent) && !loop->prev && !loop->next;) {
        loop = loop->parent;
        int ticks = stride_ticks(g, innermost, loop->var), guards = g->guards.count;
        /* Vectors need the Map inside, unless its strides are far worse. */
        bool loses_map = innermost->kind == SDFG_MAP && loop->kind != SDFG_MAP;
        if ((loses_map ? 3 * ticks : ticks) >= least ||
            sdfg_typical_trips(g, loop) < MIN_INNER_TRIPS)
            continue;
        if (may_sink(deps, census, loop))
            best = loop, least = ticks;
        else
            g->guards.count = guards;
    }
    if (best)
        sdfg_annotate(g, best, SDFG_KEY_INTERCHANGED, "inwards");
    while (best && sdfg_only_child(best))
        trade_places(best, best->first);
}

const char *sdfg_interchange(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    sdfg_census census = sdfg_take_census(g, g->body);
    SDFG_LIST(sdfg_stmt *) innermost = {0};
    SDFG_EACH_NESTED (loop, g->body)
        if (sdfg_is_counted(loop) && !sdfg_has_inner_loop(loop) && !sdfg_find_opaque(loop))
            SDFG_PUSH(g->arena, innermost, loop);
    SDFG_EACH (loop, innermost)
        reorder_band(&deps, &census, *loop);
    sdfg_close_dependences(&deps);
    return NULL;
}
