#include "passes/analysis/coverage.h"

#include "passes/analysis/guards.h"
#include "passes/analysis/overlap.h"
#include "passes/analysis/polyhedra.h"

typedef struct {
    sdfg_dependences *deps;
    sdfg_band band;
    sdfg_scope scope;
    sdfg_translator sides[2]; /* of the access, and of the store */
} question;

static bool comes_before(const sdfg_stmt *root, const sdfg_stmt *a, const sdfg_stmt *b)
{
    while (a && (a = sdfg_next_nested(root, a)) != b)
        continue;
    return a != NULL;
}

/* When the store has run before the load, in the same iteration of the band. */
static isl_set *earlier(question *q, const sdfg_stmt *store, const sdfg_stmt *load)
{
    isl_set *set = sdfg_anything(q->sides);
    if (!comes_before(q->band.inner, store, load))
        set = isl_set_complement(set);
    for (const sdfg_stmt *loop = store; loop != q->band.outer->parent; loop = loop->parent) {
        if (!sdfg_is_counted(loop) || !sdfg_contains(loop, load))
            continue;
        const sdfg_sym *counter = sdfg_symbol(q->scope.g, loop->var);
        isl_pw_aff *lead =
            isl_pw_aff_sub(sdfg_affine(&q->sides[0], counter), sdfg_affine(&q->sides[1], counter));
        set = isl_set_intersect(set, isl_pw_aff_zero_set(isl_pw_aff_copy(lead)));
        if (sdfg_contains(loop, q->band.inner))
            isl_pw_aff_free(lead);
        else
            set = isl_set_union(set, isl_pw_aff_pos_set(lead));
    }
    return set;
}

static isl_set *in_last_iteration(question *q)
{
    isl_set *set = sdfg_anything(q->sides);
    for (const sdfg_stmt *loop = q->band.inner; loop != q->band.outer->parent;
         loop = loop->parent) {
        const sdfg_sym *next = sdfg_plus(q->scope.g, sdfg_symbol(q->scope.g, loop->var), 1);
        set = isl_set_intersect(set, isl_pw_aff_eq_set(sdfg_affine(&q->sides[1], next),
                                                       sdfg_affine(&q->sides[1], loop->end)));
    }
    return set;
}

/* The runs of the access for which the store is certain to write the same bytes in time. */
static isl_set *covered_by(question *q, const sdfg_access *access, const sdfg_access *store)
{
    sdfg_pair pair;
    if (sdfg_memlet_bytes(access->memlet) != sdfg_memlet_bytes(store->memlet) ||
        !sdfg_recover_dimensions(&q->deps->region, access, store, false, &pair))
        return isl_set_complement(sdfg_anything(q->sides));
    q->sides[1].inexact = false;
    isl_set *set = access->writes ? in_last_iteration(q) : earlier(q, store->stmt, access->stmt);
    set = isl_set_intersect(set, sdfg_domain(&q->sides[1], store->stmt));
    for (int d = 0; d < pair.count; d++) {
        const sdfg_sym *const *index = pair.dimensions[d].index;
        set = isl_set_intersect(set, isl_pw_aff_eq_set(sdfg_affine(&q->sides[0], index[0]),
                                                       sdfg_affine(&q->sides[1], index[1])));
    }
    if (q->sides[1].inexact)
        set = isl_set_intersect(set, isl_set_complement(sdfg_anything(q->sides)));
    for (const sdfg_stmt *loop = store->stmt; loop != q->band.outer->parent; loop = loop->parent)
        if (sdfg_is_counted(loop))
            set = sdfg_for_some(&q->sides[1], set, loop->var);
    return set;
}

/* Whether `left` is empty under guards that inner loops are not, as it is for work[n - 1]. */
static bool is_empty_unless_loops_are(question *q, isl_set *left)
{
    sdfg *g = q->scope.g;
    const sdfg_sym *all_run = sdfg_int(g, 1);
    SDFG_EACH_NESTED (loop, q->band.inner) {
        if (!sdfg_is_counted(loop) || sdfg_stmt_reads_any(loop, sdfg_is_not_input, NULL))
            continue;
        left = isl_set_intersect(left, isl_pw_aff_lt_set(sdfg_affine(q->sides, loop->begin),
                                                         sdfg_affine(q->sides, loop->end)));
        all_run = sdfg_and(g, all_run, sdfg_lt(g, loop->begin, loop->end));
    }
    bool empty = isl_set_is_empty(left) == isl_bool_true;
    isl_set_free(left);
    return empty && sdfg_assume(&q->deps->region, all_run, q->band.outer,
                                "its inner loops are not empty") == SDFG_ASSUMED;
}

static bool is_covered_exactly(question *q, const sdfg_access *access, sdfg_accesses all)
{
    isl_set *left = sdfg_domain(&q->sides[0], access->stmt);
    bool covered = false;
    SDFG_EACH (store, all)
        if (store->writes && !covered) {
            left = isl_set_subtract(left, covered_by(q, access, store));
            covered = isl_set_is_empty(left) == isl_bool_true;
        }
    if (!covered)
        return is_empty_unless_loops_are(q, left);
    isl_set_free(left);
    return true;
}

/* Whether one plain loop has filled a fixed span in every iteration, and a guard keeps the access
 * in that span: this is for subscripts that depend on data, or that the loop spells differently. */
static bool is_covered_by_fill(const question *q, const sdfg_access *access,
                               const sdfg_access *store)
{
    sdfg *g = q->scope.g;
    const sdfg_stmt *fill = store->stmt->parent;
    const sdfg_sym *offset = store->memlet->offset;
    if (!store->writes || fill->parent != q->band.inner || !sdfg_is_counted(fill) ||
        !sdfg_equals(sdfg_slope(g, offset, fill->var), sdfg_memlet_bytes(store->memlet)) ||
        !(access->writes ||
          (!sdfg_contains(fill, access->stmt) && comes_before(q->band.inner, fill, access->stmt))))
        return false;
    sdfg_span filled = {sdfg_replace(g, offset, fill->var, fill->begin),
                        sdfg_replace(g, offset, fill->var, fill->end)};
    sdfg_span touched = sdfg_span_of(&q->scope, access);
    const sdfg_sym *inside =
        sdfg_and(g, sdfg_le(g, filled.first, touched.first), sdfg_le(g, touched.end, filled.end));
    return !sdfg_varies(&q->scope, inside) && sdfg_is_plausible(g, inside) &&
           sdfg_assume(&q->deps->region, inside, q->band.outer,
                       sdfg_format(g->arena, "each iteration fills the part of '%s' that it uses",
                                   store->memlet->base->name)) == SDFG_ASSUMED;
}

bool sdfg_is_reused_as_scratch(sdfg_dependences *deps, sdfg_band band, sdfg_accesses all)
{
    question q = {deps, band, sdfg_scope_of(deps->region.g, band.outer), {{0}}};
    for (int side = 0; side < 2; side++)
        q.sides[side] = (sdfg_translator){sdfg_solver_of(deps), &q.scope, .side = side};
    SDFG_EACH (access, all) {
        bool covered = is_covered_exactly(&q, access, all);
        SDFG_EACH (store, all)
            covered = covered || is_covered_by_fill(&q, access, store);
        if (!covered)
            return false;
    }
    return true;
}
