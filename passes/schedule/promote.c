/* Values that an innermost loop stores and loads again stay in containers.
 *
 *     for k: y[i] += a[k]              =>    s = y[i];   for k: s += a[k];  y[i] = s
 *     for k: y[k] = y[k - 1] + a[k]    =>    s = y[-1];  for k: y[k] = s = s + a[k]
 */
#include "passes/analysis/dependence.h"
#include "passes/analysis/effects.h"
#include "passes/schedule/schedule.h"

typedef struct {
    const sdfg_memlet *place;
    sdfg_var *sum;
} accumulator;

static const sdfg_node *read_instead(sdfg_rewriter *r, const sdfg_node *node)
{
    const accumulator *a = r->context;
    bool is_place = node->kind == SDFG_LOAD && sdfg_same_place(&node->memlet, a->place);
    return is_place ? sdfg_read(r->g, a->sum) : NULL;
}

/* Whether the loop is certain to load the place before `store` overwrites the container. */
static bool is_loaded_first(sdfg_accesses loads, const sdfg_stmt *store)
{
    bool certain = false;
    SDFG_EACH (load, loads) {
        for (const sdfg_stmt *later = store->next; later; later = later->next)
            if (sdfg_contains(later, load->stmt))
                return false;
        certain |=
            load->stmt->parent == store->parent && !sdfg_has_op(load->stmt->value, SDFG_OP_CHOOSE);
    }
    return certain;
}

/* Whether the loop loads what `store` wrote in the iteration before, at *place, and nothing else
 * gets in between. */
static bool is_reloaded(sdfg_dependences *deps, const sdfg_stmt *loop, const sdfg_stmt *store,
                        sdfg_memlet *place)
{
    sdfg *g = deps->region.g;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    *place = store->value->memlet;
    const sdfg_sym *slope = sdfg_slope(g, place->offset, loop->var);
    if (!slope || sdfg_in(&scope.varying, place->base) ||
        sdfg_varies(&scope, sdfg_replace(g, place->offset, loop->var, sdfg_int(g, 1))))
        return false;
    bool moves = !sdfg_equals(slope, 0);
    place->offset = sdfg_sub(g, place->offset, slope);
    sdfg_accesses all = sdfg_accesses_in(g, loop), own = {0}, others = {0};
    SDFG_EACH (access, all)
        if (!access->writes && sdfg_same_place(access->memlet, place))
            SDFG_PUSH(g->arena, own, *access);
        else if (!(access->writes && access->stmt == store) && (access->writes || !moves))
            SDFG_PUSH(g->arena, others, *access);
    if (!own.count || (moves && !is_loaded_first(own, store)))
        return false;
    if (!moves)
        SDFG_PUSH(g->arena, own, ((sdfg_access){(sdfg_stmt *)store, &store->value->memlet, true}));
    return !sdfg_disjoint(deps, loop, NULL, own, others);
}

static void promote(sdfg_dependences *deps, sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *nonempty = NULL;
    g->here = loop->source;
    SDFG_EACH_CHILD (store, loop) {
        sdfg_memlet place;
        int guards = g->guards.count;
        if (store->kind != SDFG_BLOCK || !is_reloaded(deps, loop, store, &place)) {
            g->guards.count = guards;
            continue;
        }
        if (!nonempty) {
            const sdfg_sym *runs = sdfg_lt(g, loop->begin, loop->end);
            nonempty = sdfg_insert_before(loop, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, runs)));
            sdfg_append(nonempty->first, loop);
        }
        accumulator a = {&place, sdfg_new_var(g, place.base->name, place.type, SDFG_MERGE)};
        sdfg_insert_before(store, sdfg_assign(g, a.sum, store->value->inputs[0]));
        store->value = sdfg_store(g, store->value->memlet, sdfg_read(g, a.sum));
        sdfg_rewrite(&(sdfg_rewriter){.g = g, .hook = read_instead, .context = &a}, loop);
        if (!sdfg_mentions(place.offset, loop->var))
            sdfg_insert_after(loop, store);
        place.offset = sdfg_replace(g, place.offset, loop->var, loop->begin);
        sdfg_insert_before(loop, sdfg_assign(g, a.sum, sdfg_load(g, place)));
        sdfg_refresh_dependences(deps);
    }
}

static void promote_within(sdfg_dependences *deps, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->kind == SDFG_FOR && !sdfg_has_inner_loop(stmt))
            promote(deps, stmt);
        else
            promote_within(deps, stmt);
}

const char *sdfg_promote_accumulators(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    promote_within(&deps, g->body);
    sdfg_close_dependences(&deps);
    return NULL;
}
