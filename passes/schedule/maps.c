/* A For becomes a Map if no container and no byte of memory passes between its iterations. */
#include "passes/analysis/dependence.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/schedule.h"

static const char *obstacle_to_map(sdfg_dependences *deps, const sdfg_census *census,
                                   const sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    if (loop->kind == SDFG_WHILE)
        return "the number of iterations is not known when the loop starts";
    const sdfg_var *carried = sdfg_carried(g, census, loop);
    if (carried)
        return sdfg_format(g->arena, "'%s' carries a value from one iteration to the next",
                           carried->name);
    return sdfg_independent(deps, loop, loop);
}

static bool is_inside_map(const sdfg_stmt *stmt)
{
    while (stmt && stmt->kind != SDFG_MAP)
        stmt = stmt->parent;
    return stmt != NULL;
}

const char *sdfg_find_maps(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    sdfg_census census = sdfg_take_census(g, g->body);
    const char *refusal = NULL;
    SDFG_EACH_NESTED (loop, g->body) {
        if (refusal || (loop->kind != SDFG_FOR && loop->kind != SDFG_WHILE))
            continue;
        deps.needs_inner_guard = false;
        const char *obstacle = obstacle_to_map(&deps, &census, loop);
        if (obstacle)
            sdfg_annotate(g, loop, SDFG_KEY_OBSTACLE, obstacle);
        else
            loop->kind = SDFG_MAP;
        if (deps.needs_inner_guard && sdfg_enclosing_loop(loop) && !is_inside_map(loop))
            refusal = "its inner loops need guards of their own";
    }
    sdfg_close_dependences(&deps);
    return refusal;
}

bool sdfg_is_rectangular(const sdfg_stmt *outer)
{
    const sdfg_stmt *inner = sdfg_only_child(outer);
    return inner && sdfg_is_counted(outer) && !sdfg_mentions(inner->begin, outer->var) &&
           !sdfg_mentions(inner->end, outer->var);
}
