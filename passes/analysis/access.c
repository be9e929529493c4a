#include "passes/analysis/access.h"

typedef struct {
    sdfg *g;
    sdfg_accesses *list;
    sdfg_stmt *stmt;
} collector;

static bool collect(void *context, const sdfg_node *node)
{
    collector *c = context;
    if (node->kind == SDFG_LOAD || node->kind == SDFG_STORE)
        SDFG_PUSH(c->g->arena, *c->list,
                  ((sdfg_access){c->stmt, &node->memlet, node->kind == SDFG_STORE}));
    return false;
}

void sdfg_add_accesses(sdfg *g, sdfg_accesses *list, sdfg_stmt *stmt, const sdfg_node *node)
{
    sdfg_node_any(node, collect, &(collector){g, list, stmt});
}

sdfg_accesses sdfg_accesses_in(sdfg *g, const sdfg_stmt *root)
{
    sdfg_accesses list = {0};
    SDFG_EACH_NESTED (stmt, root)
        sdfg_add_accesses(g, &list, stmt, stmt->value);
    return list;
}

sdfg_accesses sdfg_accesses_through(sdfg *g, sdfg_accesses all, const sdfg_var *base)
{
    sdfg_accesses own = {0};
    SDFG_EACH (access, all)
        if (access->memlet->base == base)
            SDFG_PUSH(g->arena, own, *access);
    return own;
}

sdfg_span sdfg_span_of(const sdfg_scope *scope, const sdfg_access *access)
{
    sdfg *g = scope->g;
    const sdfg_memlet *memlet = access->memlet;
    if (sdfg_in(&scope->varying, memlet->base))
        return (sdfg_span){0};
    sdfg_span span = {sdfg_lower_bound(scope, memlet->offset, access->stmt),
                      sdfg_plus(g, sdfg_upper_bound(scope, memlet->offset, access->stmt),
                                sdfg_memlet_bytes(memlet))};
    if (span.first && span.end)
        return span;
    if (memlet->base->extent)
        return (sdfg_span){sdfg_int(g, 0), sdfg_int(g, memlet->base->extent)};
    return (sdfg_span){0};
}

sdfg_span sdfg_span_of_all(const sdfg_scope *scope, sdfg_accesses all)
{
    sdfg_span span = sdfg_span_of(scope, all.items);
    for (int i = 1; i < all.count; i++)
        span = sdfg_join_spans(scope->g, span, sdfg_span_of(scope, &all.items[i]));
    return span;
}

sdfg_span sdfg_join_spans(sdfg *g, sdfg_span a, sdfg_span b)
{
    return (sdfg_span){sdfg_min(g, a.first, b.first), sdfg_max(g, a.end, b.end)};
}

static bool is_newer(const sdfg_var *base, const sdfg_var *other)
{
    return base->role == SDFG_TEMPORARY &&
           (other->role == SDFG_INPUT || other->role == SDFG_TEMPORARY);
}

const sdfg_sym *sdfg_spans_apart(sdfg *g, sdfg_var *base_a, sdfg_span a, sdfg_var *base_b,
                                 sdfg_span b)
{
    if (base_a != base_b &&
        ((base_a->extent && base_b->extent) || base_a->contents || base_b->contents ||
         is_newer(base_a, base_b) || is_newer(base_b, base_a)))
        return sdfg_int(g, 1);
    const sdfg_sym *gap = sdfg_sub(g, sdfg_symbol(g, base_b), sdfg_symbol(g, base_a));
    return sdfg_or(g, sdfg_le(g, a.end, sdfg_add(g, gap, b.first)),
                   sdfg_le(g, sdfg_add(g, gap, b.end), a.first));
}

static sdfg_scalar without_sign(sdfg_scalar scalar)
{
    return scalar >= SDFG_I8 && scalar <= SDFG_U64 ? sdfg_integer(sdfg_size(scalar), false)
                                                   : scalar;
}

bool sdfg_types_differ(const sdfg_memlet *load, const sdfg_memlet *store)
{
    return load->typed && store->typed &&
           without_sign(load->type.scalar) != without_sign(store->type.scalar);
}

bool sdfg_loads_in_order(sdfg *g, const sdfg_stmt *loop)
{
    sdfg_scope scope = sdfg_scope_of(g, loop);
    sdfg_accesses all = sdfg_accesses_in(g, loop);
    SDFG_EACH (access, all) {
        const sdfg_memlet *memlet = access->memlet;
        const sdfg_sym *slope = sdfg_slope(g, memlet->offset, loop->var);
        if (!(sdfg_equals(slope, sdfg_memlet_bytes(memlet)) || sdfg_equals(slope, 0)) ||
            sdfg_in(&scope.varying, memlet->base) ||
            sdfg_varies(&scope, sdfg_replace(g, memlet->offset, loop->var, slope)))
            return false;
    }
    return true;
}

bool sdfg_may_repeat(sdfg *g, const sdfg_stmt *map)
{
    sdfg_accesses all = sdfg_accesses_in(g, map);
    SDFG_EACH (store, all)
        SDFG_EACH (load, all) {
            const sdfg_memlet *a = store->memlet, *b = load->memlet;
            if (store->writes && !load->writes &&
                (a->base == b->base || a->offset == b->offset || a->base->role == SDFG_LOCAL ||
                 a->base->role == SDFG_MERGE || b->base->role == SDFG_LOCAL ||
                 b->base->role == SDFG_MERGE))
                return false;
        }
    return true;
}
