/* A For becomes a Map if no container and no byte of memory passes between its iterations. */
#include "passes/schedule/maps.h"

#include "passes/analysis/effects.h"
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

/* Whether the node is `var` combined with other values, by one operation that is free of order. */
static bool folds(const sdfg_node *node, const sdfg_var *var)
{
    bool orderless = sdfg_is_op(node, SDFG_OP_ADD) || sdfg_is_op(node, SDFG_OP_MUL) ||
                     sdfg_is_op(node, SDFG_OP_MIN) || sdfg_is_op(node, SDFG_OP_MAX);
    for (int i = 0; orderless && i < 2; i++) {
        const sdfg_node *side = node->inputs[i];
        if (side->var == var || (side->op == node->op && folds(side, var)))
            return true;
    }
    return false;
}

/* Whether the loop only loads integers and folds them into scalars. */
static bool reduces(sdfg *g, const sdfg_census *whole, const sdfg_stmt *loop)
{
    sdfg_census inside = sdfg_take_census(g, loop);
    SDFG_EACH_CHILD (stmt, loop) {
        if (stmt->kind != SDFG_ASSIGN || sdfg_may_raise(stmt->value) ||
            sdfg_has_op(stmt->value, SDFG_OP_CHOOSE))
            return false;
        int id = stmt->var->id;
        if (whole->writes[id] == 1
                ? inside.reads[id] < whole->reads[id]
                : inside.writes[id] > 1 || inside.reads[id] > 1 || !folds(stmt->value, stmt->var))
            return false;
    }
    return loop->kind == SDFG_FOR && sdfg_has_node(loop, SDFG_LOAD);
}

static bool is_inside_map(const sdfg_stmt *stmt)
{
    while (stmt && stmt->kind != SDFG_MAP)
        stmt = stmt->parent;
    return stmt != NULL;
}

bool sdfg_mark_maps(sdfg_dependences *deps, sdfg_stmt *root)
{
    sdfg *g = deps->region.g;
    sdfg_census census = sdfg_take_census(g, g->body);
    SDFG_EACH_NESTED (loop, root) {
        if (loop->kind != SDFG_FOR && loop->kind != SDFG_WHILE)
            continue;
        deps->needs_inner_guard = false;
        const char *obstacle = obstacle_to_map(deps, &census, loop);
        if (obstacle)
            sdfg_annotate(g, loop, SDFG_KEY_OBSTACLE, obstacle);
        if (!obstacle || reduces(g, &census, loop))
            loop->kind = obstacle ? SDFG_REDUCE : SDFG_MAP;
        if (deps->needs_inner_guard && sdfg_enclosing_loop(loop) && !is_inside_map(loop))
            return true;
    }
    return false;
}

const char *sdfg_find_maps(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    bool descend = sdfg_mark_maps(&deps, g->body);
    sdfg_close_dependences(&deps);
    return descend ? "its inner loops need guards of their own" : NULL;
}

static void offer_loops(sdfg_dependences *deps, sdfg_stmt *parent,
                        bool (*transform)(sdfg_dependences *deps, sdfg_stmt *loop))
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent) {
        int guards = g->guards.count;
        if (stmt->kind == SDFG_MAP || sdfg_annotation(stmt, SDFG_KEY_GAIN))
            continue;
        if (stmt->kind == SDFG_FOR && !sdfg_has_gemm(stmt) && transform(deps, stmt)) {
            sdfg_refresh_dependences(deps);
            continue;
        }
        g->guards.count = guards;
        offer_loops(deps, stmt, transform);
    }
}

const char *sdfg_free_loops(sdfg *g, bool (*transform)(sdfg_dependences *deps, sdfg_stmt *loop))
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    offer_loops(&deps, g->body, transform);
    sdfg_close_dependences(&deps);
    return NULL;
}

bool sdfg_is_rectangular(const sdfg_stmt *outer)
{
    const sdfg_stmt *inner = sdfg_only_child(outer);
    return inner && sdfg_is_counted(outer) && !sdfg_mentions(inner->begin, outer->var) &&
           !sdfg_mentions(inner->end, outer->var);
}
