#include "passes/recognize/classify.h"

#include "passes/library/contraction.h"
#include "passes/recognize/formulas.h"

/* memset, memcpy or memmove, for one loop over adjacent elements; or NULL. */
static const sdfg_node *as_bytes(sdfg *g, const sdfg_view *view)
{
    const sdfg_fold *map = &view->fold;
    const sdfg_node *store = map->result;
    if (map->indices.count != 1 || store->kind != SDFG_STORE || !sdfg_takes_all(map))
        return NULL;
    const sdfg_node *value = store->inputs[0];
    sdfg_var *index = map->indices.items->counter;
    int size = sdfg_memlet_bytes(&store->memlet);
    const sdfg_sym *step = sdfg_slope(g, store->memlet.offset, index),
                   *count = sdfg_points(g, map->indices);
    const sdfg_sym *first = sdfg_equals(step, size)    ? sdfg_int(g, 0)
                            : sdfg_equals(step, -size) ? sdfg_plus(g, count, -1)
                                                       : NULL;
    const sdfg_sym *to = first ? sdfg_replace(g, sdfg_address(g, &store->memlet), index, first)
                               : NULL,
                   *from = NULL;
    sdfg_opcode opcode = view->shifts ? SDFG_LIB_MEMMOVE : SDFG_LIB_MEMCPY;
    if (to && value->kind == SDFG_LOAD && sdfg_slope(g, value->memlet.offset, index) == step) {
        from = sdfg_replace(g, sdfg_address(g, &value->memlet), index, first);
        const sdfg_sym *ahead = sdfg_mul(g, sdfg_sub(g, from, to), step);
        from = !view->shifts || (ahead && ahead->range.low >= 0) ? from : NULL;
    } else if (size == 1 || (value->kind == SDFG_CONSTANT && (!value->bits || !~value->bits))) {
        opcode = SDFG_LIB_MEMSET;
        from = value->kind == SDFG_LOAD || sdfg_node_reads(value, index) ? NULL
                                                                         : sdfg_node_sym(g, value);
        from =
            value->kind == SDFG_CONSTANT ? sdfg_int(g, (int64_t)(value->bits & UINT8_MAX)) : from;
    }
    if (!to || !from)
        return NULL;
    const sdfg_node *inputs[] = {
        sdfg_symbolic(g, SDFG_PTR, to),
        sdfg_symbolic(g, opcode == SDFG_LIB_MEMSET ? SDFG_I64 : SDFG_PTR, from),
        sdfg_symbolic(g, SDFG_I64, sdfg_times(g, count, size))};
    return sdfg_library(g, opcode, sdfg_one(SDFG_VOID), 3, inputs,
                        &(sdfg_attribute){.node = sdfg_number(g, value->type, 0)});
}

/* Whether a subscript is scaled from the indices, and from nothing that is loaded. */
static bool is_resampled(sdfg *g, const sdfg_node *operand, sdfg_axes axes)
{
    bool resampled = false;
    SDFG_EACH (axis, axes)
        resampled |= !sdfg_slope(g, sdfg_without_withs(operand)->memlet.offset, axis->counter);
    for (const sdfg_node *with = operand; sdfg_is_library(with, SDFG_LIB_WITH);
         with = with->attributes[SDFG_WITH_USER].node)
        resampled |= with->attributes[SDFG_WITH_VALUE].node->type.scalar != SDFG_PTR;
    return resampled && !sdfg_loaded_subscript(operand);
}

static bool has_fraction(void *indices, const sdfg_node *node)
{
    return sdfg_is_op(node, SDFG_OP_MUL) &&
           !sdfg_node_has(node->inputs[0], SDFG_LOAD) !=
               !sdfg_node_has(node->inputs[1], SDFG_LOAD) &&
           sdfg_reads_axes(node->inputs[0], *(sdfg_axes *)indices) &&
           sdfg_reads_axes(node->inputs[1], *(sdfg_axes *)indices);
}

static bool is_ramp(const sdfg_node *formula, sdfg_axes indices)
{
    const sdfg_node *const *in = formula->inputs;
    if (sdfg_is_op(formula, SDFG_OP_ADD) || sdfg_is_op(formula, SDFG_OP_MUL) ||
        sdfg_is_op(formula, SDFG_OP_SUB))
        return sdfg_reads_axes(in[0], indices) != sdfg_reads_axes(in[1], indices) &&
               is_ramp(in[sdfg_reads_axes(in[1], indices)], indices);
    for (int i = 0; formula->sym && i < formula->sym->count; i++)
        for (int j = 0, varying = 0; j < formula->sym->terms[i].degree; j++) {
            const sdfg_atom *atom = formula->sym->terms[i].atoms[j];
            if (sdfg_mentions_axes(atom->sym, indices) &&
                (varying++ || !(atom->var || atom->kind == SDFG_ATOM_WRAP)))
                return false;
        }
    return formula->sym || formula->var;
}

static int classify_map(sdfg *g, const sdfg_fold *map)
{
    enum { CORNERS = 4 };
    const sdfg_node *value = sdfg_stored(g, map->result), *formula = sdfg_formula(g, value);
    sdfg_opcode named =
        sdfg_takes_all(map) ? sdfg_name_formula(formula, map->indices) : SDFG_LIB_ELEMENTWISE;
    int layout = sdfg_classify_layout(g, map);
    if (layout >= 0 && (named == SDFG_LIB_ELEMENTWISE || named == SDFG_LIB_CAST))
        return layout;
    sdfg_nodes operands = sdfg_operands(g, value);
    bool has_neighbours = false;
    int resampled = 0;
    SDFG_EACH (a, operands) {
        resampled += is_resampled(g, *a, map->indices);
        for (const sdfg_node **b = operands.items; b < a; b++)
            has_neighbours |=
                sdfg_without_withs(*a)->memlet.base == sdfg_without_withs(*b)->memlet.base &&
                sdfg_reads_axes(*a, map->indices) && sdfg_reads_axes(*b, map->indices);
    }
    if (resampled == CORNERS && operands.count == CORNERS &&
        sdfg_node_any(formula, has_fraction, (void *)&map->indices))
        return SDFG_LIB_UPSAMPLE_BILINEAR2D;
    if (has_neighbours && named != SDFG_LIB_BATCH_NORM)
        return -1;
    return sdfg_takes_all(map) && is_ramp(formula, map->indices) ? SDFG_LIB_ARANGE : (int)named;
}

static sdfg_opcode name_product(sdfg *g, const sdfg_fold *fold)
{
    sdfg_contraction c;
    const sdfg_node *element =
        fold->result->type.scalar == SDFG_VOID ? sdfg_element(g, fold->result) : NULL;
    if (element && sdfg_reads_axes(element, fold->steps))
        return sdfg_slides(g, element, &(sdfg_fold){.indices = fold->steps, .steps = fold->steps})
                   ? SDFG_LIB_TRANSPOSED_CONV
                   : SDFG_LIB_EINSUM;
    if (!sdfg_find_operands(g, fold, &c))
        return SDFG_LIB_EINSUM;
    /* A transposed convolution that gathers takes only the steps that a stride divides. */
    if (c.slides)
        return sdfg_has_atom(fold->taken->sym, SDFG_ATOM_MOD, fold->steps)
                   ? SDFG_LIB_TRANSPOSED_CONV
                   : SDFG_LIB_CONV;
    if (!c.pixels.count)
        return SDFG_LIB_DOT;
    if (fold->steps.count > 1)
        return SDFG_LIB_EINSUM;
    if (!c.filters.count)
        return SDFG_LIB_GEMV;
    const sdfg_axis *closest = sdfg_closest_axis(g, element, fold->indices);
    bool planes = c.pixels.count > 1 && c.filters.count == 1 && closest &&
                  sdfg_node_reads(c.input, closest->counter) &&
                  !sdfg_node_reads(c.filter, closest->counter);
    if (planes)
        return SDFG_LIB_CONV;
    if (c.batch.count)
        return c.pixels.count == 1 && c.filters.count == 1 ? SDFG_LIB_BATCHED_GEMM
                                                           : SDFG_LIB_EINSUM;
    return c.filters.count == 1 ? SDFG_LIB_MATMUL : SDFG_LIB_EINSUM;
}

/* What an update joins with the sum, if it is one operation on the two. */
static const sdfg_node *term_of(const sdfg_node *update, const sdfg_var *sum)
{
    for (int i = 0; update->kind == SDFG_TASKLET && update->arity == 2 && i < 2; i++)
        if (update->inputs[i]->var == sum && !sdfg_node_reads(update->inputs[1 - i], sum))
            return i && update->op == SDFG_OP_SUB ? NULL : update->inputs[1 - i];
    return NULL;
}

static int count_factors(const sdfg_node *term, sdfg_axes steps)
{
    if (sdfg_is_op(term, SDFG_OP_MUL))
        return count_factors(term->inputs[0], steps) + count_factors(term->inputs[1], steps);
    return sdfg_reads_axes(term, steps) && sdfg_node_has(term, SDFG_LOAD);
}

static bool scales_down(void *sum, const sdfg_node *node)
{
    bool divides = sdfg_is_op(node, SDFG_OP_DIV) || sdfg_is_op(node, SDFG_OP_SHR);
    for (int i = 0; i < (divides ? 1 : sdfg_is_op(node, SDFG_OP_MUL) ? 2 : 0); i++)
        if (node->inputs[i]->var == sum && !sdfg_node_has(node->inputs[1 - i], SDFG_LOAD) &&
            !sdfg_node_reads(node->inputs[1 - i], sum))
            return true;
    return false;
}

static int classify_fold(sdfg *g, const sdfg_fold *fold)
{
    const sdfg_node *sum = sdfg_read(g, fold->sum), *update = fold->update;
    const sdfg_node *taken =
        fold->in_place ? sdfg_substitute(g, fold->taken, fold->start, sum) : fold->taken;
    update = sdfg_formula(g, sdfg_node_reads(taken, fold->sum)
                                 ? sdfg_ternary(g, SDFG_OP_CHOOSE, taken, update, sum)
                                 : update);
    const sdfg_node *term = term_of(update, fold->sum);
    if (!term)
        return -1;
    bool adds = update->op == SDFG_OP_ADD || update->op == SDFG_OP_SUB;
    bool extreme = update->op == SDFG_OP_MIN || update->op == SDFG_OP_MAX;
    bool scatters = fold->in_place && sdfg_reads_axes(fold->start, fold->steps);
    if (scatters && sdfg_loaded_subscript(fold->start))
        return (adds || extreme || (update->op >= SDFG_OP_AND && update->op <= SDFG_OP_XOR)) &&
                       !sdfg_is_float(fold->sum->type.scalar) && !sdfg_is_float(term->type.scalar)
                   ? SDFG_LIB_ATOMIC
                   : -1;
    if (adds && count_factors(term, fold->steps) > 1)
        return name_product(g, fold);
    sdfg_nodes operands = sdfg_operands(g, term);
    if (scatters || !sdfg_reads_axes(term, fold->steps) || !operands.count)
        return -1;
    bool slides = operands.count == 1 && sdfg_slides(g, operands.items[0], fold);
    if (extreme)
        return update->op == SDFG_OP_MIN ? SDFG_LIB_MIN
               : slides                  ? SDFG_LIB_MAX_POOLING
                                         : SDFG_LIB_MAX;
    const sdfg_node *value =
        fold->result->type.scalar == SDFG_VOID ? sdfg_stored(g, fold->result) : fold->result;
    if (adds && (sdfg_node_any(sdfg_formula(g, value), scales_down, fold->sum) ||
                 (sdfg_is_op(term, SDFG_OP_DIV) && !sdfg_node_has(term->inputs[1], SDFG_LOAD))))
        return slides ? SDFG_LIB_AVERAGE_POOLING : SDFG_LIB_MEAN;
    return adds ? SDFG_LIB_SUM : -1;
}

const sdfg_node *sdfg_classify(sdfg *g, const sdfg_view *view)
{
    const sdfg_node *bytes = view->fold.sum ? NULL : as_bytes(g, view);
    if (bytes || view->shifts)
        return bytes;
    int opcode = (view->fold.sum ? classify_fold : classify_map)(g, &view->fold);
    /* The node of a group has no attributes, so the fold's go unread. */
    return opcode < 0 ? NULL : sdfg_fold_node(g, (sdfg_opcode)opcode, &view->fold);
}
