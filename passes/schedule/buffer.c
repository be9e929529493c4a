/* A search inside a Map, whose candidates read adjacent elements, scores them all in lanes first.
 *
 *     map i: for c: { s = sum over j of f(a[i][j], b[c + j]);  if (s < least) ... }
 *     =>  map i: { map c: buffer[c] = sum over j of ...;   for c: if (buffer[c] < least) ... }
 */
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

/* Whether the loops inside `loop` load adjacent elements for its neighbouring iterations. */
static bool has_adjacent_lanes(sdfg *g, const sdfg_stmt *loop, const sdfg_stmt *within)
{
    sdfg_accesses all = sdfg_accesses_in(g, within);
    bool moves = false;
    SDFG_EACH (access, all) {
        const sdfg_sym *slope = sdfg_slope(g, access->memlet->offset, loop->var);
        if (sdfg_enclosing_loop(access->stmt) == within || sdfg_equals(slope, 0))
            continue;
        if (!sdfg_equals(slope, sdfg_memlet_bytes(access->memlet)))
            return false;
        moves = true;
    }
    return moves;
}

static void buffer_within(sdfg_dependences *deps, sdfg_stmt *parent, const sdfg_stmt *map)
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent) {
        int guards = g->guards.count;
        if (sdfg_annotation(stmt, SDFG_KEY_GAIN) ||
            (map && stmt->kind == SDFG_FOR && has_adjacent_lanes(g, stmt, stmt) &&
             !has_adjacent_lanes(g, map, stmt) && !sdfg_has_stmt(stmt, SDFG_MAP) &&
             !sdfg_has_stmt(stmt, SDFG_BLOCK) && sdfg_defer_loop(deps, stmt, true)))
            continue;
        g->guards.count = guards;
        buffer_within(deps, stmt, stmt->kind == SDFG_MAP ? stmt : map);
    }
}

const char *sdfg_buffer(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    buffer_within(&deps, g->body, NULL);
    sdfg_close_dependences(&deps);
    return NULL;
}
