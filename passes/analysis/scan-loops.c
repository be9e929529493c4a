/* The loops of a scan. They skip repetitions, share the work out in chunks, and join ranges that
 * follow each other, as the rows of a sparse matrix do:
 *
 *     for i: for e in [b(i), c(i)): look(e)
 *     =>  map chunk: { for i in it: { if (b(i) != to) { for e in [from, to): look(e);  from = b(i)
 * } to = c(i) } for e in [from, to): look(e) }
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"
#include "passes/analysis/scans.h"

enum { CHUNKS = 32, LINE_BYTES = 64 };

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

/* The outermost loop around the site whose iterations differ, and pass nothing on; or NULL. */
static sdfg_stmt *loop_to_share(sdfg *g, const sdfg_stmt *slice, const sdfg_stmt *site)
{
    sdfg_census census = sdfg_take_census(g, slice);
    sdfg_stmt *best = NULL;
    for (sdfg_stmt *loop = sdfg_enclosing_loop(site); loop; loop = sdfg_enclosing_loop(loop))
        if (sdfg_is_counted(loop) && census.reads[loop->var->id] && !sdfg_carried(g, &census, loop))
            best = loop;
    return best;
}

/* Puts a Map over chunks around the loop, and returns it. */
static sdfg_stmt *share(sdfg *g, sdfg_stmt *loop)
{
    sdfg_stmt *chunks = sdfg_new_loop(g, SDFG_MAP, "chunk", sdfg_int(g, 0), sdfg_int(g, CHUNKS));
    const sdfg_sym *length =
        sdfg_ceildiv(g, sdfg_max(g, sdfg_trips(g, loop), chunks->begin), chunks->end);
    loop->begin =
        sdfg_known(g, sdfg_add(g, loop->begin, sdfg_mul(g, sdfg_symbol(g, chunks->var), length)));
    loop->end = sdfg_known(g, sdfg_min(g, loop->end, sdfg_add(g, loop->begin, length)));
    sdfg_annotate(g, chunks, SDFG_KEY_CHUNKS, "of the loop in it");
    sdfg_append(sdfg_insert_before(loop, chunks), loop);
    return chunks;
}

/* A new container at the top of `parent`, which any value pushes outwards. */
static sdfg_var *start_end(sdfg *g, sdfg_stmt *parent, const sdfg_var *like, bool upper)
{
    sdfg_range values = sdfg_values(like->type.scalar);
    sdfg_var *end = sdfg_new_var(g, like->name, like->type, SDFG_MERGE);
    sdfg_prepend(parent, sdfg_assign(g, end,
                                     sdfg_constant(g, end->type,
                                                   (uint64_t)(upper ? values.low : values.high))));
    return end;
}

static sdfg_stmt *push_end(sdfg *g, sdfg_var *end, const sdfg_node *value, bool upper)
{
    return sdfg_assign(g, end,
                       sdfg_binary(g, upper ? SDFG_OP_MAX : SDFG_OP_MIN, sdfg_read(g, end),
                                   sdfg_cast(g, end->type.scalar, value)));
}

/* Pushes `whole` by the `own` end of each chunk. */
static void gather(sdfg *g, sdfg_stmt *chunks, sdfg_var *own, sdfg_var *whole, bool upper)
{
    sdfg_stmt *cells =
        sdfg_insert_before(chunks, sdfg_temporary(g, own->name, sdfg_int(g, CHUNKS * LINE_BYTES)));
    sdfg_memlet cell = {cells->var, sdfg_times(g, sdfg_symbol(g, chunks->var), LINE_BYTES),
                        own->type, .alignment = 1};
    sdfg_append(chunks, sdfg_block(g, sdfg_store(g, cell, sdfg_read(g, own))));
    sdfg_stmt *each =
        sdfg_insert_after(chunks, sdfg_new_loop(g, SDFG_FOR, "chunk", chunks->begin, chunks->end));
    cell.offset = sdfg_times(g, sdfg_symbol(g, each->var), LINE_BYTES);
    sdfg_append(each, push_end(g, whole, sdfg_load(g, cell), upper));
}

sdfg_stmt *sdfg_build_scan(sdfg *g, sdfg_stmt *slice, sdfg_var *var, sdfg_var *ends[2])
{
    sdfg_stmt *site = slice;
    while (site->var != var)
        site = sdfg_next_nested(slice, site);
    g->here = site->source;
    skip_repetitions(g, slice);
    sdfg_rename_written(g, slice);
    sdfg_stmt *loop = site->parent, *shared = loop_to_share(g, slice, site);
    bool alone = loop && is_straight(loop) && stands_alone(g, slice, loop);
    bool joins = alone && shared != loop && sdfg_enclosing_loop(loop);
    sdfg_stmt *part = shared ? share(g, shared) : slice;

    sdfg_scalar scalar = var->type.scalar == SDFG_U64    ? SDFG_I64
                         : var->type.scalar == SDFG_BOOL ? SDFG_U8
                                                         : var->type.scalar;
    sdfg_var *own[2];
    for (int upper = 0; upper < 2; upper++) {
        ends[upper] = sdfg_new_var(g, var->name, sdfg_one(scalar), SDFG_LOCAL);
        own[upper] = start_end(g, part, ends[upper], upper);
        sdfg_insert_after(site, push_end(g, own[upper], sdfg_read(g, site->var), upper));
    }
    if (alone) {
        loop->kind = SDFG_REDUCE;
        loop->schedule = SDFG_VECTOR;
    }
    if (joins)
        join_ranges(g, part, loop);
    for (int upper = 0; upper < 2; upper++) {
        sdfg_var *whole = shared ? start_end(g, slice, ends[upper], upper) : own[upper];
        if (shared)
            gather(g, part, own[upper], whole, upper);
        sdfg_append(slice, sdfg_assign(g, ends[upper], sdfg_read(g, whole)));
    }
    return slice;
}
