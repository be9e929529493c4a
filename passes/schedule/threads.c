/* Threads take the outermost Maps. Perfectly nested ones become one first, since the outer one may
 * have fewer iterations than there are threads.
 *
 *     map b in [0, 2): map i in [0, n): ...    =>    map t in [0, 2*n): b = t / n; i = t % n; ...
 */
#include "passes/analysis/cost.h"
#include "passes/schedule/schedule.h"

/* Two threads break even at a few microseconds of work. */
enum { MIN_THREADED_CYCLES = 16000 };
/* They need so many times as much where cache lines have to move between them. */
enum { SHARING_FACTOR = 8 };

/* A division per iteration is negligible only beside an inner loop. Strips must keep their order.
 */
static bool may_collapse(const sdfg_stmt *map)
{
    return sdfg_is_rectangular(map) && map->first->kind == SDFG_MAP && !map->first->schedule &&
           sdfg_has_inner_loop(map->first) && !sdfg_annotation(map, SDFG_KEY_TILED);
}

static void collapse(sdfg *g, sdfg_stmt *map)
{
    const sdfg_sym *zero = sdfg_int(g, 0);
    SDFG_LIST(sdfg_stmt) levels = {0};
    SDFG_PUSH(g->arena, levels, *map);
    const sdfg_sym *count = sdfg_max(g, sdfg_trips(g, map), zero);
    sdfg_stmt *inner = map;
    while (may_collapse(inner) && levels.count < SDFG_MAX_DEGREE / 2) {
        bool rectangular = true;
        SDFG_EACH (level, levels)
            rectangular &= !sdfg_mentions(inner->first->begin, level->var) &&
                           !sdfg_mentions(inner->first->end, level->var);
        if (!rectangular)
            break;
        inner = inner->first;
        SDFG_PUSH(g->arena, levels, *inner);
        count = sdfg_mul(g, count, sdfg_max(g, sdfg_trips(g, inner), zero));
    }
    if (inner == map || !count)
        return;

    sdfg_detach(map->first);
    map->var = sdfg_new_counter(g, "task", zero, count);
    map->begin = zero;
    map->end = count;
    sdfg_rewriter r = {.g = g};
    const sdfg_sym *left = sdfg_symbol(g, map->var);
    for (int i = levels.count; i-- > 0;) {
        const sdfg_stmt *level = &levels.items[i];
        const sdfg_sym *trips = sdfg_max(g, sdfg_trips(g, level), sdfg_int(g, 1));
        const sdfg_sym *above = i ? sdfg_let(g, map, "outer", sdfg_floordiv(g, left, trips)) : zero;
        const sdfg_sym *done = sdfg_sub(g, left, sdfg_mul(g, above, trips));
        sdfg_bind_sym(&r, level->var,
                      sdfg_let(g, map, level->var->name, sdfg_add(g, level->begin, done)));
        left = above;
    }
    SDFG_EACH_CHILD (stmt, inner)
        sdfg_append(map, sdfg_rewrite(&r, stmt));
}

void sdfg_choose_threads(sdfg *g, sdfg_stmt *root, bool force)
{
    SDFG_EACH_CHILD (map, root) {
        if (map->kind != SDFG_MAP || sdfg_find_opaque(map)) {
            sdfg_choose_threads(g, map, force);
            continue;
        }
        const sdfg_sym *work = sdfg_cycles(g, map), *trips = sdfg_trips(g, map);
        if (sdfg_annotation(map, SDFG_KEY_SHARES_LINES))
            work = sdfg_floordiv(g, work, sdfg_int(g, SHARING_FACTOR));
        if (trips && trips->range.high < 2) {
            sdfg_choose_threads(g, map, force);
        } else if (force || work->range.high >= MIN_THREADED_CYCLES) {
            g->here = map->source;
            if (!map->schedule)
                collapse(g, map);
            map->schedule = SDFG_THREADS;
            map->value = sdfg_symbolic(g, SDFG_I64, work);
        }
    }
}
