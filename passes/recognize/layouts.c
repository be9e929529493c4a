/* Maps that compute nothing from their elements. */
#include "passes/library/with.h"
#include "passes/recognize/classify.h"

static bool is_load(const sdfg_node *node)
{
    return sdfg_without_withs(node)->kind == SDFG_LOAD;
}

/* Whether `outer` goes on where `inner` ends, so that the access sees them as one axis. */
static bool are_joined(sdfg *g, const sdfg_node *access, const sdfg_axis *outer,
                       const sdfg_axis *inner)
{
    const sdfg_sym *offset = sdfg_without_withs(access)->memlet.offset;
    return sdfg_slope(g, offset, outer->counter) ==
           sdfg_mul(g, sdfg_slope(g, offset, inner->counter), inner->extent);
}

static sdfg_opcode name_move(sdfg *g, sdfg_axes indices, const sdfg_node *to, const sdfg_node *from)
{
    const sdfg_axis *last = sdfg_closest_axis(g, to, indices);
    const sdfg_node *subscript = sdfg_loaded_subscript(from);
    const sdfg_sym *offset = sdfg_without_withs(from)->memlet.offset;
    if (subscript)
        return last && !sdfg_node_reads(subscript, last->counter) &&
                       sdfg_reads_axes(subscript, indices)
                   ? SDFG_LIB_EMBEDDING
                   : SDFG_LIB_INDEX;
    if (sdfg_has_atom(offset, SDFG_ATOM_MOD, indices) ||
        sdfg_has_atom(sdfg_without_withs(to)->memlet.offset, SDFG_ATOM_MOD, indices))
        return SDFG_LIB_RESHAPE;
    bool regroups = false;
    SDFG_EACH (axis, indices) {
        if (!sdfg_node_reads(from, axis->counter))
            return SDFG_LIB_BROADCAST;
        if (!sdfg_slope(g, offset, axis->counter))
            return SDFG_LIB_INDEX;
        SDFG_EACH (inner, indices)
            regroups |=
                inner != axis && are_joined(g, to, axis, inner) != are_joined(g, from, axis, inner);
    }
    bool crosses = sdfg_closest_axis(g, from, indices) != last;
    SDFG_EACH (outer, indices)
        SDFG_EACH (inner, indices)
            crosses |= inner != outer && are_joined(g, to, outer, inner) &&
                       are_joined(g, from, inner, outer);
    return crosses                         ? SDFG_LIB_TRANSPOSE
           : regroups && indices.count > 2 ? SDFG_LIB_RESHAPE
                                           : SDFG_LIB_COPY;
}

/* Counts the loads, and the fixed values, among which a tree chooses. */
typedef struct {
    int loads, fixed, others;
    bool by_data;
} choices;

static void count_choices(const sdfg_node *tree, sdfg_axes indices, choices *found)
{
    if (sdfg_is_op(tree, SDFG_OP_CHOOSE) || sdfg_is_op(tree, SDFG_OP_BLEND)) {
        found->by_data |=
            sdfg_node_has(tree->inputs[0], SDFG_LOAD) || !sdfg_reads_axes(tree->inputs[0], indices);
        count_choices(tree->inputs[1], indices, found);
        count_choices(tree->inputs[2], indices, found);
    } else {
        ++*(!sdfg_reads_axes(tree, indices) ? &found->fixed
            : is_load(tree)                 ? &found->loads
                                            : &found->others);
    }
}

int sdfg_classify_layout(sdfg *g, const sdfg_fold *map)
{
    const sdfg_node *value = sdfg_stored(g, map->result), *element = sdfg_element(g, map->result);
    choices found = {0};
    count_choices(value, map->indices, &found);
    if (!sdfg_takes_all(map))
        return found.others ? -1 : SDFG_LIB_CONDITIONAL_COPY;
    if (!sdfg_reads_axes(value, map->indices))
        return SDFG_LIB_FILL;
    if (is_load(value))
        return name_move(g, map->indices, element, value);
    if (found.others || !found.loads)
        return -1;
    return found.by_data ? SDFG_LIB_CONDITIONAL_COPY
           : found.fixed ? SDFG_LIB_CONST_PADDING
                         : SDFG_LIB_CONCAT;
}
