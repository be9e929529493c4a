/* Which Map of a nest becomes lanes: each is tried, and the cheapest whole nest wins. */
#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/schedule/lanes.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/vectorize.h"

/* The estimates are rough, so vectors have to win by this much; and twice over where they
 * gather across an outer Map, whose lanes are far apart. */
static const double margin = 1.25;

enum { MIN_REDUCE_TRIPS = 8, MIN_OUTER_STEPS = 4 };

/* Several vectors at once hide the latency of an inner loop's sums, while they fit the registers.
 */
static int copies_for(sdfg *g, const sdfg_stmt *map, const sdfg_target *target, int lanes)
{
    int most_sums = 0;
    SDFG_EACH_NESTED (loop, map) {
        int sums = 0;
        SDFG_EACH_CHILD (stmt, loop)
            sums += loop != map && sdfg_is_loop(loop) && stmt->var && stmt->var->role == SDFG_MERGE;
        most_sums = sums > most_sums ? sums : most_sums;
    }
    int copies = most_sums ? SDFG_MAX_COPIES : 1;
    while (copies > 1 && (2 * copies * most_sums > target->vector_registers / 2 ||
                          copies * lanes > sdfg_typical_trips(g, map)))
        copies /= 2;
    return copies;
}

/* Where it matters. */
static bool has_op(const sdfg_stmt *root, sdfg_op op)
{
    SDFG_EACH_CHILD (stmt, root)
        if (!sdfg_annotation(stmt, SDFG_KEY_REMAINDER) && !sdfg_annotation(stmt, SDFG_KEY_RARE) &&
            (sdfg_has_op(stmt->value, op) || has_op(stmt, op)))
            return true;
    return false;
}

static bool gathers(const sdfg_stmt *vectors)
{
    return has_op(vectors, SDFG_OP_PACK);
}

static bool has_inner_map(const sdfg_stmt *map)
{
    SDFG_EACH_NESTED (stmt, map)
        if (stmt != map && stmt->kind == SDFG_MAP && !stmt->schedule)
            return true;
    return false;
}

static bool has_vectors(const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->schedule == SDFG_VECTOR)
            return true;
    return false;
}

/* Returns the ticks that remain of those of `stmt`. */
static double choose(sdfg *g, sdfg_stmt *stmt, const sdfg_target *target, bool force)
{
    int lanes = stmt->kind == SDFG_MAP ? sdfg_lanes_of(g, stmt, target) : 0;
    double trips = sdfg_is_loop(stmt) ? sdfg_typical_trips(g, stmt) : 1;
    double ticks = sdfg_ticks(g, stmt), scalar = ticks;
    if (stmt->kind == SDFG_REDUCE && trips >= MIN_REDUCE_TRIPS && sdfg_loads_in_order(g, stmt)) {
        stmt->schedule = SDFG_VECTOR;
        return sdfg_ticks(g, stmt);
    }
    sdfg_stmt *plain = lanes > 1 && trips >= lanes ? sdfg_copy(g, stmt) : NULL;
    SDFG_EACH_CHILD (child, stmt) {
        double before = sdfg_ticks(g, child);
        ticks -= trips * (before - choose(g, child, target, force));
    }
    if (!plain)
        return ticks;

    /* Gathered lanes keep the processor busy enough, and more of them would thrash the cache. */
    sdfg_stmt *single = sdfg_vectorize(g, plain, target, 1);
    bool scattered = gathers(single) || has_op(single, SDFG_OP_ZIP_LOW);
    int copies = scattered ? 1 : copies_for(g, plain, target, lanes);

    sdfg_stmt *several = copies > 1 ? sdfg_vectorize(g, plain, target, copies) : NULL;
    int step = several ? lanes * copies : lanes, whole = (int)(trips / step);
    double here = whole * sdfg_iteration_ticks(g, several ? several : single) +
                  (trips - (double)whole * step) / trips * scalar;
    bool risky = has_inner_map(plain) && scattered;
    if (here * (risky ? margin * margin : margin) >= ticks && !(force && !has_vectors(stmt)))
        return ticks;

    sdfg_insert_before(stmt, plain);
    sdfg_detach(stmt);
    /* A few long vector iterations would keep threads from the Maps inside. */
    if (!force && has_inner_map(plain)) {
        sdfg_stmt *vectors = several ? several : single;
        const sdfg_sym *enough = sdfg_le(g, sdfg_int(g, MIN_OUTER_STEPS), vectors->end);
        vectors->end = sdfg_known(g, sdfg_mul(g, vectors->end, enough));
        sdfg_commit_vectors(g, plain, vectors, step);
        return here;
    }
    /* Scalar remainders cost most where they are long and frequent. */
    const sdfg_sym *lowest = plain->begin;
    bool repeats =
        sdfg_has_inner_loop(plain) && sdfg_is_in_map(plain->parent) && sdfg_may_repeat(g, plain);
    if (several)
        sdfg_commit_vectors(g, plain, several, step);
    if (several || repeats)
        single = !plain->parent ? NULL
                 : repeats      ? sdfg_vectorize_all(g, plain, target, lowest)
                                : sdfg_vectorize(g, plain, target, 1);
    if (single)
        sdfg_commit_vectors(g, plain, single, lanes);
    return here;
}

void sdfg_choose_vectors(sdfg *g, sdfg_stmt *root, const sdfg_target *target, bool force)
{
    choose(g, root, target, force);
}
