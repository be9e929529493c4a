/* The loop is executed on trees: each container stands for the tree that computes it, and a branch
 * becomes a choice. What remains is one store, and at most one value that loops carry.
 *
 *     map i: { p = rows[i];  s = 0;  for k: { if (k != i) s = s + p[k] };  y[i] = s }
 *     =>  indices i, steps k, taken k != i,
 *         start 0, update sum + with(p = rows[i], p[k]), result y[i] = sum
 */
#include "passes/recognize/view.h"

#include "passes/analysis/effects.h"
#include "passes/library/with.h"
#include "passes/recognize/axes.h"

/* Bounds the trees, which repeat a value at each use. */
enum { MAX_NODES = 600 };

typedef struct {
    const sdfg_node *element, *value, *when; /* NULL until there is a store */
} effect;

typedef struct {
    sdfg *g;
    const sdfg_census *census;
    sdfg_scope scope;
    sdfg_rewriter values;
    sdfg_levels loops;
    sdfg_view *view;
    effect stored;
    const sdfg_node *updated; /* stands for the sum after an inner loop of steps */
    int open_steps;
    bool refused;
} viewer;

static const sdfg_node *value_of(const viewer *v, const sdfg_var *var)
{
    for (int i = v->values.bindings.count; i-- > 0;)
        if (v->values.bindings.items[i].from == var)
            return v->values.bindings.items[i].node;
    return NULL;
}

typedef struct {
    viewer *v;
    const sdfg_node *tree;
} wrapper;

static bool wrap(void *context, sdfg_var *var)
{
    wrapper *w = context;
    const sdfg_node *value = value_of(w->v, var);
    if (value && sdfg_node_reads(w->tree, var)) {
        w->v->refused |= w->v->census->writes[var->id] > 1;
        w->tree = sdfg_with(w->v->g, var, value, w->tree);
    }
    return false;
}

static const sdfg_node *bring_subscripts(sdfg_rewriter *r, const sdfg_node *node)
{
    wrapper w = {r->context, node};
    if (node->kind != SDFG_LOAD && node->kind != SDFG_SYMBOLIC)
        return NULL;
    sdfg_node_reads_any(node, wrap, &w);
    return w.tree;
}

static const sdfg_node *written_out(viewer *v, const sdfg_node *node)
{
    node = sdfg_rewrite_node(&v->values, node);
    v->refused |= node->size > MAX_NODES;
    return node;
}

static const sdfg_node *choose(viewer *v, const sdfg_node *test, const sdfg_node *a,
                               const sdfg_node *b)
{
    const sdfg_node *choice = a == b ? a : sdfg_ternary(v->g, SDFG_OP_CHOOSE, test, a, b);
    v->refused |= choice->size > MAX_NODES;
    return choice;
}

static void execute(viewer *v, sdfg_stmt *parent);

static effect join_stores(viewer *v, const sdfg_node *test, effect a, effect b)
{
    if (a.element && b.element) {
        v->refused |= !sdfg_same_node(a.element, b.element);
        bool always = a.when->kind == SDFG_CONSTANT && b.when->kind == SDFG_CONSTANT;
        return v->refused ? a
                          : (effect){a.element, choose(v, test, a.value, b.value),
                                     always ? a.when : choose(v, test, a.when, b.when)};
    }
    effect only = a.element ? a : b;
    if (only.element)
        only.when = sdfg_both(v->g, a.element ? test : sdfg_negate_test(v->g, test), only.when);
    return only;
}

static void execute_branch(viewer *v, sdfg_stmt *branch)
{
    sdfg *g = v->g;
    const sdfg_node *test = written_out(v, branch->value);
    int known = v->values.bindings.count;
    SDFG_LIST(sdfg_binding) sides[2] = {0};
    effect stores[2];
    for (int side = 0; side < 2; side++) {
        sdfg_fold *fold = &v->view->fold;
        bool had_steps = fold->sum;
        execute(v, side ? branch->last : branch->first);
        if (fold->sum && !had_steps)
            fold->taken = sdfg_both(g, side ? sdfg_negate_test(g, test) : test, fold->taken);
        SDFG_EACH_NESTED (stmt, branch)
            if (stmt->kind == SDFG_ASSIGN && v->census->writes[stmt->var->id] > 1)
                SDFG_PUSH(
                    g->arena, sides[side],
                    ((sdfg_binding){stmt->var, .node = written_out(v, sdfg_read(g, stmt->var))}));
        stores[side] = v->stored;
        v->stored = (effect){0};
        v->values.bindings.count = known;
    }
    for (int i = 0; i < sides[0].count; i++)
        sdfg_bind_node(&v->values, sides[0].items[i].from,
                       choose(v, test, sides[0].items[i].node, sides[1].items[i].node));
    v->stored = join_stores(v, test, stores[0], stores[1]);
}

/* Takes off the choices that may leave the sum as it is, which say whether a step is taken. */
static const sdfg_node *peel(viewer *v, const sdfg_node *tree)
{
    sdfg_fold *fold = &v->view->fold;
    bool chooses = sdfg_is_op(tree, SDFG_OP_CHOOSE) || sdfg_is_op(tree, SDFG_OP_BLEND);
    if (!chooses || sdfg_node_reads(tree->inputs[0], fold->sum))
        return tree;
    bool first_skips = tree->inputs[1]->var == fold->sum;
    if (!first_skips && tree->inputs[2]->var != fold->sum)
        return tree;
    const sdfg_node *test = tree->inputs[0], *rest = peel(v, tree->inputs[1 + first_skips]);
    fold->taken = sdfg_both(v->g, first_skips ? sdfg_negate_test(v->g, test) : test, fold->taken);
    return rest;
}

static void execute_steps(viewer *v, sdfg_stmt *loop, sdfg_var *carried)
{
    sdfg *g = v->g;
    sdfg_fold *fold = &v->view->fold;
    const sdfg_node *before = written_out(v, sdfg_read(g, carried));
    if (!v->open_steps++) {
        fold->start = before;
        fold->sum = sdfg_new_var(g, carried->name, carried->type, SDFG_LOCAL);
        v->updated = sdfg_read(g, sdfg_twin_var(g, fold->sum));
        sdfg_include(&v->scope.varying, v->updated->var);
    } else if (before->var != fold->sum) {
        v->refused = true;
        return;
    }
    /* Other copies of the sum are stale once this loop has taken a step. */
    sdfg_set used = sdfg_used(g, loop);
    SDFG_EACH (binding, v->values.bindings)
        v->refused |= binding->from != carried && sdfg_in(&used, binding->from) &&
                      sdfg_node_reads(binding->node, fold->sum);
    int known = v->values.bindings.count;
    sdfg_bind_node(&v->values, carried, sdfg_read(g, fold->sum));
    execute(v, loop);
    const sdfg_node *after = peel(v, written_out(v, sdfg_read(g, carried)));
    v->refused |= v->stored.element || (fold->update && after->var != v->updated->var);
    fold->update = fold->update ? fold->update : after;
    v->values.bindings.count = known;
    sdfg_bind_node(&v->values, carried, --v->open_steps ? v->updated : sdfg_read(g, fold->sum));
}

static void execute_loop(viewer *v, sdfg_stmt *loop)
{
    sdfg *g = v->g;
    sdfg_set carried = sdfg_all_carried(g, v->census, loop);
    sdfg_var *only = sdfg_carried(g, v->census, loop);
    SDFG_EACH_NESTED (stmt, loop)
        v->refused |= stmt->var && stmt->var != only && sdfg_in(&carried, stmt->var);
    v->refused |=
        (v->loops.count && sdfg_enclosing_loop(loop) != v->loops.items[v->loops.count - 1].loop) ||
        (v->open_steps && !only);
    if (v->refused)
        return;
    SDFG_PUSH(g->arena, v->loops, ((sdfg_level){loop, only != NULL}));
    if (only)
        execute_steps(v, loop, only);
    else
        execute(v, loop);
    v->refused |= !only && !v->stored.element;
}

static void execute(viewer *v, sdfg_stmt *parent)
{
    sdfg *g = v->g;
    SDFG_EACH_CHILD (stmt, parent) {
        v->refused |= v->stored.element || sdfg_allocates(stmt) ||
                      (stmt->value && stmt->value->type.lanes > 1);
        if (v->refused)
            return;
        if (stmt->kind == SDFG_ASSIGN &&
            v->census->reads[stmt->var->id] + (stmt->var->role == SDFG_OUTPUT)) {
            sdfg_bind_node(&v->values, stmt->var, written_out(v, stmt->value));
        } else if (stmt->value && stmt->value->kind == SDFG_STORE) {
            v->stored = (effect){written_out(v, sdfg_load(g, stmt->value->memlet)),
                                 written_out(v, stmt->value->inputs[0]),
                                 sdfg_number(g, sdfg_one(SDFG_BOOL), 1)};
            SDFG_PUSH(g->arena, v->view->stores, ((sdfg_access){stmt, &stmt->value->memlet, true}));
            v->refused |=
                sdfg_enclosing_loop(v->view->stores.items->stmt) != sdfg_enclosing_loop(stmt);
        } else if (stmt->kind == SDFG_IF) {
            execute_branch(v, stmt);
        } else if (sdfg_is_counted(stmt)) {
            execute_loop(v, stmt);
        } else {
            v->refused = true;
        }
    }
}

/* Whether no store of the nest changes the loads outside `loop`, or all those of other places. */
static bool loads_stay(const viewer *v, sdfg_dependences *deps, const sdfg_stmt *loop,
                       bool anywhere)
{
    sdfg *g = v->g;
    sdfg_accesses stores = v->view->stores;
    sdfg_accesses all = sdfg_accesses_in(g, v->scope.root), loads = {0};
    SDFG_EACH (access, all)
        if (!access->writes &&
            (!sdfg_contains(loop, access->stmt) ||
             (anywhere && !sdfg_same_place(access->memlet, stores.items->memlet))))
            SDFG_PUSH(g->arena, loads, *access);
    return !loads.count || !sdfg_disjoint(deps, v->scope.root, NULL, stores, loads);
}

/* With the sum in memory, the indices are the loops whose iterations never share an element. */
static bool settle_in_place(viewer *v, sdfg_dependences *deps)
{
    sdfg *g = v->g;
    sdfg_fold *fold = &v->view->fold;
    const sdfg_node *element = v->stored.element;
    fold->sum =
        sdfg_new_var(g, sdfg_without_withs(element)->memlet.base->name, element->type, SDFG_LOCAL);
    fold->update = sdfg_substitute(g, v->stored.value, element, sdfg_read(g, fold->sum));
    fold->start = element;
    fold->result = sdfg_store_element(g, element, sdfg_read(g, fold->sum));
    fold->in_place = true;
    const sdfg_node *taken = sdfg_substitute(g, fold->taken, element, sdfg_read(g, fold->sum));
    if (!(sdfg_node_reads(fold->update, fold->sum) || sdfg_node_reads(taken, fold->sum)) ||
        !loads_stay(v, deps, sdfg_enclosing_loop(v->view->stores.items->stmt), true))
        return false;
    bool steps = false;
    SDFG_EACH (level, v->loops)
        steps |= level->is_step =
            !sdfg_node_reads(element, level->loop->var) ||
            sdfg_disjoint(deps, v->scope.root, level->loop, v->view->stores, v->view->stores);
    return steps;
}

static bool settle(viewer *v, sdfg_dependences *deps)
{
    sdfg *g = v->g;
    sdfg_fold *fold = &v->view->fold;
    const sdfg_stmt *last_index = NULL;
    bool all_maps = true;
    SDFG_EACH (level, v->loops) {
        last_index = level->is_step ? last_index : level->loop;
        all_maps &= level->is_step || level->loop->kind == SDFG_MAP;
    }
    if (!last_index) {
        v->view->target = sdfg_carried(g, v->census, v->scope.root);
        fold->result = sdfg_read(g, fold->sum);
        sdfg_exclude(&v->scope.varying, v->view->target);
        return !sdfg_node_reads(fold->update, v->view->target) &&
               !sdfg_node_reads(fold->taken, v->view->target);
    }
    fold->result = sdfg_store_element(g, v->stored.element, v->stored.value);
    if (fold->sum)
        return all_maps && v->stored.when->kind == SDFG_CONSTANT &&
               sdfg_node_reads(v->stored.value, fold->sum) &&
               loads_stay(v, deps, last_index, false);
    fold->taken = v->stored.when;
    v->view->shifts = !all_maps && v->loops.count == 1 && v->stored.value->kind == SDFG_LOAD &&
                      v->stored.value->memlet.base == v->stored.element->memlet.base;
    return all_maps ? loads_stay(v, deps, last_index, false)
                    : v->view->shifts || settle_in_place(v, deps);
}

bool sdfg_view_loop(sdfg_dependences *deps, const sdfg_census *census, sdfg_stmt *top,
                    sdfg_view *view)
{
    sdfg *g = deps->region.g;
    if (!sdfg_is_counted(top) || g->failure || sdfg_find_opaque(top))
        return false;
    *view = (sdfg_view){.fold.taken = sdfg_number(g, sdfg_one(SDFG_BOOL), 1)};
    viewer v = {g, census, sdfg_scope_of(g, top), .view = view};
    v.values = (sdfg_rewriter){.g = g, .hook = bring_subscripts, .context = &v};
    execute_loop(&v, top);
    bool fits = !v.refused && settle(&v, deps) && sdfg_make_axes(&v.scope, v.loops, &view->fold);
    if (fits) {
        const sdfg_fold *fold = &view->fold;
        const sdfg_node *whole =
            sdfg_fold_node(g, fold->sum ? SDFG_LIB_SUM : SDFG_LIB_ELEMENTWISE, fold);
        fits = !sdfg_node_varies(&v.scope, whole) && !g->failure;
    }
    g->failure = NULL;
    return fits;
}

static bool only_reads_within(const sdfg_stmt *parent, const sdfg_var *var)
{
    bool reads = false;
    SDFG_EACH_NESTED (stmt, parent) {
        if (stmt->var == var)
            return false;
        reads |= stmt != parent && sdfg_node_reads(stmt->value, var);
    }
    return reads;
}

bool sdfg_raises_early(const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (stmt != root && stmt->kind == SDFG_ASSIGN && sdfg_may_raise(stmt->value))
            for (const sdfg_stmt *later = stmt->next; later; later = later->next)
                if (only_reads_within(later, stmt->var))
                    return true;
    return false;
}
