#include "passes/library/fold.h"

#include "passes/library/with.h"

sdfg_fold sdfg_fold_of(const sdfg_node *node)
{
    const sdfg_attribute *parts = node->attributes;
    sdfg_fold fold = {.indices = parts[SDFG_MAP_INDICES].axes,
                      .taken = parts[SDFG_MAP_TAKEN].node,
                      .result = parts[SDFG_MAP_RESULT].node};
    if (sdfg_form_of(node) == &sdfg_form_FOLD) {
        fold.steps = parts[SDFG_FOLD_STEPS].axes;
        fold.sum = parts[SDFG_FOLD_SUM].var;
        fold.start = parts[SDFG_FOLD_START].node;
        fold.update = parts[SDFG_FOLD_UPDATE].node;
        fold.in_place = sdfg_equals(parts[SDFG_FOLD_IN_PLACE].sym, 1);
    }
    return fold;
}

const sdfg_node *sdfg_fold_node(sdfg *g, sdfg_opcode opcode, const sdfg_fold *fold)
{
    sdfg_attribute parts[] = {[SDFG_FOLD_INDICES].axes = fold->indices,
                              [SDFG_FOLD_TAKEN].node = fold->taken,
                              [SDFG_FOLD_RESULT].node = fold->result,
                              [SDFG_FOLD_STEPS].axes = fold->steps,
                              [SDFG_FOLD_SUM].var = fold->sum,
                              [SDFG_FOLD_START].node = fold->start,
                              [SDFG_FOLD_UPDATE].node = fold->update,
                              [SDFG_FOLD_IN_PLACE].sym = sdfg_int(g, fold->in_place)};
    return sdfg_library(g, opcode, fold->result->type, 0, NULL, parts);
}

sdfg_fold sdfg_rewrite_fold(sdfg_rewriter *r, const sdfg_fold *fold)
{
    sdfg_opcode any = fold->sum ? SDFG_LIB_SUM : SDFG_LIB_ELEMENTWISE;
    return sdfg_fold_of(sdfg_rewrite_parts(r, sdfg_fold_node(r->g, any, fold)));
}

bool sdfg_fold_any(const sdfg_fold *fold, sdfg_node_test *test, void *context)
{
    return sdfg_node_any(fold->taken, test, context) || sdfg_node_any(fold->start, test, context) ||
           sdfg_node_any(fold->update, test, context) || sdfg_node_any(fold->result, test, context);
}

static bool is_call(void *unused, const sdfg_node *node)
{
    (void)unused;
    return node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_WITH;
}

bool sdfg_fold_calls_maths(const sdfg_fold *fold)
{
    return sdfg_fold_any(fold, is_call, NULL);
}

bool sdfg_takes_all(const sdfg_fold *fold)
{
    return fold->taken->kind == SDFG_CONSTANT && fold->taken->bits;
}

const sdfg_node *sdfg_element(sdfg *g, const sdfg_node *result)
{
    return sdfg_with_user(g, result, sdfg_load(g, sdfg_without_withs(result)->memlet));
}

const sdfg_node *sdfg_stored(sdfg *g, const sdfg_node *result)
{
    const sdfg_attribute *parts = result->attributes;
    if (result->kind == SDFG_STORE)
        return result->inputs[0];
    const sdfg_node *value = sdfg_stored(g, parts[SDFG_WITH_USER].node);
    sdfg_var *container = parts[SDFG_WITH_CONTAINER].var;
    return sdfg_node_reads(value, container)
               ? sdfg_with(g, container, parts[SDFG_WITH_VALUE].node, value)
               : value;
}

const sdfg_node *sdfg_store_element(sdfg *g, const sdfg_node *element, const sdfg_node *value)
{
    return sdfg_with_user(g, element, sdfg_store(g, sdfg_without_withs(element)->memlet, value));
}

sdfg_stmt *sdfg_append_axes(sdfg_rewriter *r, sdfg_stmt *parent, sdfg_stmt_kind kind,
                            sdfg_axes axes)
{
    SDFG_EACH (axis, axes) {
        parent =
            sdfg_append(parent, sdfg_new_loop(r->g, kind, axis->counter->name, sdfg_int(r->g, 0),
                                              sdfg_rewrite_sym(r, axis->extent)));
        sdfg_bind_var(r, axis->counter, parent->var);
    }
    return parent;
}

static sdfg_stmt *if_taken(sdfg_rewriter *r, sdfg_stmt *parent, const sdfg_fold *fold)
{
    return sdfg_takes_all(fold)
               ? parent
               : sdfg_append(parent, sdfg_if(r->g, sdfg_rewrite_node(r, fold->taken)))->first;
}

const sdfg_node *sdfg_append_fold(sdfg *g, sdfg_stmt *parent, const sdfg_fold *fold)
{
    sdfg_rewriter r = {.g = g};
    sdfg_stmt *all = sdfg_new_stmt(g, SDFG_SEQUENCE);
    sdfg_stmt *at = sdfg_append_axes(&r, all, SDFG_MAP, fold->indices);
    if (fold->in_place || !fold->sum)
        at = if_taken(&r, sdfg_append_axes(&r, at, SDFG_FOR, fold->steps), fold);
    if (fold->sum) {
        sdfg_var *sum = sdfg_new_var(g, fold->sum->name, fold->sum->type, SDFG_MERGE);
        sdfg_bind_var(&r, fold->sum, sum);
        sdfg_append(at, sdfg_assign(g, sum, sdfg_rewrite_node(&r, fold->start)));
        sdfg_stmt *step = fold->in_place
                              ? at
                              : if_taken(&r, sdfg_append_axes(&r, at, SDFG_FOR, fold->steps), fold);
        sdfg_append(step, sdfg_assign(g, sum, sdfg_rewrite_node(&r, fold->update)));
    }
    const sdfg_node *result = sdfg_rewrite_node(&r, fold->result);
    if (result->type.scalar == SDFG_VOID)
        sdfg_append(at, sdfg_block(g, result));
    else
        result = sdfg_hold(g, at, "result", result);
    sdfg_assign_withs(g, all, false);
    sdfg_append_children(parent, all);
    return result->type.scalar == SDFG_VOID ? NULL : result;
}

bool sdfg_has_axis(sdfg_axes axes, const sdfg_var *counter)
{
    SDFG_EACH (axis, axes)
        if (axis->counter == counter)
            return true;
    return false;
}

static bool is_axis(void *axes, sdfg_var *var)
{
    return sdfg_has_axis(*(sdfg_axes *)axes, var);
}

bool sdfg_reads_axes(const sdfg_node *node, sdfg_axes axes)
{
    return sdfg_node_reads_any(node, is_axis, &axes);
}

bool sdfg_mentions_axes(const sdfg_sym *sym, sdfg_axes axes)
{
    return sdfg_sym_any(sym, is_axis, &axes);
}

const sdfg_sym *sdfg_points(sdfg *g, sdfg_axes axes)
{
    const sdfg_sym *points = sdfg_int(g, 1);
    SDFG_EACH (axis, axes)
        points = sdfg_mul(g, points, sdfg_max(g, axis->extent, sdfg_int(g, 0)));
    return points;
}

const sdfg_sym *sdfg_position(sdfg *g, sdfg_axes axes)
{
    const sdfg_sym *position = sdfg_int(g, 0);
    SDFG_EACH (axis, axes)
        position = sdfg_add(g, sdfg_mul(g, position, axis->extent), sdfg_symbol(g, axis->counter));
    return sdfg_known(g, position);
}

const sdfg_axis *sdfg_closest_axis(sdfg *g, const sdfg_node *tree, sdfg_axes axes)
{
    const sdfg_axis *best = NULL;
    int least = INT32_MAX;
    SDFG_EACH (axis, axes) {
        int ticks = sdfg_tree_stride_ticks(g, tree, axis->counter);
        if (ticks <= least && sdfg_node_reads(tree, axis->counter))
            best = axis, least = ticks;
    }
    return best;
}

static void add_operands(sdfg *g, sdfg_nodes *all, const sdfg_node *tree)
{
    const sdfg_node *user = sdfg_without_withs(tree);
    for (int i = 0; i < user->arity; i++)
        add_operands(g, all, user->inputs[i]);
    SDFG_EACH (known, *all)
        if (sdfg_same_node(*known, tree))
            return;
    if (user->kind == SDFG_LOAD)
        SDFG_PUSH(g->arena, *all, tree);
}

sdfg_nodes sdfg_operands(sdfg *g, const sdfg_node *tree)
{
    sdfg_nodes all = {0};
    add_operands(g, &all, tree);
    return all;
}

static const sdfg_node *substitute(sdfg_rewriter *r, const sdfg_node *node)
{
    const sdfg_node *const *pair = r->context;
    return sdfg_same_node(node, pair[0]) ? pair[1] : NULL;
}

const sdfg_node *sdfg_substitute(sdfg *g, const sdfg_node *tree, const sdfg_node *old,
                                 const sdfg_node *new)
{
    const sdfg_node *pair[] = {old, new};
    return sdfg_rewrite_node(&(sdfg_rewriter){.g = g, .hook = substitute, .context = (void *)pair},
                             tree);
}

const sdfg_node *sdfg_loaded_subscript(const sdfg_node *access)
{
    for (; sdfg_is_library(access, SDFG_LIB_WITH);
         access = access->attributes[SDFG_WITH_USER].node) {
        const sdfg_node *value = access->attributes[SDFG_WITH_VALUE].node;
        if (value->type.scalar != SDFG_PTR && sdfg_node_has(value, SDFG_LOAD))
            return value;
    }
    return NULL;
}

bool sdfg_has_atom(const sdfg_sym *sym, sdfg_atom_kind kind, sdfg_axes axes)
{
    for (int i = 0; sym && i < sym->count; i++)
        for (int j = 0; j < sym->terms[i].degree; j++) {
            const sdfg_atom *atom = sym->terms[i].atoms[j];
            if ((atom->kind == kind && sdfg_mentions_axes(atom->sym, axes)) ||
                sdfg_has_atom(atom->args[0], kind, axes) ||
                sdfg_has_atom(atom->args[1], kind, axes))
                return true;
        }
    return false;
}

bool sdfg_shapes_axes(const sdfg_fold *fold, const sdfg_var *var)
{
    sdfg_axes both[] = {fold->indices, fold->steps};
    for (int i = 0; i < 2; i++)
        SDFG_EACH (other, both[i])
            if (sdfg_mentions(other->extent, var))
                return true;
    return false;
}

const sdfg_sym *sdfg_at_origin(sdfg *g, const sdfg_sym *sym, sdfg_axes axes)
{
    SDFG_EACH (axis, axes)
        sym = sym ? sdfg_replace(g, sym, axis->counter, sdfg_int(g, 0)) : NULL;
    return sym;
}
