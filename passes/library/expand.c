/*     y[0] = add(x[0], node(f(a)))
 *     =>  t = x[0];  u = f(a);  replacement;  y[0] = add(t, output)
 */
#include "passes/library/expand.h"

#include "passes/analysis/access.h"
#include "passes/analysis/effects.h"

/* Bounds expanders that give back the node that they take. */
enum { MAX_EXPANSIONS = 100000 };

static const sdfg_expander *registered[SDFG_MAX_REGISTERED + 1];
static int first_registered = SDFG_MAX_REGISTERED;

bool sdfg_register_expander(const sdfg_expander *expander)
{
    if (!first_registered)
        return false;
    registered[--first_registered] = expander;
    return true;
}

/* The containers that lead to memory which may be read, and written. */
typedef struct {
    sdfg_set reads, writes;
} rights;

static void grant(rights *to, const sdfg_var *base, sdfg_use use)
{
    if (base && (use & SDFG_USE_READ) == SDFG_USE_READ)
        sdfg_include(&to->reads, base);
    if (base && (use & SDFG_USE_WRITE) == SDFG_USE_WRITE)
        sdfg_include(&to->writes, base);
}

static void grant_all(rights *to, sdfg_accesses all, sdfg_use use)
{
    SDFG_EACH (access, all)
        grant(to, access->memlet->base, use);
}

typedef struct {
    rights *to;
    sdfg_use use;
} grantor;

static bool grant_pointer(void *context, sdfg_var *var)
{
    const grantor *from = context;
    grant(from->to, var->type.scalar == SDFG_PTR ? var : NULL, from->use);
    return false;
}

/* A pointer that the replacement computes or loads has the rights of those that it comes from. */
static void pass_on(rights *has, const sdfg_stmt *stmt)
{
    sdfg_set *sets[] = {&has->reads, &has->writes};
    for (int i = 0; stmt->kind == SDFG_ASSIGN && stmt->var->type.scalar == SDFG_PTR && i < 2; i++)
        if (sdfg_allocates(stmt) || sdfg_node_reads_any(stmt->value, sdfg_test_in, sets[i]))
            sdfg_include(sets[i], stmt->var);
}

static const char *undeclared_use(const sdfg_expander *expander, const sdfg_expansion *x)
{
    sdfg *g = x->g;
    const sdfg_form *form = sdfg_form_of(x->node);
    rights has = {sdfg_empty_set(g), sdfg_empty_set(g)};
    for (int i = 0; i < SDFG_MAX_INPUTS; i++)
        grant(&has, x->inputs[i] ? x->inputs[i]->var : NULL, expander->inputs[i]);
    for (int i = 0; i < form->attribute_count; i++) {
        sdfg_accesses all = {0};
        if (form->attributes[i].kind != SDFG_ATTRIBUTE_NODE)
            continue;
        sdfg_add_accesses(g, &all, NULL, x->node->attributes[i].node);
        sdfg_node_reads_any(x->node->attributes[i].node, grant_pointer,
                            &(grantor){&has, expander->attributes[i]});
        grant_all(&has, all, expander->attributes[i]);
    }
    SDFG_EACH_CHILD (child, x->stmt)
        grant_all(&has, sdfg_accesses_in(g, child), expander->children);
    grant(&has, x->scratch_bytes ? sdfg_ambient(g, SDFG_SCRATCH) : NULL, SDFG_USE_READ_WRITE);
    SDFG_EACH_NESTED (stmt, x->replacement)
        pass_on(&has, stmt);
    sdfg_accesses all = sdfg_accesses_in(g, x->replacement);
    sdfg_add_accesses(g, &all, NULL, x->output);
    SDFG_EACH (access, all)
        if (!sdfg_in(access->writes ? &has.writes : &has.reads, access->memlet->base))
            return sdfg_format(g->arena, "it %s '%s' without declaring so",
                               access->writes ? "writes" : "reads", access->memlet->base->name);
    return NULL;
}

static bool is_node(void *wanted, const sdfg_node *node)
{
    return node == wanted;
}

/* The input of `tree` that has the node, or -1 if it is not certain to be evaluated. */
static int way_to(const sdfg_node *tree, const sdfg_node *node)
{
    for (int i = 0; i < (sdfg_is_op(tree, SDFG_OP_CHOOSE) ? 1 : tree->arity); i++)
        if (sdfg_node_any(tree->inputs[i], is_node, (void *)node))
            return i;
    return -1;
}

/* `tree` with the output in place of the node. What comes earlier in it moves to `lead_in`. */
static const sdfg_node *around(const sdfg_expansion *x, const sdfg_node *tree, sdfg_stmt *lead_in)
{
    if (tree == x->node)
        return x->output;
    int way = way_to(tree, x->node);
    if (way < 0)
        return NULL;
    const sdfg_node **inputs = SDFG_NEW(x->g->arena, const sdfg_node *, tree->arity);
    for (int i = 0; i < tree->arity; i++)
        inputs[i] = i < way    ? sdfg_hold(x->g, lead_in, "t", tree->inputs[i])
                    : i == way ? around(x, tree->inputs[i], lead_in)
                               : tree->inputs[i];
    sdfg_node shape = *tree;
    shape.inputs = inputs;
    return inputs[way] ? sdfg_make_node(x->g, &shape) : NULL;
}

/* Fills `whole` with the lead-in, the replacement and the lead-out. */
static const char *build(const sdfg_expander *expander, sdfg_expansion *x, sdfg_stmt *whole)
{
    sdfg *g = x->g;
    sdfg_stmt *inputs = sdfg_new_stmt(g, SDFG_SEQUENCE);
    for (int i = 0; i < x->node->arity; i++) {
        bool used = i < SDFG_MAX_INPUTS && expander->inputs[i] != SDFG_USE_SKIP;
        if (used)
            x->inputs[i] = sdfg_hold(g, inputs, "t", x->node->inputs[i]);
        else if (sdfg_may_raise(x->node->inputs[i]))
            sdfg_hold(g, inputs, "unused", x->node->inputs[i]);
    }
    const char *refusal = expander->expand(x);
    if (refusal || (refusal = g->failure) || (refusal = undeclared_use(expander, x)))
        return refusal;
    sdfg_stmt *lead_out = NULL;
    if (x->node->type.scalar != SDFG_VOID) {
        if (!x->output || !sdfg_same_type(x->output->type, x->node->type))
            return "it gives no output of the node's type";
        lead_out = sdfg_copy(g, x->stmt);
        while (sdfg_is_nest(lead_out) && lead_out->first)
            sdfg_detach(lead_out->first);
        if (!(lead_out->value = around(x, x->stmt->value, whole)))
            return "the node is not certain to be evaluated";
    }
    sdfg_append_children(inputs, x->replacement);
    SDFG_EACH_NESTED (stmt, inputs)
        sdfg_inherit_metadata(g, stmt, x->stmt);
    sdfg_append_children(whole, inputs);
    /* The replacement may have assigned the statement's own container. */
    if (lead_out && !(lead_out->var && lead_out->value->var == lead_out->var))
        sdfg_append(whole, lead_out);
    return NULL;
}

static bool takes(const sdfg_expander *expander, const sdfg_node *node)
{
    return expander->opcode == node->opcode ||
           (expander->whole_form && sdfg_library_of(expander->opcode)->form == sdfg_form_of(node));
}

const char *sdfg_expand(sdfg_stage *stage, sdfg_stmt *stmt, const sdfg_node *node)
{
    sdfg *g = stage->g;
    const sdfg_library_info *info = sdfg_library_of(node->opcode);
    const char *reasons =
        sdfg_format(g->arena, "no expander takes %s.%s", info->dialect, info->name);
    const sdfg_expander *const *lists[] = {registered + first_registered, stage->ranked,
                                           stage->last_resort};
    sdfg_stmt *all = sdfg_new_stmt(g, SDFG_SEQUENCE), *rest = all;
    int64_t scratch_bytes = stage->scratch_bytes;
    int first_guard = g->guards.count;
    for (int list = 0; list < 3 && lists[list] && !g->failure; list++)
        for (const sdfg_expander *const *each = lists[list]; *each; each++) {
            if (!takes(*each, node))
                continue;
            int guards = g->guards.count;
            g->here = stmt->source;
            sdfg_stmt *whole = sdfg_new_stmt(g, SDFG_SEQUENCE);
            sdfg_expansion x = {g, stmt, node, stage->target,
                                .replacement = sdfg_new_stmt(g, SDFG_SEQUENCE)};
            const char *refusal = build(*each, &x, whole);
            if (refusal || sdfg_equals(x.preferred, 0)) {
                reasons = sdfg_format(g->arena, "%s; %s: %s", reasons, (*each)->name,
                                      refusal ? refusal : "it never pays");
                g->guards.count = guards;
                g->failure = NULL;
                continue;
            }
            scratch_bytes = x.scratch_bytes > scratch_bytes ? x.scratch_bytes : scratch_bytes;
            if (x.preferred && !sdfg_equals(x.preferred, 1)) {
                sdfg_stmt *choice =
                    sdfg_append(rest, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, x.preferred)));
                sdfg_inherit_metadata(g, choice, stmt);
                sdfg_append_children(choice->first, whole);
                rest = choice->last;
                continue;
            }
            sdfg_append_children(rest, whole);
            sdfg_replace_with_children(stmt, all);
            stage->scratch_bytes = scratch_bytes;
            return NULL;
        }
    g->guards.count = first_guard;
    return reasons;
}

/* The innermost comes first, so that an expander's inputs are done. */
static const sdfg_node *find_wanted(const sdfg_node *tree, bool (*wanted)(const sdfg_node *node))
{
    const sdfg_node *found = NULL;
    for (int i = 0; tree && !found && i < tree->arity; i++)
        found = find_wanted(tree->inputs[i], wanted);
    return !found && tree && tree->kind == SDFG_LIBRARY && wanted(tree) ? tree : found;
}

static const char *expand_within(sdfg_stage *stage, sdfg_stmt *parent,
                                 bool (*wanted)(const sdfg_node *node), int *budget)
{
    const char *refusal = NULL;
    for (sdfg_stmt *stmt = parent->first; stmt && !refusal;) {
        const sdfg_node *node = find_wanted(stmt->value, wanted);
        sdfg_stmt *before = stmt->prev;
        if (node)
            refusal = --*budget ? sdfg_expand(stage, stmt, node) : "its expansions do not end";
        else if (!sdfg_is_nest(stmt))
            refusal = expand_within(stage, stmt, wanted, budget);
        stmt = !node ? stmt->next : before ? before->next : parent->first;
    }
    return refusal;
}

const char *sdfg_expand_all(sdfg_stage *stage, sdfg_stmt *root,
                            bool (*wanted)(const sdfg_node *node))
{
    return expand_within(stage, root, wanted, &(int){MAX_EXPANSIONS});
}
