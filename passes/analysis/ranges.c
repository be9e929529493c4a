#include "passes/analysis/ranges.h"

/* Of containers whose bounds need the bounds of others. */
enum { MAX_DEPTH = 2 };

/* The values that a container is given, through any number of copies and selections. */
typedef struct {
    sdfg_scope whole;
    sdfg_set seen;
    bool upper, unknown;
    const sdfg_sym *end;
} hull;

static const sdfg_sym *scanned_end(const sdfg_scope *scope, const sdfg_var *var, bool upper)
{
    SDFG_EACH (guard, scope->g->guards)
        if (scope->scans && guard->ends[0] && guard->scanned == var)
            return sdfg_symbol(scope->g, guard->ends[upper]);
    return NULL;
}

static const sdfg_sym *end_of_sym(const hull *h, const sdfg_sym *sym, const sdfg_stmt *at)
{
    return sym ? (h->upper ? sdfg_upper_bound : sdfg_lower_bound)(&h->whole, sym, at) : NULL;
}

static void widen(hull *h, const sdfg_sym *end)
{
    h->end = h->end ? sdfg_looser(h->whole.g, h->upper, h->end, end) : end;
    h->unknown |= !h->end;
}

/* Whether the node adds a constant that moves away from the end in question, and cannot wrap. */
static bool steps_inwards(const hull *h, const sdfg_node *node)
{
    return sdfg_is_op(node, SDFG_OP_ADD) && sdfg_is_signed(node->type.scalar) &&
           node->inputs[1]->kind == SDFG_CONSTANT &&
           ((int64_t)node->inputs[1]->bits < 0) == h->upper;
}

static void add_container(hull *h, const sdfg_var *var);

static void add_value(hull *h, const sdfg_node *node, const sdfg_stmt *at)
{
    sdfg *g = h->whole.g;
    bool selects = sdfg_is_op(node, SDFG_OP_BLEND) || sdfg_is_op(node, SDFG_OP_CHOOSE);
    bool widens =
        sdfg_is_op(node, SDFG_OP_CAST) && !sdfg_is_float(node->inputs[0]->type.scalar) &&
        sdfg_within(sdfg_values(node->inputs[0]->type.scalar), sdfg_values(node->type.scalar));
    if (node->var && sdfg_in(&h->whole.varying, node->var) && node->var->role != SDFG_COUNTER) {
        add_container(h, node->var);
    } else if (selects) {
        add_value(h, node->inputs[1], at);
        add_value(h, node->inputs[2], at);
    } else if (widens || (steps_inwards(h, node) && node->inputs[0]->var &&
                          sdfg_in(&h->seen, node->inputs[0]->var))) {
        add_value(h, node->inputs[0], at);
    } else {
        const sdfg_sym *sym = sdfg_node_sym(g, node);
        widen(h, sym ? end_of_sym(h, sym, at)
                     : sdfg_end_of_range(g, sdfg_values(node->type.scalar), h->upper));
    }
}

static void add_container(hull *h, const sdfg_var *var)
{
    if (sdfg_in(&h->seen, var))
        return;
    sdfg_include(&h->seen, var);
    const sdfg_sym *scanned = scanned_end(&h->whole, var, h->upper);
    if (scanned)
        widen(h, scanned);
    SDFG_EACH_NESTED (stmt, scanned ? NULL : h->whole.root)
        if (stmt->var == var && !h->unknown)
            add_value(h, stmt->value, stmt);
}

/* What it says of `var` that `test` gave `outcome`; or NULL. */
static const sdfg_sym *end_from_test(const hull *h, const sdfg_var *var, const sdfg_node *test,
                                     bool outcome, const sdfg_stmt *at)
{
    sdfg *g = h->whole.g;
    if (sdfg_is_op(test, SDFG_OP_NOT))
        return end_from_test(h, var, test->inputs[0], !outcome, at);
    if (sdfg_is_op(test, outcome ? SDFG_OP_AND : SDFG_OP_OR))
        return sdfg_tighter(g, h->upper, end_from_test(h, var, test->inputs[0], outcome, at),
                            end_from_test(h, var, test->inputs[1], outcome, at));
    if (!sdfg_is_op(test, SDFG_OP_LT) && !sdfg_is_op(test, SDFG_OP_LE))
        return NULL;
    const sdfg_node *less = test->inputs[!outcome], *more = test->inputs[outcome];
    int gap = sdfg_is_op(test, SDFG_OP_LT) == outcome;
    const sdfg_sym *limit = sdfg_node_sym(g, more);

    /* GCC tests both ends at once, by comparing without the sign. */
    bool both = sdfg_is_op(less, SDFG_OP_CAST) && less->inputs[0]->var == var && limit &&
                less->type.scalar == sdfg_integer(sdfg_size(var->type.scalar), false) &&
                limit->range.high <= var->range.high;
    if (both && !h->upper)
        return sdfg_int(g, 0);
    if (h->upper && (both || (less->var == var && var->type.scalar != SDFG_U64)))
        return sdfg_plus(g, end_of_sym(h, limit, at), -gap);
    if (!h->upper && more->var == var && var->type.scalar != SDFG_U64)
        return sdfg_plus(g, end_of_sym(h, sdfg_node_sym(g, less), at), gap);
    return NULL;
}

static bool leaves(const sdfg_stmt *stmt)
{
    return stmt->kind == SDFG_IF && stmt->first->last && stmt->first->last->kind == SDFG_BREAK;
}

static const sdfg_sym *end_from_tests(const hull *h, const sdfg_var *var, const sdfg_stmt *at)
{
    sdfg *g = h->whole.g;
    const sdfg_sym *end = NULL;
    for (; at->parent && var->role == SDFG_LOCAL; at = at->parent) {
        if (at->parent->kind == SDFG_IF)
            end = sdfg_tighter(g, h->upper, end,
                               end_from_test(h, var, at->parent->value, !at->prev, at->parent));
        for (const sdfg_stmt *earlier = at->parent->kind == SDFG_WHILE ? at->prev : NULL; earlier;
             earlier = earlier->prev)
            if (leaves(earlier))
                end = sdfg_tighter(g, h->upper, end,
                                   end_from_test(h, var, earlier->value, false, earlier));
    }
    return end;
}

const sdfg_sym *sdfg_end_of_container(const sdfg_scope *scope, sdfg_var *var, const sdfg_stmt *at,
                                      bool upper)
{
    sdfg *g = scope->g;
    const sdfg_sym *end = sdfg_tighter(g, upper, scanned_end(scope, var, upper),
                                       sdfg_end_of_range(g, var->range, upper));
    if (!sdfg_contains(g->body, at) || scope->depth == MAX_DEPTH || var->role == SDFG_COUNTER ||
        var->type.scalar == SDFG_PTR)
        return end;
    hull h = {sdfg_scope_of(g, g->body), sdfg_empty_set(g), .upper = upper};
    h.whole.scans = scope->scans;
    h.whole.depth = scope->depth + 1;
    add_container(&h, var);
    return sdfg_tighter(g, upper, sdfg_tighter(g, upper, end, h.unknown ? NULL : h.end),
                        end_from_tests(&h, var, at));
}
