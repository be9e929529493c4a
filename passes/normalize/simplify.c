/* Building trees: a value that is used once moves to its use, and a branch that only picks a value
 * or what to store becomes an operation.
 *
 *     a = p[0];  if (c) { x = a } else { x = 0 };  q[0] = x    =>    q[0] = blend(c, p[0], 0)
 */
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/normalize/normalize.h"

enum {
    MAX_TREE = 400,    /* nodes; keeps recursion shallow */
    MAX_DISTANCE = 200 /* statements between a value and its use */
};

/* Whether evaluating the tree is certain to evaluate a read of `var` that a node could replace. */
static bool reads_eagerly(const sdfg_node *node, const sdfg_var *var)
{
    int eager = sdfg_is_op(node, SDFG_OP_CHOOSE) ? 1 : node->arity;
    for (int i = 0; i < eager; i++)
        if (reads_eagerly(node->inputs[i], var))
            return true;
    return node->var == var;
}

static bool is_in_the_way(sdfg *g, const sdfg_stmt *stmt, const sdfg_node *value)
{
    bool loads = sdfg_node_has(value, SDFG_LOAD), raises = sdfg_may_raise(value);
    SDFG_EACH_NESTED (step, stmt)
        if ((step->var && sdfg_node_reads(value, step->var)) ||
            (loads && step->kind == SDFG_BLOCK) || ((loads || raises) && sdfg_is_call(step)) ||
            (raises && step->kind == SDFG_BREAK) ||
            (sdfg_sets_errno(g, value) && sdfg_node_has(step->value, SDFG_LIBRARY)))
            return true;
    return false;
}

static void move_to_use(sdfg *g, sdfg_stmt *assignment)
{
    const sdfg_node *value = assignment->value;
    sdfg_stmt *use = assignment->next;
    for (int i = 0; use && i < MAX_DISTANCE; i++, use = use->next) {
        if (use->value && reads_eagerly(use->value, assignment->var)) {
            if (use->value->size + value->size > MAX_TREE)
                return;
            sdfg_rewriter r = {.g = g};
            sdfg_bind_node(&r, assignment->var, value);
            use->value = sdfg_rewrite_node(&r, use->value);
            sdfg_detach(assignment);
            return;
        }
        if (is_in_the_way(g, use, value))
            return;
    }
}

static const sdfg_node *pick(sdfg *g, const sdfg_node *test, const sdfg_node *a, const sdfg_node *b)
{
    if (sdfg_same_node(a, b) && sdfg_is_harmless(test))
        return a;
    bool eager = sdfg_is_harmless(a) && sdfg_is_harmless(b);
    return sdfg_ternary(g, eager ? SDFG_OP_BLEND : SDFG_OP_CHOOSE, test, a, b);
}

static void merge_branch(sdfg *g, sdfg_census *census, sdfg_stmt *branch)
{
    sdfg_stmt *a = branch->first->first, *b = branch->last->first;
    if (!a || !b || a->next || b->next || a->kind != b->kind || a->first || !a->value ||
        sdfg_has_node(branch, SDFG_LIBRARY) ||
        a->value->size + b->value->size + branch->value->size > MAX_TREE)
        return;
    /* A test on counters tells the analyses which elements are loaded, as long as it is a branch.
     */
    if (sdfg_sym_any(branch->value->sym, sdfg_is_not_input, NULL) &&
        sdfg_has_node(branch, SDFG_LOAD))
        return;
    if (a->kind == SDFG_ASSIGN && a->var == b->var) {
        a->value = pick(g, branch->value, a->value, b->value);
        census->writes[a->var->id]--;
    } else if (a->kind == SDFG_BLOCK && sdfg_same_place(&a->value->memlet, &b->value->memlet)) {
        sdfg_memlet memlet = a->value->memlet;
        memlet.typed &= b->value->memlet.typed;
        a->value =
            sdfg_store(g, memlet, pick(g, branch->value, a->value->inputs[0], b->value->inputs[0]));
    } else {
        return;
    }
    sdfg_insert_before(branch, a);
    sdfg_detach(branch);
}

/* Whether the conditions that `a` joins by AND are all among those of `b`. */
static bool follows_from(const sdfg_sym *a, const sdfg_sym *b)
{
    const sdfg_atom *x = sdfg_as_atom(a), *y = sdfg_as_atom(b);
    if (x && x->kind == SDFG_ATOM_AND)
        return follows_from(x->args[0], b) && follows_from(x->args[1], b);
    return y && (a == b || (y->kind == SDFG_ATOM_AND &&
                            (follows_from(a, y->args[0]) || follows_from(a, y->args[1]))));
}

static bool is_symbolic_when(const sdfg_stmt *stmt)
{
    return stmt && stmt->kind == SDFG_IF && stmt->value->sym && !stmt->last->first;
}

/* if (a) { if (b) X };  if (!a || !b) Y    =>    if (a && b) X else Y */
static void rejoin(sdfg *g, sdfg_stmt *branch)
{
    sdfg_stmt *earlier = branch->prev, *inner = earlier;
    if (!is_symbolic_when(branch) || !is_symbolic_when(earlier))
        return;
    const sdfg_sym *all = earlier->value->sym, *opposite = sdfg_not(g, branch->value->sym);
    for (; inner->first->first == inner->first->last && is_symbolic_when(inner->first->first);
         all = sdfg_and(g, all, inner->value->sym))
        inner = inner->first->first;
    sdfg_set written = sdfg_written(g, earlier);
    if (!follows_from(all, opposite) || !follows_from(opposite, all) ||
        sdfg_sym_any(all, sdfg_test_in, &written))
        return;
    branch->value = sdfg_symbolic(g, SDFG_BOOL, all);
    sdfg_append_children(branch->last, branch->first);
    sdfg_append_children(branch->first, inner->first);
    sdfg_detach(earlier);
}

static void build_trees(sdfg *g, sdfg_census *census, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent) {
        build_trees(g, census, stmt);
        rejoin(g, stmt);
        if (stmt->kind == SDFG_IF)
            merge_branch(g, census, stmt);
    }
    SDFG_EACH_CHILD (stmt, parent)
        if (stmt->kind == SDFG_ASSIGN && stmt->var->role != SDFG_OUTPUT &&
            census->writes[stmt->var->id] == 1 && census->reads[stmt->var->id] == 1 &&
            stmt->value->kind != SDFG_LIBRARY)
            move_to_use(g, stmt);
}

/* Copies of inputs and constants cost nothing to repeat at every use. */
static const sdfg_node *inline_cheap_value(sdfg_rewriter *r, const sdfg_node *node)
{
    const sdfg_node *const *cheap = r->context;
    return node->kind == SDFG_READ && cheap[node->var->id] ? cheap[node->var->id]
           : node->arity                                   ? NULL
                                                           : node;
}

/* Such a copy would make a nest imperfect. It must not be read after its loop. */
static bool is_counter_copy(sdfg *g, const sdfg_census *census, const sdfg_stmt *stmt)
{
    const sdfg_atom *atom = sdfg_as_atom(stmt->value->sym);
    return atom && atom->var && atom->var->role == SDFG_COUNTER && stmt->parent->var == atom->var &&
           sdfg_take_census(g, stmt->parent).reads[stmt->var->id] == census->reads[stmt->var->id];
}

static void inline_invariant_copies(sdfg *g)
{
    sdfg_census census = sdfg_take_census(g, g->body);
    const sdfg_node **cheap = SDFG_NEW(g->arena, const sdfg_node *, g->vars.count);
    sdfg_rewriter r = {.g = g, .hook = inline_cheap_value, .context = (void *)cheap};
    SDFG_EACH_NESTED (stmt, g->body) {
        const sdfg_node *value = stmt->value = sdfg_rewrite_node(&r, stmt->value);
        if (stmt->kind == SDFG_ASSIGN && stmt->var->role == SDFG_LOCAL && !value->arity &&
            value->kind != SDFG_LOAD &&
            (!sdfg_node_reads_any(value, sdfg_is_not_input, NULL) ||
             is_counter_copy(g, &census, stmt)))
            cheap[stmt->var->id] = value;
    }
}

const char *sdfg_simplify(sdfg *g)
{
    inline_invariant_copies(g);
    sdfg_remove_dead_code(g, g->body);
    sdfg_census census = sdfg_take_census(g, g->body);
    build_trees(g, &census, g->body);
    return NULL;
}

sdfg_stmt *sdfg_as_branch(sdfg *g, const sdfg_node *choose)
{
    sdfg_var *choice = sdfg_new_var(g, "choice", choose->type, SDFG_MERGE);
    sdfg_stmt *branch = sdfg_if(g, choose->inputs[0]);
    sdfg_append(branch->first, sdfg_assign(g, choice, choose->inputs[1]));
    sdfg_append(branch->last, sdfg_assign(g, choice, choose->inputs[2]));
    return branch;
}

static const sdfg_node *unchoose(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!sdfg_is_op(node, SDFG_OP_CHOOSE))
        return node->arity ? NULL : node;
    return sdfg_read(r->g,
                     sdfg_insert_before(r->context, sdfg_as_branch(r->g, node))->first->first->var);
}

void sdfg_remove_choices(sdfg *g, sdfg_stmt *parent)
{
    for (sdfg_stmt *stmt = parent->first; stmt;) {
        if (!sdfg_has_op(stmt->value, SDFG_OP_CHOOSE)) {
            sdfg_remove_choices(g, stmt);
            stmt = stmt->next;
            continue;
        }
        sdfg_stmt *before = stmt->prev;
        stmt->value = sdfg_rewrite_node(&(sdfg_rewriter){.g = g, .hook = unchoose, .context = stmt},
                                        stmt->value);
        stmt = before ? before->next : parent->first;
    }
}
