#include "passes/library/with.h"

#include "passes/analysis/cost.h"
#include "passes/normalize/normalize.h"

const sdfg_node *sdfg_with(sdfg *g, sdfg_var *container, const sdfg_node *value,
                           const sdfg_node *user)
{
    sdfg_attribute parts[] = {[SDFG_WITH_CONTAINER].var = container,
                              [SDFG_WITH_VALUE].node = value,
                              [SDFG_WITH_USER].node = user};
    return sdfg_library(g, SDFG_LIB_WITH, user->type, 0, NULL, parts);
}

const sdfg_node *sdfg_with_user(sdfg *g, const sdfg_node *tree, const sdfg_node *user)
{
    const sdfg_attribute *parts = tree->attributes;
    if (!sdfg_is_library(tree, SDFG_LIB_WITH))
        return user;
    return sdfg_with(g, parts[SDFG_WITH_CONTAINER].var, parts[SDFG_WITH_VALUE].node,
                     sdfg_with_user(g, parts[SDFG_WITH_USER].node, user));
}

typedef struct {
    sdfg_stmt *stmt;
    bool early;
} site;

static const sdfg_node *assign_with(sdfg_rewriter *r, const sdfg_node *node)
{
    sdfg *g = r->g;
    const site *at = r->context;
    sdfg_stmt *place = at->stmt;
    if (sdfg_is_op(node, SDFG_OP_CHOOSE) && sdfg_node_calls(node, SDFG_LIB_WITH)) {
        sdfg_stmt *branch = sdfg_as_branch(g, node);
        sdfg_var *choice = branch->first->first->var;
        sdfg_assign_withs(g, sdfg_insert_before(place, branch), at->early);
        return sdfg_read(g, choice);
    }
    if (!sdfg_is_library(node, SDFG_LIB_WITH))
        return NULL;
    const sdfg_attribute *parts = node->attributes;
    const sdfg_node *value = sdfg_rewrite_node(r, parts[SDFG_WITH_VALUE].node);
    if (at->early && sdfg_is_counted(place->parent) && place->parent->parent) {
        sdfg_set changed = sdfg_written(g, place->parent);
        if (!sdfg_node_reads_any(value, sdfg_test_in, &changed))
            place = place->parent;
    }
    sdfg_var *own = sdfg_twin_var(g, parts[SDFG_WITH_CONTAINER].var);
    own->role = SDFG_LOCAL;
    sdfg_insert_before(place, sdfg_assign(g, own, value));
    sdfg_rewriter renaming = {.g = g};
    sdfg_bind_var(&renaming, parts[SDFG_WITH_CONTAINER].var, own);
    return sdfg_rewrite_node(r, sdfg_rewrite_node(&renaming, parts[SDFG_WITH_USER].node));
}

void sdfg_assign_withs(sdfg *g, sdfg_stmt *root, bool early)
{
    SDFG_EACH_NESTED (stmt, root)
        if (sdfg_node_calls(stmt->value, SDFG_LIB_WITH) && !sdfg_is_nest(stmt))
            stmt->value = sdfg_rewrite_node(
                &(sdfg_rewriter){.g = g, .hook = assign_with, .context = &(site){stmt, early}},
                stmt->value);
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
             sdfg_node_reads(node->attributes[SDFG_WITH_VALUE].node, s->counter))
        s->ticks += FAR_TICKS;
    return false;
}

int sdfg_tree_stride_ticks(sdfg *g, const sdfg_node *node, sdfg_var *counter)
{
    strides s = {g, counter, 0};
    sdfg_node_any(node, add_stride, &s);
    return s.ticks;
}
