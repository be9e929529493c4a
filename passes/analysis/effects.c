#include "passes/analysis/effects.h"

bool sdfg_op_raises(const sdfg_node *node)
{
    if (node->kind != SDFG_TASKLET)
        return node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_WITH;
    bool floats = sdfg_is_float(node->inputs[0]->type.scalar);
    switch (node->op) {
    case SDFG_OP_DIV:
    case SDFG_OP_MOD:
        return floats || node->inputs[1]->kind != SDFG_CONSTANT ||
               (int64_t)node->inputs[1]->bits <= 0;
    case SDFG_OP_CAST: return floats || sdfg_is_float(node->type.scalar);
    case SDFG_OP_NEG:
    case SDFG_OP_ABS:
    case SDFG_OP_BITCAST:
    case SDFG_OP_SPLAT:
    case SDFG_OP_PACK:
    case SDFG_OP_REVERSE:
    case SDFG_OP_ALTERNATE:
    case SDFG_OP_LANE: return false;
    default: return floats;
    }
}

static bool raises(void *unused, const sdfg_node *node)
{
    (void)unused;
    return sdfg_op_raises(node);
}

bool sdfg_may_raise(const sdfg_node *node)
{
    return sdfg_node_any(node, raises, NULL);
}

bool sdfg_is_harmless(const sdfg_node *node)
{
    return !sdfg_may_raise(node) && !sdfg_node_has(node, SDFG_LOAD) && node->kind != SDFG_STORE;
}

static bool is_op(void *op, const sdfg_node *node)
{
    return sdfg_is_op(node, *(sdfg_op *)op);
}

bool sdfg_has_op(const sdfg_node *node, sdfg_op op)
{
    return sdfg_node_any(node, is_op, &op);
}

bool sdfg_sets_errno(const sdfg *g, const sdfg_node *node)
{
    return g->keeps_errno &&
           (sdfg_has_op(node, SDFG_OP_SQRT) || sdfg_node_calls(node, SDFG_LIB_CMATH));
}

bool sdfg_errno_shows_order(const sdfg *g, const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (g->keeps_errno && sdfg_node_calls(stmt->value, SDFG_LIB_CMATH))
            return true;
    return false;
}

int sdfg_errno_setters(const sdfg *g, const sdfg_stmt *parent)
{
    int count = 0;
    SDFG_EACH_CHILD (child, parent) {
        bool sets = false;
        SDFG_EACH_NESTED (stmt, child)
            sets |= sdfg_sets_errno(g, stmt->value);
        count += sets;
    }
    return sdfg_errno_shows_order(g, parent) ? count : 0;
}
