/* The loops of a scan. They skip repetitions, and join ranges that follow each other, as the rows
 * of a sparse matrix do:
 *
 *     for i: for e in [b(i), c(i)): look(e)
 *     =>  for i: { if (b(i) != to) { for e in [from, to): look(e);  from = b(i) };  to = c(i) }
 *         for e in [from, to): look(e)
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/analysis/scans.h"

static void skip_repetitions(sdfg *g, sdfg_stmt *slice)
{
    sdfg_census census = sdfg_take_census(g, slice);
    SDFG_EACH_NESTED (loop, slice)
        if (sdfg_is_counted(loop) && !census.reads[loop->var->id] &&
            !sdfg_carried(g, &census, loop))
            loop->end = sdfg_known(g, sdfg_min(g, loop->end, sdfg_plus(g, loop->begin, 1)));
}

static bool is_straight(const sdfg_stmt *loop)
{
    SDFG_EACH_CHILD (stmt, loop)
        if (stmt->kind != SDFG_ASSIGN || sdfg_has_op(stmt->value, SDFG_OP_CHOOSE))
            return false;
    return sdfg_is_counted(loop);
}

/* Whether an iteration depends on nothing in the slice but its own counter. */
static bool stands_alone(sdfg *g, const sdfg_stmt *slice, const sdfg_stmt *loop)
{
    sdfg_scope outside = sdfg_scope_of(g, slice);
    sdfg_census census = sdfg_take_census(g, slice);
    SDFG_EACH_NESTED (stmt, loop)
        sdfg_exclude(&outside.varying, stmt->var);
    SDFG_EACH_CHILD (stmt, loop)
        if (sdfg_node_varies(&outside, stmt->value))
            return false;
    return !sdfg_carried(g, &census, loop);
}

static sdfg_stmt *set(sdfg *g, sdfg_var *var, const sdfg_sym *value)
{
    return sdfg_assign(g, var, sdfg_symbolic(g, SDFG_I64, value));
}

static void join_ranges(sdfg *g, sdfg_stmt *slice, sdfg_stmt *loop)
{
    const sdfg_sym *begin = loop->begin, *end = loop->end;
    sdfg_var *from = sdfg_new_var(g, "from", sdfg_one(SDFG_I64), SDFG_MERGE),
             *to = sdfg_twin_var(g, from);
    sdfg_prepend(slice, set(g, from, sdfg_int(g, 0)));
    sdfg_prepend(slice, set(g, to, sdfg_int(g, 0)));
    loop->begin = sdfg_symbol(g, from);
    loop->end = sdfg_symbol(g, to);
    sdfg_append(slice, sdfg_copy(g, loop));
    const sdfg_sym *gap = sdfg_ne0(g, sdfg_sub(g, begin, loop->end));
    sdfg_stmt *branch = sdfg_insert_before(loop, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, gap)));
    sdfg_annotate(g, branch, SDFG_KEY_RARE, "where ranges do not meet");
    sdfg_append(branch->first, loop);
    sdfg_append(branch->first, set(g, from, begin));
    sdfg_insert_after(branch, set(g, to, sdfg_max(g, begin, end)));
}

sdfg_stmt *sdfg_build_scan(sdfg *g, sdfg_stmt *slice, sdfg_var *var, sdfg_var *ends[2])
{
    sdfg_stmt *site = slice;
    while (site->var != var)
        site = sdfg_next_nested(slice, site);
    skip_repetitions(g, slice);
    sdfg_rename_written(g, slice);
    sdfg_stmt *loop = site->parent;
    bool alone = is_straight(loop) && stands_alone(g, slice, loop);

    sdfg_scalar scalar = var->type.scalar == SDFG_U64    ? SDFG_I64
                         : var->type.scalar == SDFG_BOOL ? SDFG_U8
                                                         : var->type.scalar;
    sdfg_range values = sdfg_values(scalar);
    sdfg_stmt *results = sdfg_new_stmt(g, SDFG_SEQUENCE);
    g->here = site->source;
    for (int upper = 0; upper < 2; upper++) {
        sdfg_var *best = sdfg_new_var(g, var->name, sdfg_one(scalar), SDFG_MERGE);
        sdfg_prepend(slice,
                     sdfg_assign(g, best,
                                 sdfg_constant(g, best->type,
                                               (uint64_t)(upper ? values.low : values.high))));
        sdfg_insert_after(
            site, sdfg_assign(g, best,
                              sdfg_binary(g, upper ? SDFG_OP_MAX : SDFG_OP_MIN, sdfg_read(g, best),
                                          sdfg_cast(g, scalar, sdfg_read(g, site->var)))));
        ends[upper] = sdfg_new_var(g, var->name, best->type, SDFG_LOCAL);
        sdfg_append(results, sdfg_assign(g, ends[upper], sdfg_read(g, best)));
    }
    if (alone) {
        loop->kind = SDFG_REDUCE;
        loop->schedule = SDFG_VECTOR;
    }
    if (alone && sdfg_enclosing_loop(loop))
        join_ranges(g, slice, loop);
    sdfg_append_children(slice, results);
    return slice;
}
