#include "passes/analysis/effects.h"

#include <string.h>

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
    case SDFG_OP_CONCAT:
    case SDFG_OP_ZIP_LOW:
    case SDFG_OP_ZIP_HIGH:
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

enum { DOMAIN_ERROR = 1, RANGE_ERROR = 2 };

static bool is_one_of(const sdfg_node *call, const char *names)
{
    const char *name = call->attributes[SDFG_CMATH_FUNCTION].text;
    for (size_t length; *names; names += length + 1) {
        length = strcspn(names, " ");
        if (!strncmp(name, names, length) && (!name[length] || !strcmp(name + length, "f")))
            return true;
    }
    return false;
}

bool sdfg_rounds(const sdfg_node *node)
{
    return sdfg_is_library(node, SDFG_LIB_CMATH) &&
           is_one_of(node, "floor ceil trunc rint nearbyint copysign ");
}

static bool add_errors(void *errors, const sdfg_node *node)
{
    if (sdfg_is_op(node, SDFG_OP_SQRT))
        *(int *)errors |= DOMAIN_ERROR;
    if (!sdfg_is_library(node, SDFG_LIB_CMATH) || sdfg_rounds(node) ||
        is_one_of(node, "round fmin fmax "))
        return false;
    bool only_range = is_one_of(node, "exp exp2 expm1 sinh cosh tanh atan erf erfc hypot cbrt ");
    *(int *)errors |= RANGE_ERROR | (only_range ? 0 : DOMAIN_ERROR);
    return false;
}

bool sdfg_sets_errno(const sdfg *g, const sdfg_node *node)
{
    int errors = 0;
    sdfg_node_any(g->keeps_errno ? node : NULL, add_errors, &errors);
    return errors;
}

bool sdfg_errno_shows_order(const sdfg *g, const sdfg_stmt *root)
{
    int errors = 0;
    SDFG_EACH_NESTED (stmt, g->keeps_errno ? root : NULL)
        sdfg_node_any(stmt->value, add_errors, &errors);
    return errors == (DOMAIN_ERROR | RANGE_ERROR);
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
