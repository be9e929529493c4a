/* A For becomes a Map if no container and no byte of memory passes between its iterations. */
#include "passes/schedule/maps.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/schedule.h"

typedef struct {
    const sdfg_stmt *loop;
    const char *name;
    int steps;
} origin;

static bool names_load(void *context, const sdfg_node *node)
{
    ((origin *)context)->name =
        node->kind == SDFG_LOAD ? node->memlet.base->name : ((origin *)context)->name;
    return node->kind == SDFG_LOAD;
}

/* Names the array that a container comes from, or else any container that the loop changes. */
static bool finds_array(void *context, sdfg_var *var)
{
    enum { MAX_STEPS = 16 };
    origin *o = context;
    SDFG_EACH_NESTED (stmt, o->loop)
        if (stmt->var == var && stmt->value && o->steps++ < MAX_STEPS) {
            o->name = o->name ? o->name : var->name;
            return sdfg_node_any(stmt->value, names_load, o) ||
                   sdfg_node_reads_any(stmt->value, finds_array, o);
        }
    return false;
}

static const char *why_uncounted(sdfg *g, const sdfg_stmt *loop)
{
    origin o = {.loop = loop};
    int line = loop->source.line;
    SDFG_EACH_NESTED (stmt, loop) {
        if (stmt->kind != SDFG_BREAK || sdfg_enclosing_loop(stmt) != loop || stmt->parent == loop)
            continue;
        const sdfg_stmt *branch = stmt->parent->parent;
        line = branch->source.line;
        if (sdfg_node_any(branch->value, names_load, &o) ||
            sdfg_node_reads_any(branch->value, finds_array, &o))
            break;
    }
    return o.name ? sdfg_format(g->arena, "when it ends depends on '%s', tested on line %d", o.name,
                                line)
                  : sdfg_format(g->arena, "the test on line %d gives it no number of iterations",
                                line);
}

static const char *obstacle_to_map(sdfg_dependences *deps, const sdfg_census *census,
                                   const sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    if (loop->kind == SDFG_WHILE)
        return why_uncounted(g, loop);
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

const char *sdfg_mark_maps(sdfg_dependences *deps, sdfg_stmt *root)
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
        if (deps->needs_inner_guard && sdfg_enclosing_loop(loop) && !sdfg_is_in_map(loop) &&
            obstacle)
            return obstacle;
    }
    return NULL;
}

const char *sdfg_find_maps(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    const char *unguarded = sdfg_mark_maps(&deps, g->body);
    sdfg_close_dependences(&deps);
    return unguarded
               ? sdfg_format(g->arena, "its inner loops need guards of their own: %s", unguarded)
               : NULL;
}

static void offer_loops(sdfg_dependences *deps, sdfg_stmt *parent,
                        bool (*transform)(sdfg_dependences *deps, sdfg_stmt *loop))
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent) {
        int guards = g->guards.count;
        if (stmt->kind == SDFG_MAP || sdfg_annotation(stmt, SDFG_KEY_GAIN))
            continue;
        if (stmt->kind == SDFG_FOR && !sdfg_find_opaque(stmt) && transform(deps, stmt)) {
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
