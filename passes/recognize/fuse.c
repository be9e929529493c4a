/* Fusion of a map with its neighbour, and of the passes of a softmax or a norm.
 *
 *     map i: y[i] = b[i];  for k: map i: y[i] += ...;  map i: y[i] = max(y[i], 0)
 *     =>  map i: { s = b[i];  for k: s += ...;  y[i] = max(s, 0) }
 *
 * A temporary array that only links two nests vanishes in the same way.
 */
#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/library/contraction.h"
#include "passes/normalize/normalize.h"
#include "passes/recognize/classify.h"
#include "passes/recognize/groups.h"
#include "passes/recognize/parting.h"
#include "passes/recognize/recognize.h"
#include "passes/schedule/schedule.h"

typedef struct {
    sdfg_dependences *deps;
    sdfg *g;
    sdfg_stmt *loops[2];
    sdfg_view views[2];
    const sdfg_node *element; /* that the first stores */
} pair;

/* Binds the indices of a map so that `access` is the same as `target`, an access of a fold with
 * these indices, and so that each point of one box is a point of the other. */
static bool align(const pair *p, sdfg_rewriter *r, sdfg_axes own, const sdfg_node *access,
                  sdfg_axes indices, const sdfg_node *target)
{
    sdfg *g = p->g;
    sdfg_set used = sdfg_empty_set(g);
    int count = 0;
    if (access->kind != SDFG_LOAD || target->kind != SDFG_LOAD)
        return false;
    SDFG_EACH (axis, own) {
        const sdfg_sym *stride = sdfg_slope(g, access->memlet.offset, axis->counter);
        const sdfg_sym *covered = sdfg_int(g, 1), *value = sdfg_int(g, 0), *sane = covered;
        int first = count;
        for (int round = 0; round < indices.count; round++)
            SDFG_EACH (index, indices)
                if (stride && covered && covered != axis->extent &&
                    !sdfg_in(&used, index->counter) &&
                    !sdfg_mentions_axes(index->extent, indices) &&
                    sdfg_slope(g, target->memlet.offset, index->counter) ==
                        sdfg_mul(g, stride, covered)) {
                    sdfg_include(&used, index->counter);
                    value =
                        sdfg_add(g, value, sdfg_mul(g, covered, sdfg_symbol(g, index->counter)));
                    covered = sdfg_mul(g, covered, index->extent);
                    sane = sdfg_and(g, sane, sdfg_ge0(g, index->extent));
                    count++;
                }
        if (covered != axis->extent || !value ||
            (count > first + 1 &&
             sdfg_assume(&p->deps->region, sane, p->loops[0], "no size is negative")))
            return false;
        sdfg_bind_sym(r, axis->counter, value);
    }
    return count == indices.count && sdfg_same_node(sdfg_rewrite_node(r, access), target);
}

/* The one place in which the second nest loads what the first stores, or NULL. */
static const sdfg_node *only_use(const pair *p)
{
    const sdfg_fold *fold = &p->views[1].fold;
    const sdfg_node *use = NULL;
    sdfg_accesses all = {0};
    sdfg_add_accesses(p->g, &all, NULL,
                      sdfg_fold_node(p->g, fold->sum ? SDFG_LIB_SUM : SDFG_LIB_ELEMENTWISE, fold));
    SDFG_EACH (access, all) {
        if (access->writes || access->memlet->base != p->element->memlet.base)
            continue;
        if (use && !sdfg_same_place(&use->memlet, access->memlet))
            return NULL;
        use = sdfg_load(p->g, *access->memlet);
    }
    return use;
}

static bool is_only_link(const pair *p)
{
    const sdfg_var *array = p->element->memlet.base;
    SDFG_EACH_NESTED (stmt, p->g->body)
        if (sdfg_node_reads(stmt->value, array) && !sdfg_contains(p->loops[0], stmt) &&
            !sdfg_contains(p->loops[1], stmt))
            return false;
    return array->role == SDFG_TEMPORARY && p->views[1].stores.items->memlet->base != array;
}

/* Whether the stores of one nest leave alone what the other loads from other arrays than the link.
 */
static bool are_apart(const pair *p, int storer)
{
    sdfg_accesses all = sdfg_accesses_in(p->g, p->loops[1 - storer]), loads = {0};
    SDFG_EACH (access, all)
        if (!access->writes && access->memlet->base != p->element->memlet.base)
            SDFG_PUSH(p->g->arena, loads, *access);
    return !loads.count ||
           !sdfg_disjoint(p->deps, p->loops[0]->parent, NULL, p->views[storer].stores, loads);
}

static bool is_second_call(void *seen, const sdfg_node *tree)
{
    return tree->kind == SDFG_LIBRARY && tree->opcode != SDFG_LIB_WITH && (*(int *)seen)++;
}

/* A sum in memory moves to a register, which pays only if it will be one of a tile. A call would
 * keep a sum from vectors. */
static bool pays(const pair *p)
{
    for (int i = 0; i < 2; i++) {
        const sdfg_fold *own = &p->views[i].fold;
        if (own->sum && (p->views[1 - i].fold.sum || sdfg_fold_calls_maths(&p->views[1 - i].fold) ||
                         (own->in_place ? !sdfg_fills_tiles(p->g, own) : i == 1)))
            return false;
        if (p->views[i].shifts || !p->views[i].stores.count || sdfg_raises_early(p->loops[i]) ||
            (!own->sum && !sdfg_takes_all(own)))
            return false;
    }
    return true;
}

static bool merge(pair *p, sdfg_fold *merged)
{
    sdfg *g = p->g;
    sdfg_fold first = p->views[0].fold, second = p->views[1].fold;
    p->element = sdfg_element(g, first.result);
    const sdfg_node *use = p->element->kind == SDFG_LOAD ? only_use(p) : NULL;
    if (!use)
        return false;
    bool overwrites = sdfg_same_node(use, sdfg_element(g, second.result));
    if (!(overwrites ? are_apart(p, 0) : !second.sum && is_only_link(p) && are_apart(p, 1)))
        return false;
    sdfg_rewriter forwards = {.g = g}, backwards = {.g = g};
    if (!second.sum && align(p, &forwards, second.indices, use, first.indices, p->element)) {
        *merged = first;
        merged->result = sdfg_substitute(g, sdfg_rewrite_node(&forwards, second.result), p->element,
                                         sdfg_stored(g, first.result));
    } else if (!first.sum && align(p, &backwards, first.indices, p->element, second.indices, use)) {
        const sdfg_node *value = sdfg_rewrite_node(&backwards, sdfg_stored(g, first.result));
        *merged = second;
        *(second.sum ? &merged->start : &merged->result) =
            sdfg_substitute(g, second.sum ? second.start : second.result, use, value);
    } else {
        return false;
    }
    merged->in_place = false;
    /* The order of two calls could show in errno, and one that is repeated costs. */
    bool roots = sdfg_has_op(merged->result, SDFG_OP_SQRT);
    return !g->failure && !sdfg_fold_any(merged, is_second_call, &(int){roots}) &&
           !(sdfg_may_raise(sdfg_stored(g, first.result)) &&
             sdfg_has_op(second.result, SDFG_OP_CHOOSE));
}

static bool stores_what_it_loads(sdfg *g, const sdfg_stmt *first, const sdfg_stmt *second)
{
    sdfg_accesses all = sdfg_accesses_in(g, first), later = sdfg_accesses_in(g, second);
    SDFG_EACH (access, all)
        if (access->writes)
            return sdfg_accesses_through(g, later, access->memlet->base).count;
    return false;
}

static void name_part(sdfg *g, const sdfg_view *view)
{
    const sdfg_node *node = view->fold.sum ? NULL : sdfg_classify(g, view);
    if (node)
        sdfg_name_node(g, g->body, sdfg_node_name(g, node->opcode));
}

/* Returns the loop that takes the place of both, or NULL. */
static sdfg_stmt *fuse_nests(sdfg_dependences *deps, sdfg_stmt *first)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *second = first->next;
    while (second && second->kind == SDFG_ASSIGN &&
           (sdfg_allocates(second) || sdfg_is_harmless(second->value)))
        second = second->next;
    if (!second || !sdfg_is_counted(first) || !sdfg_is_counted(second) ||
        !stores_what_it_loads(g, first, second))
        return NULL;
    pair p = {deps, g, .loops = {first, second}};
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_fold merged;
    int guards = g->guards.count;
    bool fuses = sdfg_view_loop(deps, &census, first, &p.views[0]) &&
                 sdfg_view_loop(deps, &census, second, &p.views[1]) && pays(&p);
    for (const sdfg_stmt *between = first->next; fuses && between != second;
         between = between->next)
        fuses = census.writes[between->var->id] == 1;
    if (!fuses || !merge(&p, &merged)) {
        g->guards.count = guards;
        g->failure = NULL;
        return NULL;
    }
    sdfg_note_joining(g, first, second);
    name_part(g, &p.views[0]);
    name_part(g, &p.views[1]);
    g->here = p.loops[p.views[1].fold.sum != NULL]->source;
    sdfg_stmt *loops = sdfg_new_stmt(g, SDFG_SEQUENCE);
    sdfg_append_fold(g, loops, &merged);
    sdfg_stmt *fused = loops->first;
    sdfg_annotate(g, g->body, SDFG_KEY_FUSED, "nests");
    sdfg_replace_with_children(second, loops);
    sdfg_detach(first);
    sdfg_refresh_dependences(deps);
    return fused;
}

/* Makes one Map of the Maps over rows that a group consists of. */
static void fuse_passes(sdfg_dependences *deps, sdfg_group group)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *end = group.last->next;
    int guards = g->guards.count;
    for (const sdfg_stmt *pass = group.first; pass != end; pass = pass->next)
        if (pass->kind != SDFG_MAP || pass->begin != group.first->begin ||
            pass->end != group.first->end)
            return;
    if (!sdfg_has_inner_loop(group.last))
        return;
    g->here = group.first->source;
    sdfg_stmt *rows =
        sdfg_new_loop(g, SDFG_MAP, group.first->var->name, group.first->begin, group.first->end);
    for (const sdfg_stmt *pass = group.first; pass != end; pass = pass->next) {
        sdfg_rewriter r = {.g = g};
        sdfg_bind_var(&r, pass->var, rows->var);
        sdfg_append_children(rows, sdfg_rewrite(&r, sdfg_copy(g, pass)));
    }
    sdfg_insert_before(group.first, rows);
    sdfg_refresh_dependences(deps);
    if (sdfg_errno_setters(g, rows) > 1 || sdfg_independent(deps, rows, rows)) {
        g->guards.count = guards;
        sdfg_detach(rows);
        return;
    }
    sdfg_note_joining(g, group.first, group.last);
    while (rows->next != end)
        sdfg_detach(rows->next);
    sdfg_annotate(g, g->body, SDFG_KEY_FUSED, "passes");
}

static void fuse_within(sdfg_dependences *deps, sdfg_stmt *parent)
{
    sdfg *g = deps->region.g;
    SDFG_EACH_CHILD (stmt, parent)
        if (!sdfg_is_nest(stmt))
            fuse_within(deps, stmt);
    if (parent->kind == SDFG_IF || parent->first == parent->last)
        return;
    sdfg_census census = sdfg_take_census(g, g->body);
    sdfg_group group;
    for (sdfg_stmt *from = parent->first; sdfg_find_group(g, &census, from, &group);) {
        from = group.last->next;
        fuse_passes(deps, group);
        census = sdfg_take_census(g, g->body);
    }
    for (sdfg_stmt *stmt = parent->first, *fused; stmt; stmt = fused ? fused : stmt->next)
        fused = fuse_nests(deps, stmt);
}

const char *sdfg_fuse(sdfg *g)
{
    sdfg_dependences deps = sdfg_open_dependences(g);
    sdfg_promote_sums(&deps, g->body);
    sdfg_part_products(&deps, g->body);
    fuse_within(&deps, g->body);
    sdfg_close_dependences(&deps);
    sdfg_remove_dead_code(g, g->body);
    return NULL;
}
