/*     for k: y[i] = y[i] + a[i][k]    =>    if any k: { s = y[i]; for k: s = s + a[i][k]; y[i] = s
 * }
 */
#include "passes/analysis/dependence.h"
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

/* Whether `store` is the only store to a place that the loop also loads and nothing else reaches.
 */
static bool accumulates(sdfg_dependences *deps, const sdfg_stmt *loop, const sdfg_stmt *store)
{
    sdfg *g = deps->region.g;
    sdfg_scope scope = sdfg_scope_of(g, loop);
    const sdfg_memlet *place = &store->value->memlet;
    if (!place->base || sdfg_in(&scope.varying, place->base) || sdfg_varies(&scope, place->offset))
        return false;
    sdfg_accesses all = sdfg_accesses_in(g, loop), own = {0}, others = {0};
    SDFG_EACH (access, all)
        if (sdfg_same_place(access->memlet, place) && (!access->writes || access->stmt == store))
            SDFG_PUSH(g->arena, own, *access);
        else
            SDFG_PUSH(g->arena, others, *access);
    return own.count > 1 && !sdfg_disjoint(deps, loop, NULL, own, others);
}

static void promote(sdfg_dependences *deps, sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *nonempty = NULL;
    g->here = loop->source;
    SDFG_EACH_CHILD (store, loop) {
        if (store->kind != SDFG_BLOCK || !accumulates(deps, loop, store))
            continue;
        if (!nonempty) {
            const sdfg_sym *runs = sdfg_lt(g, loop->begin, loop->end);
            nonempty = sdfg_insert_before(loop, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, runs)));
            sdfg_append(nonempty->first, loop);
        }
        sdfg_memlet place = store->value->memlet;
        accumulator a = {&place, sdfg_new_var(g, place.base->name, place.type, SDFG_MERGE)};
        sdfg_insert_before(store, sdfg_assign(g, a.sum, store->value->inputs[0]));
        sdfg_detach(store);
        sdfg_rewrite(&(sdfg_rewriter){.g = g, .hook = read_instead, .context = &a}, loop);
        sdfg_insert_before(loop, sdfg_assign(g, a.sum, sdfg_load(g, place)));
        sdfg_insert_after(loop, sdfg_block(g, sdfg_store(g, place, sdfg_read(g, a.sum))));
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
