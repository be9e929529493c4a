#include "passes/library/with.h"

#include "passes/analysis/cost.h"

const sdfg_node *sdfg_with(sdfg *g, const sdfg_node *pointer, const sdfg_node *access)
{
    sdfg_attribute parts[] = {[SDFG_WITH_BASE].var = access->memlet.base,
                              [SDFG_WITH_POINTER].node = pointer,
                              [SDFG_WITH_ACCESS].node = access};
    return sdfg_library(g, SDFG_LIB_WITH, access->type, 0, NULL, parts);
}

static const sdfg_node *assign_pointer(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!sdfg_is_library(node, SDFG_LIB_WITH))
        return NULL;
    sdfg *g = r->g;
    sdfg_stmt *place = r->context;
    const sdfg_attribute *parts = node->attributes;
    const sdfg_node *pointer = sdfg_rewrite_node(r, parts[SDFG_WITH_POINTER].node);
    if (sdfg_is_counted(place->parent) && place->parent->parent) {
        sdfg_set changed = sdfg_written(g, place->parent);
        if (!sdfg_node_reads_any(pointer, sdfg_test_in, &changed))
            place = place->parent;
    }
    sdfg_var *base = sdfg_twin_var(g, parts[SDFG_WITH_BASE].var);
    sdfg_insert_before(place, sdfg_assign(g, base, pointer));
    sdfg_rewriter inside = {.g = g, .hook = assign_pointer, .context = r->context};
    sdfg_bind_var(&inside, parts[SDFG_WITH_BASE].var, base);
    return sdfg_rewrite_node(&inside, parts[SDFG_WITH_ACCESS].node);
}

void sdfg_assign_pointers(sdfg *g, sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (sdfg_node_has(stmt->value, SDFG_LIBRARY))
            stmt->value = sdfg_rewrite_node(
                &(sdfg_rewriter){.g = g, .hook = assign_pointer, .context = stmt}, stmt->value);
}

typedef struct {
    sdfg *g;
    sdfg_var *counter;
    int ticks;
} strides;

static bool add_stride(void *context, const sdfg_node *node)
{
    enum { FAR_TICKS = 1000 };
    strides *s = context;
    if (node->memlet.base)
        s->ticks += sdfg_stride_ticks(s->g, &node->memlet, s->counter);
    else if (sdfg_is_library(node, SDFG_LIB_WITH) &&
             sdfg_node_reads(node->attributes[SDFG_WITH_POINTER].node, s->counter))
        s->ticks += FAR_TICKS;
    return false;
}

int sdfg_tree_stride_ticks(sdfg *g, const sdfg_node *node, sdfg_var *counter)
{
    strides s = {g, counter, 0};
    sdfg_node_any(node, add_stride, &s);
    return s.ticks;
}
