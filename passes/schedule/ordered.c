#include "passes/schedule/ordered.h"

static bool uses_base(void *bases, const sdfg_node *node)
{
    return node->memlet.base && sdfg_in(bases, node->memlet.base);
}

bool sdfg_needs_order(const sdfg_ordered *o, const sdfg_node *node)
{
    return sdfg_node_reads_any(node, sdfg_test_in, (void *)&o->vars) ||
           sdfg_node_any(node, uses_base, (void *)&o->bases);
}

static bool is_ordered_itself(const sdfg_ordered *o, const sdfg_stmt *stmt)
{
    return (stmt->var && sdfg_in(&o->vars, stmt->var)) || sdfg_needs_order(o, stmt->value) ||
           sdfg_stmt_reads_any(stmt, sdfg_test_in, (void *)&o->vars);
}

/* The iterations of a While have no numbers, so nothing can be handed on from inside it. */
bool sdfg_is_ordered(const sdfg_ordered *o, const sdfg_stmt *stmt)
{
    SDFG_EACH_NESTED (inner, stmt)
        if (stmt->kind != SDFG_WHILE || is_ordered_itself(o, inner))
            return is_ordered_itself(o, inner);
    return false;
}

static bool include(sdfg_set *set, const sdfg_var *var)
{
    bool is_new = var && !sdfg_in(set, var);
    if (is_new)
        sdfg_include(set, var);
    return is_new;
}

/* Returns whether the sets grew. */
static bool spread(sdfg_ordered *o, const sdfg_stmt *parent, bool ordered)
{
    bool grew = false;
    SDFG_EACH_CHILD (stmt, parent) {
        bool own = ordered || sdfg_is_ordered(o, stmt);
        if (own)
            grew |= stmt->kind == SDFG_BLOCK ? include(&o->bases, stmt->value->memlet.base)
                                             : include(&o->vars, stmt->var);
        grew |= spread(o, stmt, own);
    }
    return grew;
}

sdfg_ordered sdfg_find_ordered(sdfg_dependences *deps, const sdfg_census *whole, sdfg_stmt *loop)
{
    sdfg *g = deps->region.g;
    sdfg_ordered o = {loop, sdfg_all_carried(g, whole, loop), .bases = sdfg_empty_set(g)};
    o.vars = sdfg_copy_set(&o.carried);
    sdfg_accesses all = sdfg_accesses_in(g, loop);
    sdfg_set seen = sdfg_empty_set(g);
    SDFG_EACH (access, all) {
        while (spread(&o, loop, false))
            continue;
        sdfg_var *base = access->memlet->base;
        if (!access->writes || sdfg_in(&o.bases, base) || !include(&seen, base))
            continue;
        sdfg_accesses own = sdfg_accesses_through(g, all, base);
        if (sdfg_disjoint(deps, loop, loop, own, own))
            sdfg_include(&o.bases, base);
    }
    while (spread(&o, loop, false))
        continue;
    return o;
}
