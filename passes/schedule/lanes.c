/* Inactive lanes compute on zeros, and divide by one, so that they raise nothing. */
#include "passes/schedule/lanes.h"

#include "passes/analysis/effects.h"

/* A comparison with the counter is settled this far from its threshold, so 32 bits can hold it. */
enum { FAR = 1 << 24, MAX_TEST_SLOPE = FAR / SDFG_MAX_LANES / 2 };

sdfg_type sdfg_lane_type(const sdfg_lanes *v, sdfg_scalar scalar)
{
    if (scalar == SDFG_BOOL)
        scalar = sdfg_integer(v->target->vector_bytes / v->lanes, true);
    return sdfg_vector(scalar == SDFG_PTR ? SDFG_U64 : scalar, v->lanes);
}

bool sdfg_differs(const sdfg_lanes *v, const sdfg_node *node)
{
    return sdfg_node_reads_any(node, sdfg_test_in, (void *)&v->varying);
}

sdfg_var *sdfg_keep(sdfg_lanes *v, const sdfg_node *value)
{
    if (value->kind == SDFG_READ)
        return value->var;
    sdfg_var *var = sdfg_new_var(v->g, "t", value->type, SDFG_LOCAL);
    sdfg_append(v->out, sdfg_assign(v->g, var, value));
    return var;
}

static const sdfg_node *convert(sdfg *g, sdfg_op op, sdfg_type type, const sdfg_node *a)
{
    return sdfg_same_type(type, a->type) ? a : sdfg_tasklet(g, op, type, 1, &a);
}

static const sdfg_node *resized(sdfg *g, const sdfg_node *mask, sdfg_scalar like)
{
    return sdfg_cast(g, sdfg_integer(sdfg_size(like), true), mask);
}

const sdfg_node *sdfg_blend(sdfg_lanes *v, const sdfg_node *mask, const sdfg_node *a,
                            const sdfg_node *b)
{
    return sdfg_ternary(v->g, SDFG_OP_BLEND, resized(v->g, mask, a->type.scalar), a, b);
}

static const sdfg_node *active(const sdfg_lanes *v)
{
    return v->mask.vars[0] ? sdfg_read(v->g, v->mask.vars[v->copy]) : NULL;
}

/* A bool as one lane of a mask, and a ptr as a u64. */
static const sdfg_node *as_lane(const sdfg_lanes *v, const sdfg_node *scalar)
{
    const sdfg_node *lane = sdfg_cast(v->g, sdfg_lane_type(v, scalar->type.scalar).scalar, scalar);
    return scalar->type.scalar == SDFG_BOOL ? sdfg_unary(v->g, SDFG_OP_NEG, lane) : lane;
}

static const sdfg_node *splat(sdfg_lanes *v, const sdfg_node *scalar)
{
    sdfg_type type = sdfg_lane_type(v, scalar->type.scalar);
    if (scalar->kind == SDFG_CONSTANT)
        return sdfg_constant(v->g, type,
                             scalar->type.scalar == SDFG_BOOL ? -scalar->bits : scalar->bits);
    v->needs_a_lane |= !sdfg_is_harmless(scalar);
    return convert(v->g, SDFG_OP_SPLAT, type, as_lane(v, scalar));
}

static const sdfg_node *lane_of(sdfg *g, sdfg_var *vector, int lane, sdfg_scalar scalar)
{
    const sdfg_node *inputs[] = {sdfg_read(g, vector), sdfg_number(g, sdfg_one(SDFG_I32), lane)};
    const sdfg_node *value =
        sdfg_tasklet(g, SDFG_OP_LANE, sdfg_one(vector->type.scalar), 2, inputs);
    return scalar == SDFG_BOOL ? sdfg_binary(g, SDFG_OP_NE, value, sdfg_number(g, value->type, 0))
                               : sdfg_cast(g, scalar, value);
}

typedef struct {
    sdfg_lanes *v;
    int lane;
    sdfg_rewriter r;
} one_lane;

static bool extract(void *context, sdfg_var *var)
{
    one_lane *one = context;
    sdfg_lanes *v = one->v;
    if (var != v->counter && sdfg_in(&v->varying, var))
        sdfg_bind_var(&one->r, var,
                      sdfg_keep(v, lane_of(v->g, v->twins[var->id].vars[v->copy], one->lane,
                                           var->type.scalar)));
    return false;
}

static const sdfg_sym *counter_in(const sdfg_lanes *v, int lane)
{
    return sdfg_plus(v->g, v->first, v->copy * v->lanes + lane);
}

const sdfg_node *sdfg_in_lane(sdfg_lanes *v, const sdfg_node *node, int lane)
{
    one_lane one = {v, lane, {.g = v->g}};
    sdfg_bind_sym(&one.r, v->counter, counter_in(v, lane));
    sdfg_node_reads_any(node, extract, &one);
    return sdfg_rewrite_node(&one.r, node);
}

static const sdfg_node *lane_by_lane(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    const sdfg_node *lanes[SDFG_MAX_LANES];
    for (int lane = 0; lane < v->lanes; lane++) {
        lanes[lane] = as_lane(v, sdfg_in_lane(v, node, lane));
        if (active(v) && node->kind == SDFG_LOAD)
            lanes[lane] =
                sdfg_ternary(g, SDFG_OP_CHOOSE, lane_of(g, active(v)->var, lane, SDFG_BOOL),
                             lanes[lane], sdfg_number(g, lanes[lane]->type, 0));
    }
    return sdfg_tasklet(g, SDFG_OP_PACK, sdfg_lane_type(v, node->type.scalar), v->lanes, lanes);
}

/* What a sym gains from one lane to the next, if that is the same for all. */
static const sdfg_sym *lane_slope(const sdfg_lanes *v, const sdfg_sym *sym)
{
    const sdfg_sym *elsewhere = sdfg_replace(v->g, sym, v->counter, sdfg_int(v->g, 1));
    return sdfg_sym_any(elsewhere, sdfg_test_in, (void *)&v->varying)
               ? NULL
               : sdfg_slope(v->g, sym, v->counter);
}

static const sdfg_node *ramp(sdfg_lanes *v, sdfg_scalar scalar, const sdfg_sym *start,
                             const sdfg_sym *slope)
{
    sdfg *g = v->g;
    const sdfg_node *steps[SDFG_MAX_LANES];
    for (int lane = 0; lane < v->lanes; lane++)
        steps[lane] = as_lane(v, sdfg_symbolic(g, scalar, sdfg_times(g, slope, lane)));
    return sdfg_binary(g, SDFG_OP_ADD, splat(v, sdfg_symbolic(g, scalar, start)),
                       sdfg_tasklet(g, SDFG_OP_PACK, sdfg_lane_type(v, scalar), v->lanes, steps));
}

static const sdfg_node *spread_test(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    const sdfg_atom *atom = sdfg_as_atom(node->sym);
    int64_t slope;
    if (atom && (atom->kind == SDFG_ATOM_AND || atom->kind == SDFG_ATOM_OR))
        return sdfg_binary(g, atom->kind == SDFG_ATOM_AND ? SDFG_OP_AND : SDFG_OP_OR,
                           sdfg_spread(v, sdfg_symbolic(g, SDFG_BOOL, atom->args[0])),
                           sdfg_spread(v, sdfg_symbolic(g, SDFG_BOOL, atom->args[1])));
    if (!atom || atom->kind < SDFG_ATOM_GE0 ||
        !sdfg_is_constant(lane_slope(v, atom->args[0]), &slope) || slope > MAX_TEST_SLOPE ||
        slope < -MAX_TEST_SLOPE)
        return lane_by_lane(v, node);
    const sdfg_sym *start = sdfg_replace(g, atom->args[0], v->counter, counter_in(v, 0));
    start = sdfg_max(g, sdfg_min(g, start, sdfg_int(g, FAR)), sdfg_int(g, -FAR));
    const sdfg_node *values =
        ramp(v, sdfg_lane_type(v, SDFG_BOOL).scalar, start, sdfg_int(g, slope));
    sdfg_op op = atom->kind == SDFG_ATOM_GE0   ? SDFG_OP_LE
                 : atom->kind == SDFG_ATOM_EQ0 ? SDFG_OP_EQ
                                               : SDFG_OP_NE;
    return sdfg_binary(g, op, sdfg_number(g, values->type, 0), values);
}

static const sdfg_node *spread_index(sdfg_lanes *v, const sdfg_node *node, const sdfg_sym *sym)
{
    sym = sdfg_modular(v->g, sym, sdfg_size(node->type.scalar));
    const sdfg_sym *slope = lane_slope(v, sym);
    if (!slope)
        return lane_by_lane(v, node);
    return ramp(v, node->type.scalar, sdfg_replace(v->g, sym, v->counter, counter_in(v, 0)), slope);
}

/* Makes `memlet` one vector access, if its lanes are adjacent and the target can mask it. */
static bool as_vector(sdfg_lanes *v, sdfg_memlet *memlet)
{
    sdfg *g = v->g;
    int size = sdfg_memlet_bytes(memlet), least = v->target->masked_bytes;
    enum { SMALLEST_REGISTER = 16 };
    if (sdfg_in(&v->varying, memlet->base) || !sdfg_equals(lane_slope(v, memlet->offset), size) ||
        (active(v) && (!least || size < least || size * v->lanes < SMALLEST_REGISTER)))
        return false;
    memlet->offset = sdfg_replace(g, memlet->offset, v->counter, counter_in(v, 0));
    memlet->type = sdfg_lane_type(v, memlet->type.scalar);
    if (active(v))
        memlet->predicate = sdfg_keep(v, resized(g, active(v), memlet->type.scalar));
    return true;
}

/* The vector at so many elements from the first lane's, for an access that every lane makes. */
static sdfg_memlet shifted(const sdfg_lanes *v, sdfg_memlet memlet, int elements)
{
    memlet.offset = sdfg_plus(v->g, sdfg_replace(v->g, memlet.offset, v->counter, counter_in(v, 0)),
                              elements * sdfg_memlet_bytes(&memlet));
    memlet.type = sdfg_lane_type(v, memlet.type.scalar);
    return memlet;
}

static bool steps_by(const sdfg_lanes *v, const sdfg_memlet *memlet, int elements)
{
    return !active(v) && !sdfg_in(&v->varying, memlet->base) &&
           sdfg_equals(lane_slope(v, memlet->offset), elements * sdfg_memlet_bytes(memlet));
}

/* Vectors that lie between the first lane and the last touch no other page. */
static const sdfg_node *spread_load(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    sdfg_memlet memlet = node->memlet;
    if (as_vector(v, &memlet))
        return sdfg_load(g, memlet);
    if (steps_by(v, &memlet, -1))
        return sdfg_unary(g, SDFG_OP_REVERSE, sdfg_load(g, shifted(v, memlet, 1 - v->lanes)));
    if (steps_by(v, &memlet, 2))
        return sdfg_binary(g, SDFG_OP_ALTERNATE, sdfg_load(g, shifted(v, memlet, 0)),
                           sdfg_load(g, shifted(v, memlet, v->lanes - 1)));
    return lane_by_lane(v, node);
}

static const sdfg_node *spread_store(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    sdfg_memlet memlet = node->memlet;
    const sdfg_node *value = sdfg_spread(v, node->inputs[0]);
    if (as_vector(v, &memlet))
        return sdfg_store(g, memlet, value);
    if (steps_by(v, &memlet, -1))
        return sdfg_store(g, shifted(v, memlet, 1 - v->lanes),
                          sdfg_unary(g, SDFG_OP_REVERSE, value));
    sdfg_var *values = sdfg_keep(v, value);
    for (int lane = 0; lane < v->lanes; lane++) {
        sdfg_memlet place = sdfg_in_lane(v, sdfg_load(g, memlet), lane)->memlet;
        sdfg_stmt *store =
            sdfg_block(g, sdfg_store(g, place, lane_of(g, values, lane, place.type.scalar)));
        sdfg_append(v->out, active(v)
                                ? sdfg_when(g, lane_of(g, active(v)->var, lane, SDFG_BOOL), store)
                                : store);
    }
    return NULL;
}

/* The operand with zero in its inactive lanes. The results of sums and products have that. */
static const sdfg_node *zeroed(sdfg_lanes *v, const sdfg_node *operand)
{
    sdfg *g = v->g;
    if (operand->kind == SDFG_TASKLET && sdfg_op_raises(operand) &&
        sdfg_is_float(operand->type.scalar))
        return operand;
    const sdfg_node *mask = resized(g, active(v), operand->type.scalar);
    const sdfg_node *bits = convert(g, SDFG_OP_BITCAST, mask->type, operand);
    return convert(g, SDFG_OP_BITCAST, operand->type, sdfg_binary(g, SDFG_OP_AND, bits, mask));
}

static const sdfg_node *spread_tasklet(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    sdfg_type type = sdfg_lane_type(v, node->type.scalar);
    const sdfg_node *in[3] = {0};
    for (int i = 0; i < node->arity; i++) {
        in[i] = sdfg_spread(v, node->inputs[i]);
        const sdfg_node *mask = active(v);
        if (!mask || !sdfg_op_raises(node))
            continue;
        bool divisor = i == 1 && (node->op == SDFG_OP_DIV || node->op == SDFG_OP_MOD);
        in[i] =
            divisor ? sdfg_blend(v, mask, in[i], sdfg_number(g, in[i]->type, 1)) : zeroed(v, in[i]);
    }
    if (node->op == SDFG_OP_BLEND && node->arity == 3)
        return sdfg_blend(v, in[0], in[1], in[2]);
    if (sdfg_ops[node->op].result == SDFG_RESULT_TEST)
        return sdfg_cast(g, type.scalar, sdfg_binary(g, node->op, in[0], in[1]));
    if (node->op != SDFG_OP_CAST)
        return sdfg_tasklet(g, node->op, type, node->arity, in);
    bool from_test = node->inputs[0]->type.scalar == SDFG_BOOL;
    return sdfg_cast(g, type.scalar, from_test ? sdfg_unary(g, SDFG_OP_NEG, in[0]) : in[0]);
}

/* The lanes call in their order. */
static const sdfg_node *spread_call(sdfg_lanes *v, const sdfg_node *node)
{
    sdfg *g = v->g;
    sdfg_var **arguments = SDFG_NEW(g->arena, sdfg_var *, node->arity);
    const sdfg_node *lanes[SDFG_MAX_LANES],
        **inputs = SDFG_NEW(g->arena, const sdfg_node *, node->arity);
    for (int i = 0; i < node->arity; i++)
        arguments[i] = sdfg_keep(v, sdfg_spread(v, node->inputs[i]));
    for (int lane = 0; lane < v->lanes; lane++) {
        for (int i = 0; i < node->arity; i++)
            inputs[i] = lane_of(g, arguments[i], lane, node->inputs[i]->type.scalar);
        lanes[lane] = as_lane(
            v, sdfg_library(g, node->opcode, node->type, node->arity, inputs, node->attributes));
        if (active(v))
            lanes[lane] =
                sdfg_ternary(g, SDFG_OP_CHOOSE, lane_of(g, active(v)->var, lane, SDFG_BOOL),
                             lanes[lane], sdfg_number(g, lanes[lane]->type, 0));
    }
    return sdfg_tasklet(g, SDFG_OP_PACK, sdfg_lane_type(v, node->type.scalar), v->lanes, lanes);
}

const sdfg_node *sdfg_spread(sdfg_lanes *v, const sdfg_node *node)
{
    if (node->kind == SDFG_STORE)
        return spread_store(v, node);
    if (!sdfg_differs(v, node))
        return splat(v, node);
    if (node->kind == SDFG_LOAD)
        return spread_load(v, node);
    if (node->kind == SDFG_SYMBOLIC)
        return node->type.scalar == SDFG_BOOL ? spread_test(v, node)
                                              : spread_index(v, node, node->sym);
    if (node->var == v->counter)
        return spread_index(v, node, sdfg_symbol(v->g, v->counter));
    if (node->var)
        return sdfg_read(v->g, v->twins[node->var->id].vars[v->copy]);
    return (node->kind == SDFG_LIBRARY ? spread_call : spread_tasklet)(v, node);
}
