#include "passes/library/contraction.h"

#include "passes/library/with.h"

/* A larger constant is more likely the length of a row than the stride of a window. */
enum { MAX_STRIDE = 4 };

/* a / b, if that leaves nothing over. */
static const sdfg_sym *ratio(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    const sdfg_sym *rest,
        *quotient = a && b && a->count && b->count ? sdfg_quotient(g, a, b, &rest) : NULL;
    return quotient && sdfg_equals(rest, 0) ? quotient : NULL;
}

/* Whether one sum in `sym` has both counters. */
static bool mixes(const sdfg_sym *sym, const sdfg_var *a, const sdfg_var *b)
{
    for (int i = 0; sym && i < sym->count; i++)
        for (int j = 0; j < sym->terms[i].degree; j++) {
            const sdfg_atom *atom = sym->terms[i].atoms[j];
            bool joins = atom->kind == SDFG_ATOM_AND || atom->kind == SDFG_ATOM_OR;
            if (joins ? mixes(atom->args[0], a, b) || mixes(atom->args[1], a, b)
                      : sdfg_mentions(atom->sym, a) && sdfg_mentions(atom->sym, b))
                return true;
        }
    return false;
}

typedef struct {
    const sdfg_sym *index, *step; /* their strides */
    const sdfg_axis *axes[2];
} pairing;

typedef struct {
    sdfg *g;
    const sdfg_fold *fold;
    SDFG_LIST(pairing) pairs;
} windows;

/* One dimension shows it if an index moves by less than the window's length. Two show it by having
 * the same stride, or by having their indices and steps alternate in memory. */
static bool offset_slides(void *context, const sdfg_node *node)
{
    const windows *all = context;
    sdfg *g = all->g;
    const sdfg_sym *offset = node->memlet.offset;
    windows w = {g, .fold = all->fold};
    if (!offset)
        return false;
    SDFG_EACH (index, w.fold->indices)
        SDFG_EACH (step, w.fold->steps) {
            pairing own = {sdfg_slope(g, offset, index->counter),
                           sdfg_slope(g, offset, step->counter),
                           {index, step}};
            int64_t moves;
            if (index->counter == step->counter || sdfg_mentions(step->extent, index->counter) ||
                sdfg_equals(own.index, 0) || sdfg_equals(own.step, 0))
                continue;
            if (mixes(offset, index->counter, step->counter) ||
                (w.fold->taken && mixes(w.fold->taken->sym, index->counter, step->counter)) ||
                (sdfg_is_constant(ratio(g, own.index, own.step), &moves) &&
                 moves < step->extent->range.high &&
                 ((moves >= -MAX_STRIDE && moves <= MAX_STRIDE) ||
                  step->extent->range.low == step->extent->range.high)))
                return true;
            SDFG_EACH (other, w.pairs) {
                const sdfg_sym *cross = sdfg_mul(g, own.index, other->step);
                bool alternate = ratio(g, other->index, other->step) &&
                                 ratio(g, own.index, own.step) && ratio(g, other->step, own.step) &&
                                 !ratio(g, own.index, other->step) &&
                                 !ratio(g, own.step, other->step);
                if (other->axes[0] != index && other->axes[1] != step &&
                    other->axes[0]->counter != step->counter &&
                    other->axes[1]->counter != index->counter && cross &&
                    (alternate || cross == sdfg_mul(g, other->index, own.step)))
                    return true;
            }
            SDFG_PUSH(g->arena, w.pairs, own);
        }
    return false;
}

bool sdfg_slides(sdfg *g, const sdfg_node *operand, const sdfg_fold *fold)
{
    return sdfg_node_any(operand, offset_slides, &(windows){g, .fold = fold});
}

typedef struct {
    sdfg_contraction *c;
    sdfg_nodes of_filter; /* the loads that vary with the steps, but with no pixel */
    bool refused;
} splitter;

static bool is_of_filter(void *context, const sdfg_node *node)
{
    SDFG_EACH (load, ((const splitter *)context)->of_filter)
        if (sdfg_same_node(*load, node))
            return true;
    return false;
}

static const sdfg_node *take_operand(sdfg_rewriter *r, const sdfg_node *node)
{
    splitter *s = r->context;
    sdfg_contraction *c = s->c;
    bool by_pixel = sdfg_reads_axes(node, c->pixels);
    bool varies = sdfg_reads_axes(node, c->fold.indices) || sdfg_reads_axes(node, c->fold.steps) ||
                  sdfg_node_has(node, SDFG_LOAD);
    if (!varies || sdfg_node_reads(node, c->fold.sum) ||
        (by_pixel && (sdfg_reads_axes(node, c->filters) || sdfg_node_any(node, is_of_filter, s)))) {
        /* Operands are evaluated at every step, so none may stand in one side of a choice. */
        s->refused |= varies && (!node->arity || sdfg_is_op(node, SDFG_OP_CHOOSE));
        return NULL;
    }
    const sdfg_node **own = by_pixel ? &c->input : &c->filter;
    sdfg_var **var = by_pixel ? &c->a : &c->b;
    if (!*own) {
        *own = node;
        *var = sdfg_new_var(r->g, by_pixel ? "a" : "b", node->type, SDFG_LOCAL);
    }
    s->refused |= !sdfg_same_node(*own, node) || node->type.scalar == SDFG_BOOL;
    return sdfg_read(r->g, *var);
}

static int count_own_indices(const sdfg_fold *fold, const sdfg_node *operand,
                             const sdfg_node *other)
{
    int count = 0;
    SDFG_EACH (index, fold->indices)
        count += sdfg_node_reads(operand, index->counter) &&
                 !(other && sdfg_node_reads(other, index->counter));
    return count;
}

/* Of the loads that vary with the steps, the one that slides, or else has most indices. */
static const sdfg_node *find_input(sdfg *g, const sdfg_fold *fold, sdfg_nodes operands,
                                   bool *slides)
{
    const sdfg_node *input = NULL;
    int best = -1;
    SDFG_EACH (operand, operands) {
        bool own_slides = sdfg_slides(g, *operand, fold);
        int merit =
            count_own_indices(fold, *operand, NULL) + (own_slides ? fold->indices.count + 1 : 0);
        if (sdfg_reads_axes(*operand, fold->steps) && merit > best)
            input = *operand, best = merit, *slides = own_slides;
    }
    return input;
}

bool sdfg_find_operands(sdfg *g, const sdfg_fold *fold, sdfg_contraction *c)
{
    *c = (sdfg_contraction){.fold = *fold};
    splitter s = {.c = c};
    sdfg_nodes operands = sdfg_operands(g, fold->update);
    const sdfg_node *input = find_input(g, fold, operands, &c->slides), *filter = NULL;
    if (!input)
        return false;
    SDFG_EACH (operand, operands)
        if (sdfg_reads_axes(*operand, fold->steps) && count_own_indices(fold, input, *operand)) {
            filter = filter ? filter : *operand;
            SDFG_PUSH(g->arena, s.of_filter, *operand);
        }
    SDFG_EACH (index, fold->indices) {
        bool by_input = sdfg_node_reads(input, index->counter);
        bool by_filter = filter ? sdfg_node_reads(filter, index->counter) : !c->slides;
        sdfg_axes *group = by_input == by_filter ? &c->batch : by_input ? &c->pixels : &c->filters;
        SDFG_PUSH(g->arena, *group, *index);
    }
    c->update = sdfg_rewrite_node(&(sdfg_rewriter){.g = g, .hook = take_operand, .context = &s},
                                  fold->update);
    return !c->pixels.count || (!s.refused && c->input && sdfg_node_reads(c->update, fold->sum));
}

static bool same_trees(const sdfg_fold *a, const sdfg_fold *b)
{
    return sdfg_same_node(a->taken, b->taken) && sdfg_same_node(a->start, b->start) &&
           sdfg_same_node(a->update, b->update) && sdfg_same_node(a->result, b->result);
}

static void replace_axes(sdfg *g, sdfg_axes *axes, sdfg_axis outer, sdfg_axis inner,
                         sdfg_axis joined)
{
    sdfg_axes new = {0};
    SDFG_EACH (axis, *axes)
        if (axis->counter != outer.counter)
            SDFG_PUSH(g->arena, new, axis->counter == inner.counter ? joined : *axis);
    *axes = new;
}

static bool join(sdfg *g, sdfg_contraction *c, sdfg_axes *group, sdfg_axis outer, sdfg_axis inner)
{
    const sdfg_sym *zero = sdfg_int(g, 0), *extent = sdfg_mul(g, sdfg_max(g, outer.extent, zero),
                                                              sdfg_max(g, inner.extent, zero));
    const sdfg_sym *flat = sdfg_add(g, sdfg_mul(g, sdfg_symbol(g, outer.counter), inner.extent),
                                    sdfg_symbol(g, inner.counter));
    if (!extent || !flat || sdfg_shapes_axes(&c->fold, outer.counter) ||
        sdfg_shapes_axes(&c->fold, inner.counter))
        return false;
    sdfg_axis joined = {sdfg_new_counter(g, outer.counter->name, zero, extent), extent};
    sdfg_rewriter there = {.g = g}, back = {.g = g};
    sdfg_bind_sym(&there, outer.counter, zero);
    sdfg_bind_sym(&there, inner.counter, sdfg_symbol(g, joined.counter));
    sdfg_bind_sym(&back, joined.counter, flat);
    sdfg_fold fold = sdfg_rewrite_fold(&there, &c->fold), again = sdfg_rewrite_fold(&back, &fold);
    if (!same_trees(&again, &c->fold))
        return false;
    c->fold = fold;
    c->input = sdfg_rewrite_node(&there, c->input);
    c->filter = sdfg_rewrite_node(&there, c->filter);
    sdfg_axes *all[] = {&c->fold.indices, &c->fold.steps, group};
    for (int i = 0; i < (group == &c->fold.steps ? 2 : 3); i++)
        replace_axes(g, all[i], outer, inner, joined);
    return true;
}

void sdfg_join_axes(sdfg *g, sdfg_contraction *c, sdfg_axes *group)
{
    for (int outer = 0; outer < group->count; outer++)
        for (int inner = 0; inner < group->count; inner++)
            if ((group == &c->fold.steps ? inner == outer + 1 : inner != outer) &&
                join(g, c, group, group->items[outer], group->items[inner])) {
                sdfg_join_axes(g, c, group);
                return;
            }
}
