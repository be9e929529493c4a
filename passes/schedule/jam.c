/* Unroll and jam: a Map that updates the same elements in every iteration of the loop around it
 * does several of those at once, and loads and stores each element once for them.
 *
 *     for k: map j: y[j] += a[k][j] * x[k]
 *     =>  for k by 4: map j: y[j] = y[j] + a[k][j] * x[k] + ... + a[k + 3][j] * x[k + 3]
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/library/fold.h"
#include "passes/schedule/schedule.h"

enum {
    COPIES = 4,
    /* In a longer body the load and the store do not matter. */
    MAX_BODY_TICKS = 40
};

static bool only_assigns_before(const sdfg_stmt *last)
{
    for (const sdfg_stmt *stmt = last->prev; stmt; stmt = stmt->prev)
        if (stmt->kind != SDFG_ASSIGN || sdfg_allocates(stmt))
            return false;
    return true;
}

/* A private copy of an array overlaps nothing that the array itself does not. */
static sdfg_access in_shared_array(sdfg *g, sdfg_access access)
{
    SDFG_EACH_NESTED (stmt, access.memlet->base->role == SDFG_LOCAL ? g->body : NULL) {
        const sdfg_node *const *in =
            stmt->var == access.memlet->base && sdfg_is_op(stmt->value, SDFG_OP_BLEND)
                ? stmt->value->inputs
                : NULL;
        if (in && in[1]->var && in[2]->var && in[2]->var->role == SDFG_TEMPORARY) {
            sdfg_memlet shared = *access.memlet;
            shared.base = in[1]->var;
            access.memlet = &sdfg_load(g, shared)->memlet;
        }
    }
    return access;
}

static bool may_jam(sdfg_dependences *deps, const sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    const sdfg_stmt *map = loop->last, *store = map ? map->last : NULL;
    if (loop->kind != SDFG_FOR || !store || map->kind != SDFG_MAP || store->kind != SDFG_BLOCK ||
        store->value->kind != SDFG_STORE || !only_assigns_before(map) ||
        !only_assigns_before(store) || sdfg_has_node(loop, SDFG_LIBRARY) ||
        sdfg_typical_trips(g, loop) < 2 * COPIES || sdfg_iteration_ticks(g, map) > MAX_BODY_TICKS)
        return false;
    sdfg_scope scope = sdfg_scope_of(g, loop), others = sdfg_holding(&scope, map->var);
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_accesses all = sdfg_accesses_in(g, loop), own = {0}, rest = {0};
    SDFG_EACH (access, all) {
        sdfg_accesses *list = sdfg_same_place(access->memlet, &store->value->memlet) ? &own : &rest;
        SDFG_PUSH(g->arena, *list, in_shared_array(g, *access));
    }
    return own.count > 1 && !sdfg_stmt_reads_any(map, sdfg_test_in, &scope.varying) &&
           !sdfg_carried(g, &census, loop) && !sdfg_has_op(store->value, SDFG_OP_CHOOSE) &&
           !sdfg_node_varies(&others, sdfg_load(g, store->value->memlet)) &&
           !(rest.count && sdfg_disjoint(deps, loop, NULL, own, rest));
}

static void jam(sdfg *g, sdfg_stmt *loop)
{
    const sdfg_stmt *map = loop->last;
    const sdfg_memlet *place = &map->last->value->memlet;
    const sdfg_sym *zero = sdfg_int(g, 0),
                   *count = sdfg_floordiv(g, sdfg_max(g, sdfg_trips(g, loop), zero),
                                          sdfg_int(g, COPIES));
    g->here = loop->source;
    sdfg_stmt *groups =
        sdfg_insert_before(loop, sdfg_new_loop(g, SDFG_FOR, loop->var->name, zero, count));
    sdfg_stmt *joint = sdfg_append(groups, sdfg_loop(g, SDFG_MAP, map->var, map->begin, map->end));
    groups->metadata = loop->metadata;
    joint->metadata = map->metadata;
    sdfg_annotate(g, groups, SDFG_KEY_STEP, sdfg_format(g->arena, "%d", COPIES));
    const sdfg_node *element = sdfg_load(g, *place),
                    *value = sdfg_hold(g, joint, place->base->name, element);
    for (int i = 0; i < COPIES; i++) {
        sdfg_rewriter r = {.g = g};
        sdfg_bind_sym(
            &r, loop->var,
            sdfg_add(g, loop->begin,
                     sdfg_plus(g, sdfg_times(g, sdfg_symbol(g, groups->var), COPIES), i)));
        SDFG_EACH_NESTED (stmt, loop)
            if (stmt->kind == SDFG_ASSIGN)
                sdfg_bind_var(&r, stmt->var, sdfg_twin_var(g, stmt->var));
        SDFG_EACH_NESTED (stmt, loop) {
            if (stmt->kind != SDFG_ASSIGN)
                continue;
            sdfg_stmt *copy = stmt->parent == loop ? sdfg_insert_before(joint, sdfg_copy(g, stmt))
                                                   : sdfg_append(joint, sdfg_copy(g, stmt));
            copy->value = sdfg_substitute(g, copy->value, element, value);
            sdfg_rewrite(&r, copy);
        }
        value = sdfg_hold(
            g, joint, place->base->name,
            sdfg_rewrite_node(&r, sdfg_substitute(g, map->last->value->inputs[0], element, value)));
    }
    sdfg_append(joint, sdfg_block(g, sdfg_store(g, *place, value)));
    sdfg_rename_written(g, groups);
    loop->begin = sdfg_known(g, sdfg_add(g, loop->begin, sdfg_times(g, count, COPIES)));
    sdfg_annotate(g, loop, SDFG_KEY_REMAINDER, sdfg_format(g->arena, "%d", COPIES));
    const sdfg_sym *left = sdfg_trips(g, loop);
    if (left && left->range.high <= 0)
        sdfg_detach(loop);
}

static void jam_within(sdfg_dependences *deps, sdfg_stmt *parent)
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent) {
        int guards = g->guards.count;
        if (may_jam(deps, stmt)) {
            jam(g, stmt);
            sdfg_refresh_dependences(deps);
        } else {
            g->guards.count = guards;
            jam_within(deps, stmt);
        }
    }
}

const char *sdfg_jam(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    jam_within(&deps, g->body);
    sdfg_close_dependences(&deps);
    return NULL;
}
