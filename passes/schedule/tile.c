/* Tiling: cut an inner Map into strips, and run the loop around it once per strip.
 *
 *     for k: map j: y[j] += a[k][j]    =>    map strip: for k: map j in the strip: y[j] += a[k][j]
 *
 * Under a For that gives threads an outer Map, and keeps the strip of y in the cache. Under a Map
 * it helps where the two loops disagree about the order of memory, as in a transposition.
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/schedule.h"

enum {
    /* Long enough for the prefetcher, and short enough for a few rows to share the first cache. */
    STREAM_STRIP = 512,
    /* Each iteration keeps a line in the first cache, even when the rows fall into few sets. */
    TRANSPOSE_STRIP = 32
};

/* The Map that is all of the body of `outer`, apart from assignments before it; or NULL. */
static sdfg_stmt *inner_map(sdfg *g, const sdfg_stmt *outer)
{
    sdfg_scope scope = sdfg_scope_of(g, outer);
    sdfg_stmt *map = outer->last;
    SDFG_EACH_CHILD (stmt, outer)
        if (stmt->kind != (stmt == map ? SDFG_MAP : SDFG_ASSIGN))
            return NULL;
    return map && !sdfg_varies(&scope, map->begin) && !sdfg_varies(&scope, map->end) &&
                   !sdfg_errno_shows_order(g, outer)
               ? map
               : NULL;
}

static bool transposes(sdfg *g, const sdfg_stmt *outer, const sdfg_stmt *map)
{
    sdfg_accesses all = sdfg_accesses_in(g, map);
    SDFG_EACH (access, all) {
        const sdfg_memlet *memlet = access->memlet;
        int64_t across, along = INT32_MAX;
        const sdfg_sym *slope = sdfg_slope(g, memlet->offset, map->var);
        sdfg_is_constant(slope, &along);
        if (sdfg_is_constant(sdfg_slope(g, memlet->offset, outer->var), &across) && slope &&
            across == sdfg_memlet_bytes(memlet) && along >= TRANSPOSE_STRIP * across)
            return !sdfg_has_inner_loop(map);
    }
    return false;
}

static void cut(sdfg_dependences *deps, sdfg_stmt *outer, sdfg_stmt *map, int length)
{
    sdfg *g = deps->region.g;
    g->here = outer->source;
    const sdfg_sym *count = sdfg_ceildiv(g, sdfg_trips(g, map), sdfg_int(g, length));
    /* The assignments before the Map run, and raise their exceptions, even if it is empty. */
    if (outer->first != map)
        count = sdfg_max(g, count, sdfg_int(g, 1));
    sdfg_stmt *strips = sdfg_new_loop(g, SDFG_MAP, "strip", sdfg_int(g, 0), count);
    const sdfg_sym *begin =
        sdfg_add(g, map->begin, sdfg_times(g, sdfg_symbol(g, strips->var), length));
    map->end = sdfg_known(g, sdfg_min(g, map->end, sdfg_plus(g, begin, length)));
    map->begin = sdfg_known(g, begin);
    sdfg_annotate(g, strips, SDFG_KEY_TILED, map->var->name);
    if (length == TRANSPOSE_STRIP)
        sdfg_annotate(g, strips, SDFG_KEY_SHARES_LINES, "one in each row");
    sdfg_append(sdfg_insert_before(outer, strips), outer);
    sdfg_refresh_dependences(deps);
}

static void tile_within(sdfg_dependences *deps, const sdfg_census *census, sdfg_stmt *parent,
                        bool in_map)
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (outer, parent) {
        sdfg_stmt *map = sdfg_is_counted(outer) ? inner_map(g, outer) : NULL;
        bool is_long = map && sdfg_trips(g, map) && sdfg_trips(g, map)->range.high > STREAM_STRIP;
        if (is_long && outer->kind == SDFG_MAP && transposes(g, outer, map) &&
            (outer->first == map || !sdfg_independent(deps, outer, map)))
            cut(deps, outer, map, TRANSPOSE_STRIP);
        else if (is_long && outer->kind == SDFG_FOR && !in_map && !sdfg_has_inner_loop(map) &&
                 !sdfg_carried(g, census, outer) && !sdfg_independent(deps, outer, map))
            cut(deps, outer, map, STREAM_STRIP);
        else
            tile_within(deps, census, outer, in_map || outer->kind == SDFG_MAP);
    }
}

const char *sdfg_tile(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    sdfg_census census = sdfg_take_census(g, g->body);
    tile_within(&deps, &census, g->body, false);
    sdfg_close_dependences(&deps);
    return NULL;
}
