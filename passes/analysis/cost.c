#include "passes/analysis/cost.h"

#include "passes/analysis/access.h"
#include "passes/analysis/effects.h"
#include "passes/library/fold.h"
#include "passes/library/gemm.h"

#include <stdlib.h>

enum {
    TYPICAL_TRIPS = 256,
    /* Of a loop whose length depends on data. Too few errs towards the original. */
    UNKNOWN_TRIPS = 8,
    MAX_PARTS = 3,
    LOOP_TICKS = 2,
    LOAD_TICKS = 2,
    STORE_TICKS = 3,
    MASKED_STORE_TICKS = 16,
    DIVISION_TICKS = 20,
    CALL_TICKS = 120,
    ROUNDING_TICKS = 3,
    /* A floating-point sum waits this long for its previous step. */
    CHAIN_TICKS = 14,
    /* Of vectors in a Reduce, after the cost of folding their lanes. */
    REDUCE_GAIN = 4,
    LINE_BYTES = 64,
    NEW_LINE_TICKS = 8,
    /* Of one multiply-add in the loops as written. */
    PRODUCT_TICKS = 6,
    /* An innermost loop needs this much work to repay being split into vectors and a remainder. */
    SPLIT_TICKS = 48
};

int sdfg_stride_ticks(sdfg *g, const sdfg_memlet *memlet, sdfg_var *counter)
{
    const sdfg_sym *slope = sdfg_slope(g, memlet->offset, counter);
    int64_t bytes = LINE_BYTES;
    if (!slope)
        return NEW_LINE_TICKS / 4;
    sdfg_is_constant(slope, &bytes);
    return llabs(bytes) >= LINE_BYTES ? NEW_LINE_TICKS
                                      : (int)llabs(bytes) * NEW_LINE_TICKS / LINE_BYTES / 2;
}

static int tasklet_ticks(const sdfg_node *node)
{
    sdfg_type from = node->inputs[0]->type, to = node->type;
    int lanes = to.lanes, plain = lanes > 1 ? 2 : 1;
    bool floats = sdfg_is_float(to.scalar);
    switch (node->op) {
    case SDFG_OP_SQRT: return DIVISION_TICKS + 8;
    case SDFG_OP_DIV:
    case SDFG_OP_MOD:
        if (floats)
            return DIVISION_TICKS;
        if (node->inputs[1]->kind != SDFG_CONSTANT)
            return DIVISION_TICKS * lanes;
        return 4 * (sdfg_size(to.scalar) == 8 ? lanes : 2 * plain);
    case SDFG_OP_MUL: return lanes > 1 && !floats && sdfg_size(to.scalar) == 8 ? 10 : 2;
    case SDFG_OP_CAST:
        if (floats == sdfg_is_float(from.scalar))
            return floats ? 2 * plain : 3 * (plain - 1);
        return sdfg_size(floats ? from.scalar : to.scalar) == 8 ? 4 * lanes : 3;
    case SDFG_OP_PACK: return lanes;
    case SDFG_OP_CONCAT:
    case SDFG_OP_ZIP_LOW:
    case SDFG_OP_ZIP_HIGH: return 1;
    case SDFG_OP_REVERSE:
    case SDFG_OP_ALTERNATE:
    case SDFG_OP_LANE: return 3;
    case SDFG_OP_ANY: return 8;
    case SDFG_OP_SPLAT:
    case SDFG_OP_BITCAST: return 0;
    case SDFG_OP_CHOOSE: return 4;
    default: return floats ? 2 : plain;
    }
}

typedef struct {
    sdfg *g;
    sdfg_var *counter; /* of the innermost loop, or NULL */
    int ticks;
} tally;

static bool divides_by_variable(const sdfg_sym *sym)
{
    for (int i = 0; sym && i < sym->count; i++)
        for (int j = 0; j < sym->terms[i].degree; j++) {
            const sdfg_atom *atom = sym->terms[i].atoms[j];
            if (sdfg_divides_by_variable(atom) && sdfg_sym_any(atom->sym, sdfg_is_not_input, NULL))
                return true;
        }
    return false;
}

static bool add_node(void *context, const sdfg_node *node)
{
    tally *t = context;
    const sdfg_memlet *memlet = &node->memlet;
    if (node->kind == SDFG_TASKLET)
        t->ticks += tasklet_ticks(node);
    if (node->kind == SDFG_LIBRARY && node->opcode != SDFG_LIB_ALLOCA)
        t->ticks += sdfg_rounds(node) ? ROUNDING_TICKS : CALL_TICKS;
    if (node->kind == SDFG_SYMBOLIC)
        t->ticks += node->sym->weight / 4;
    if (node->kind == SDFG_LOAD)
        t->ticks += memlet->predicate ? 2 * LOAD_TICKS : LOAD_TICKS;
    if (node->kind == SDFG_STORE)
        t->ticks += memlet->predicate ? MASKED_STORE_TICKS : STORE_TICKS;
    /* It may be outside the innermost loop, but each such address still needs its own register. */
    if (divides_by_variable(memlet->offset))
        t->ticks += DIVISION_TICKS / 2;
    if (memlet->base && t->counter) {
        int stride = sdfg_stride_ticks(t->g, memlet, t->counter);
        t->ticks +=
            memlet->type.lanes > 1 && stride > NEW_LINE_TICKS / 2 ? NEW_LINE_TICKS / 2 : stride;
    }
    return false;
}

/* Not counting children. */
static int own_ticks(sdfg *g, const sdfg_stmt *stmt)
{
    const sdfg_stmt *loop = sdfg_enclosing_loop(stmt);
    /* The lanes of a strided vector share their lines from one iteration to the next. */
    tally t = {g, loop && loop->schedule != SDFG_VECTOR ? loop->var : NULL, 0};
    if (!sdfg_is_loop(stmt))
        sdfg_node_any(stmt->value, add_node, &t);
    return t.ticks + (stmt->kind == SDFG_IF ? 2 : 0);
}

static bool has_float_chain(const sdfg_stmt *loop)
{
    SDFG_EACH_CHILD (stmt, loop)
        if (loop->kind != SDFG_MAP && stmt->kind == SDFG_ASSIGN && stmt->var->role == SDFG_MERGE &&
            sdfg_is_float(stmt->var->type.scalar))
            return true;
    return false;
}

static double children_ticks(sdfg *g, const sdfg_stmt *parent)
{
    double ticks = 0;
    SDFG_EACH_CHILD (child, parent)
        ticks += sdfg_ticks(g, child);
    return ticks;
}

double sdfg_iteration_ticks(sdfg *g, const sdfg_stmt *loop)
{
    double ticks = LOOP_TICKS + children_ticks(g, loop);
    if (loop->kind == SDFG_REDUCE && loop->schedule == SDFG_VECTOR)
        return ticks / REDUCE_GAIN;
    return ticks < CHAIN_TICKS && has_float_chain(loop) ? CHAIN_TICKS : ticks;
}

double sdfg_typical_trips(sdfg *g, const sdfg_stmt *loop)
{
    const sdfg_sym *trips = sdfg_is_counted(loop) ? sdfg_trips(g, loop) : NULL;
    if (sdfg_annotation(loop, SDFG_KEY_SHARED) || sdfg_annotation(loop, SDFG_KEY_CHUNKS))
        return 1;
    if (!trips)
        return UNKNOWN_TRIPS;
    if (trips->range.high <= 0 ||
        (sdfg_annotation(loop, SDFG_KEY_REMAINDER) && trips->range.low != trips->range.high))
        return 0;
    bool known = trips->range.high < TYPICAL_TRIPS || trips->range.low == trips->range.high;
    const char *step = sdfg_annotation(loop, SDFG_KEY_STEP);
    return known ? (double)trips->range.high : TYPICAL_TRIPS / (step ? strtod(step, NULL) : 1);
}

double sdfg_ticks(sdfg *g, const sdfg_stmt *stmt)
{
    if (sdfg_annotation(stmt, SDFG_KEY_RARE) || sdfg_annotation(stmt, SDFG_KEY_BORDER))
        return 0;
    if (sdfg_is_nest(stmt) && stmt->first)
        return children_ticks(g, stmt);
    if (sdfg_is_nest(stmt))
        return (double)PRODUCT_TICKS * TYPICAL_TRIPS * TYPICAL_TRIPS * TYPICAL_TRIPS;
    if (sdfg_is_loop(stmt))
        return sdfg_typical_trips(g, stmt) * sdfg_iteration_ticks(g, stmt);
    return own_ticks(g, stmt) + children_ticks(g, stmt);
}

static const sdfg_sym *zero_if_computed(sdfg *g, const sdfg_atom *atom, void *scope)
{
    if (!atom->var)
        return sdfg_map_arguments(g, atom, zero_if_computed, scope);
    return atom->var->role != SDFG_COUNTER && sdfg_varies(scope, atom->sym) ? sdfg_int(g, 0)
                                                                            : atom->sym;
}

/* A loop from a value that the region computes, as from a pivot to the end, counts as one from
 * zero. */
static const sdfg_sym *times_run(const sdfg_scope *scope, const sdfg_sym *trips,
                                 const sdfg_stmt *at)
{
    sdfg *g = scope->g;
    const sdfg_sym *most = sdfg_upper_bound(scope, trips, at);
    if (most && most->computable)
        return sdfg_max(g, most, sdfg_int(g, 0));
    most = sdfg_upper_bound(scope, sdfg_map_atoms(g, trips, zero_if_computed, (void *)scope), at);
    const sdfg_sym *unknown = sdfg_int(g, UNKNOWN_TRIPS);
    return most && most->computable ? sdfg_max(g, most, unknown) : unknown;
}

typedef enum { AS_WRITTEN, AS_EXPANDED, SAVED } measure;

/* A packed product works on whole tiles, and copies its right operand, however thin it is. */
static const sdfg_sym *packed_overhead(sdfg *g, const sdfg_sym *const *extents)
{
    enum { TILE_ROWS = 6, TILE_COLUMNS = 32, STEP_TICKS = 48, TILE_TICKS = 1000, COPY_TICKS = 6 };
    const sdfg_sym *tiles = sdfg_mul(g, sdfg_ceildiv(g, extents[0], sdfg_int(g, TILE_ROWS)),
                                     sdfg_ceildiv(g, extents[1], sdfg_int(g, TILE_COLUMNS)));
    const sdfg_sym *each = sdfg_plus(g, sdfg_times(g, extents[2], STEP_TICKS), TILE_TICKS);
    const sdfg_sym *copied = sdfg_mul(g, extents[2], sdfg_plus(g, extents[1], TILE_COLUMNS));
    return sdfg_add(g, sdfg_mul(g, tiles, each), sdfg_times(g, copied, COPY_TICKS));
}

static const sdfg_sym *work_of(const sdfg_scope *scope, const sdfg_stmt *stmt, measure what);

/* For a loop over a few parts of very different sizes. */
static const sdfg_sym *work_of_parts(const sdfg_scope *scope, const sdfg_stmt *parts, measure what)
{
    sdfg *g = scope->g;
    sdfg_scope one = sdfg_holding(scope, parts->var);
    const sdfg_sym *each = sdfg_int(g, 0), *work = each;
    SDFG_EACH_CHILD (child, parts)
        each = sdfg_add(g, each, work_of(&one, child, what));
    for (int part = 0; part < MAX_PARTS && part < sdfg_constant_term(parts->end); part++)
        work = sdfg_add(g, work, sdfg_replace(g, each, parts->var, sdfg_int(g, part)));
    return work;
}

static const sdfg_sym *work_of_fold(const sdfg_scope *scope, const sdfg_stmt *stmt, measure what)
{
    sdfg *g = scope->g;
    sdfg_fold fold = sdfg_fold_of(stmt->value);
    sdfg_axes both[] = {fold.indices, fold.steps};
    const sdfg_sym *work = sdfg_int(g, what == AS_EXPANDED ? 1 : PRODUCT_TICKS);
    for (int i = 0; i < 2; i++)
        SDFG_EACH (axis, both[i]) {
            const sdfg_sym *extent =
                sdfg_at_origin(g, sdfg_at_origin(g, axis->extent, fold.indices), fold.steps);
            work = sdfg_mul(g, work, times_run(scope, extent, stmt));
        }
    return work;
}

static const sdfg_sym *work_of(const sdfg_scope *scope, const sdfg_stmt *stmt, measure what)
{
    sdfg *g = scope->g;
    if (sdfg_is_nest(stmt) && sdfg_form_of(stmt->value) == &sdfg_form_FOLD && !stmt->first)
        return work_of_fold(scope, stmt, what);
    if (sdfg_is_library_block(stmt, SDFG_LIB_GEMM)) {
        const sdfg_sym *extents[3], *work = sdfg_int(g, what == AS_EXPANDED ? 1 : PRODUCT_TICKS);
        for (int i = 0; i < 3; i++) {
            extents[i] = times_run(scope, stmt->value->attributes[SDFG_GEMM_ROWS + i].sym, stmt);
            work = sdfg_mul(g, work, extents[i]);
        }
        if (sdfg_gemm_is_triangular(g, stmt->value))
            work = sdfg_floordiv(g, work, sdfg_int(g, 2));
        return what == SAVED ? sdfg_sub(g, work, packed_overhead(g, extents)) : work;
    }
    if (sdfg_annotation(stmt, SDFG_KEY_RARE) ||
        (sdfg_annotation(stmt, SDFG_KEY_REMAINDER) && !sdfg_has_inner_loop(stmt)))
        return sdfg_int(g, 0);
    if (sdfg_annotation(stmt, SDFG_KEY_SHARED) || sdfg_annotation(stmt, SDFG_KEY_BORDER))
        return work_of_parts(scope, stmt, what);
    const sdfg_sym *work =
        sdfg_int(g, sdfg_is_loop(stmt) || sdfg_is_nest(stmt) ? LOOP_TICKS : own_ticks(g, stmt));
    SDFG_EACH_CHILD (child, stmt)
        work = sdfg_add(g, work, work_of(scope, child, what));
    if (!sdfg_is_loop(stmt))
        return work;
    const sdfg_sym *trips = times_run(scope, sdfg_trips(g, stmt), stmt);
    bool splits = (stmt->kind == SDFG_MAP || stmt->kind == SDFG_REDUCE) &&
                  !sdfg_has_inner_loop(stmt) && trips && trips->range.low != trips->range.high;
    return sdfg_plus(g, sdfg_mul(g, work, trips), what == SAVED && splits ? -SPLIT_TICKS : 0);
}

/* Only very deep nests exceed the limits of syms, and those are hardly small. */
static const sdfg_sym *or_plenty(sdfg *g, const sdfg_sym *work)
{
    return work ? work : sdfg_int(g, INT32_MAX);
}

const sdfg_sym *sdfg_work(const sdfg_scope *scope, const sdfg_stmt *stmt)
{
    return or_plenty(scope->g, work_of(scope, stmt, AS_WRITTEN));
}

const sdfg_sym *sdfg_work_to_gain_on(const sdfg_scope *scope, const sdfg_stmt *stmt)
{
    return or_plenty(scope->g, work_of(scope, stmt, SAVED));
}

const sdfg_sym *sdfg_cycles(sdfg *g, const sdfg_stmt *stmt)
{
    sdfg_scope scope = sdfg_scope_of(g, stmt);
    return or_plenty(
        g, sdfg_floordiv(g, work_of(&scope, stmt, AS_EXPANDED), sdfg_int(g, SDFG_TICKS_PER_CYCLE)));
}
