/* Coalescing: two Maps that walk memory as one become one, so that a short inner Map, such as one
 * over the channels of a pixel, fills whole vectors.
 *
 *     map x in [0, w): map c in [0, n): a[x*n + c] = ...    =>    map c in [0, w*n): a[c] = ...
 */
#include "passes/schedule/schedule.h"

typedef struct {
    sdfg *g;
    const sdfg_stmt *outer, *inner;
} pair;

static bool tells_apart(const pair *p, const sdfg_sym *sym)
{
    sdfg *g = p->g;
    const sdfg_sym *across = sdfg_slope(g, sym, p->outer->var),
                   *along = sdfg_slope(g, sym, p->inner->var);
    return sym && (!across || across != sdfg_mul(g, along, sdfg_trips(g, p->inner)));
}

static bool node_tells_apart(void *context, const sdfg_node *node)
{
    const pair *p = context;
    if (node->kind == SDFG_LIBRARY && !node->arity)
        return sdfg_node_reads(node, p->outer->var) || sdfg_node_reads(node, p->inner->var);
    return node->var == p->outer->var || node->var == p->inner->var || tells_apart(p, node->sym) ||
           tells_apart(p, node->memlet.offset);
}

bool sdfg_coalesce(sdfg *g, sdfg_stmt *outer)
{
    sdfg_stmt *inner = outer->first;
    pair p = {g, outer, inner};
    if (outer->kind != SDFG_MAP || !sdfg_is_rectangular(outer) || inner->kind != SDFG_MAP ||
        sdfg_find_opaque(inner))
        return false;
    SDFG_EACH_NESTED (stmt, inner)
        if (sdfg_node_any(stmt->value, node_tells_apart, &p) || tells_apart(&p, stmt->begin) ||
            tells_apart(&p, stmt->end))
            return false;
    const sdfg_sym *trips = sdfg_max(g, sdfg_trips(g, inner), sdfg_int(g, 0));
    const sdfg_sym *begin = sdfg_mul(g, outer->begin, trips), *end = sdfg_mul(g, outer->end, trips);
    if (!begin || !end)
        return false;

    sdfg_rewriter r = {.g = g};
    sdfg_var *counter = sdfg_new_counter(g, inner->var->name, begin, end);
    sdfg_bind_sym(&r, outer->var, sdfg_int(g, 0));
    sdfg_bind_sym(&r, inner->var, sdfg_add(g, sdfg_symbol(g, counter), inner->begin));
    SDFG_EACH_CHILD (stmt, inner)
        sdfg_append(outer, sdfg_rewrite(&r, stmt));
    sdfg_inherit_metadata(g, outer, inner);
    sdfg_detach(inner);
    outer->var = counter;
    outer->begin = begin;
    outer->end = end;
    return true;
}

static void coalesce_within(sdfg *g, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent) {
        coalesce_within(g, stmt);
        sdfg_coalesce(g, stmt);
    }
}

const char *sdfg_coalesce_maps(sdfg *g)
{
    coalesce_within(g, g->body);
    return NULL;
}
