/* Splitting off the interior: away from the ends of a Map, nothing is clamped, wrapped or skipped,
 * so its lanes are adjacent in memory and need no masks.
 *
 *     map x in [0, n): ... a[max(x - 1, 0)]
 *     =>  map x in [1, n): ... a[x - 1]
 *         for each side: map x in what is left: ... a[max(x - 1, 0)]
 */
#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/normalize/normalize.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/vectorize.h"

enum {
    /* A narrower interior would leave more iterations to remainders than it speeds up. */
    MIN_WIDTH = 96,
    /* Stores that are further apart than this will not be lanes. */
    MAX_STRIDE_BYTES = 64
};

typedef struct {
    sdfg *g;
    const sdfg_stmt *map;
    sdfg_scope iteration; /* of the Map: its counter is fixed */
    const sdfg_stmt *at;
    const sdfg_sym *begin, *end; /* of the interior so far */
    bool prefers_fixed;          /* of two arguments, keep the one without the counter */
    bool gains;
} narrower;

static bool moves(const narrower *n, const sdfg_sym *sym)
{
    return sdfg_mentions(sym, n->map->var);
}

static bool narrow_to(narrower *n, const sdfg_sym *condition)
{
    sdfg *g = n->g;
    const sdfg_atom *atom = sdfg_as_atom(condition);
    const sdfg_sym *zero = sdfg_int(g, 0);
    if (!atom || atom->kind == SDFG_ATOM_AND)
        return atom ? narrow_to(n, atom->args[0]) && narrow_to(n, atom->args[1])
                    : sdfg_equals(condition, 1);
    const sdfg_sym *value = atom->args[0];
    if (atom->kind == SDFG_ATOM_NE0) {
        bool at_first = sdfg_equals(sdfg_replace(g, value, n->map->var, n->map->begin), 0);
        bool at_last =
            sdfg_equals(sdfg_replace(g, value, n->map->var, sdfg_plus(g, n->map->end, -1)), 0);
        int64_t slope;
        if (!sdfg_is_constant(sdfg_slope(g, value, n->map->var), &slope) || at_first == at_last)
            return false;
        return narrow_to(n,
                         sdfg_lt(g, zero, sdfg_times(g, value, (slope > 0) == at_first ? 1 : -1)));
    }
    value = atom->kind == SDFG_ATOM_GE0 ? sdfg_lower_bound(&n->iteration, value, n->at) : NULL;
    const sdfg_sym *slope = sdfg_slope(g, value, n->map->var),
                   *rest = sdfg_replace(g, value, n->map->var, zero);
    if (!value || !slope || !slope->count || !rest || !value->computable)
        return false;
    bool rises = slope->terms->coefficient > 0;
    slope = rises ? slope : sdfg_times(g, slope, -1);
    const sdfg_sym *limit = sdfg_floordiv(g, rest, slope);
    const sdfg_sym *begin = rises ? sdfg_max(g, n->begin, sdfg_times(g, limit, -1)) : n->begin;
    const sdfg_sym *end = rises ? n->end : sdfg_min(g, n->end, sdfg_plus(g, limit, 1));
    end = sdfg_select(g, sdfg_lt(g, zero, slope), end, n->map->begin);
    if (!begin || !end || begin->weight + end->weight > SDFG_MAX_WEIGHT / 16)
        return false;
    n->begin = begin;
    n->end = end;
    return true;
}

/* Makes the condition hold in the interior whenever `at` runs, or changes nothing. */
static bool require(narrower *n, const sdfg_sym *condition)
{
    narrower tried = *n;
    if (!narrow_to(&tried, condition))
        return false;
    *n = tried;
    return n->gains = true;
}

/* Of the two sides of a reflection or a wrap-around, the plain one is the shorter that rises. */
static int oddness(const narrower *n, const sdfg_sym *sym)
{
    const sdfg_sym *slope = sdfg_slope(n->g, sym, n->map->var);
    if (!moves(n, sym))
        return n->prefers_fixed ? 0 : INT32_MAX;
    return sym->weight + (slope && slope->terms->coefficient > 0 ? 0 : SDFG_MAX_WEIGHT);
}

/* Only a modulus as long as the loop is a wrap-around. */
static const sdfg_sym *unwrapped(narrower *n, const sdfg_sym *a, const sdfg_sym *modulus)
{
    sdfg *g = n->g;
    const sdfg_sym *rest = a;
    int64_t turns;
    if (moves(n, modulus) ||
        !sdfg_is_constant(sdfg_sub(g, modulus, sdfg_trips(g, n->map)), &turns) ||
        turns < -MIN_WIDTH)
        return NULL;
    if (modulus->count && modulus->terms->degree)
        sdfg_quotient(g, a, modulus, &rest);
    else if (sdfg_is_constant(modulus, &turns) && turns > 0)
        rest = sdfg_plus(g, a, -((sdfg_constant_term(a) + turns / 2) / turns * turns));
    const sdfg_sym *inside = sdfg_and(g, sdfg_ge0(g, rest), sdfg_lt(g, rest, modulus));
    return require(n, sdfg_and(g, inside, sdfg_ge0(g, a))) ? rest : NULL;
}

static const sdfg_sym *resolve(sdfg *g, const sdfg_atom *atom, void *context)
{
    narrower *n = context;
    if (atom->var || !moves(n, atom->sym))
        return atom->sym;
    const sdfg_sym *whole = sdfg_map_arguments(g, atom, resolve, n), *plain = NULL;
    if (!(atom = sdfg_as_atom(whole)))
        return whole;
    bool selects = atom->kind == SDFG_ATOM_SELECT;
    const sdfg_sym *a = atom->args[selects], *b = atom->args[selects + 1];
    if (atom->kind == SDFG_ATOM_MOD) {
        plain = unwrapped(n, a, b);
    } else if (selects || atom->kind == SDFG_ATOM_MIN || atom->kind == SDFG_ATOM_MAX) {
        bool first = oddness(n, a) <= oddness(n, b);
        const sdfg_sym *holds = selects ? (first ? atom->args[0] : sdfg_not(g, atom->args[0]))
                                : (atom->kind == SDFG_ATOM_MIN) == first ? sdfg_le(g, a, b)
                                                                         : sdfg_le(g, b, a);
        plain = !require(n, holds) ? NULL : first ? a : b;
    }
    return plain ? plain : whole;
}

static const sdfg_sym *resolved(narrower *n, const sdfg_sym *sym)
{
    const sdfg_sym *plain = moves(n, sym) ? sdfg_map_atoms(n->g, sym, resolve, n) : NULL;
    return plain ? plain : sym;
}

static const sdfg_node *resolve_access(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!node->memlet.base)
        return node->arity ? NULL : node;
    node = sdfg_rewrite_parts(r, node);
    return sdfg_at_offset(r->g, node, resolved(r->context, node->memlet.offset));
}

/* What is left of a condition once its parts that move are known to hold. */
static const sdfg_sym *left_to_test(narrower *n, const sdfg_sym *condition)
{
    const sdfg_atom *atom = sdfg_as_atom(condition);
    if (atom && atom->kind == SDFG_ATOM_AND) {
        const sdfg_sym *first = left_to_test(n, atom->args[0]);
        return sdfg_and(n->g, first, left_to_test(n, atom->args[1]));
    }
    return moves(n, condition) && require(n, condition) ? sdfg_int(n->g, 1) : condition;
}

/* The interior takes the side that does the work, if the other does little. */
static void resolve_branch(narrower *n, sdfg_stmt *branch)
{
    sdfg *g = n->g;
    double first = sdfg_ticks(g, branch->first), last = sdfg_ticks(g, branch->last);
    const sdfg_sym *test = resolved(n, branch->value->sym);
    if (first > 2 * last)
        test = left_to_test(n, test);
    else if (last > 2 * first)
        test = sdfg_not(g, left_to_test(n, sdfg_not(g, test)));
    branch->value = sdfg_symbolic(g, SDFG_BOOL, test);
}

/* Lanes need inner loops of one length. A window that slides with the Map is counted from there. */
static void resolve_loop(narrower *n, sdfg_stmt *loop)
{
    sdfg *g = n->g;
    n->prefers_fixed = !moves(n, loop->begin) || !moves(n, loop->end);
    loop->begin = resolved(n, loop->begin);
    loop->end = resolved(n, loop->end);
    n->prefers_fixed = false;
    const sdfg_sym *trips = sdfg_trips(g, loop);
    if (!moves(n, loop->begin) || !trips || moves(n, trips))
        return;
    sdfg_rewriter r = {.g = g};
    sdfg_var *counter = sdfg_new_counter(g, loop->var->name, sdfg_int(g, 0), trips);
    sdfg_bind_sym(&r, loop->var, sdfg_add(g, loop->begin, sdfg_symbol(g, counter)));
    sdfg_include(&n->iteration.varying, counter);
    sdfg_rewrite(&r, loop)->var = counter;
    loop->begin = sdfg_int(g, 0);
    loop->end = trips;
}

static bool suits_lanes(sdfg *g, const sdfg_stmt *map)
{
    SDFG_EACH_NESTED (stmt, map) {
        int64_t slope;
        if (stmt != map && sdfg_is_counted(stmt) &&
            (stmt->kind == SDFG_MAP || sdfg_mentions(sdfg_trips(g, stmt), map->var)))
            return false;
        if (stmt->kind == SDFG_BLOCK &&
            (!sdfg_is_constant(sdfg_slope(g, stmt->value->memlet.offset, map->var), &slope) ||
             slope > MAX_STRIDE_BYTES || slope < -MAX_STRIDE_BYTES))
            return false;
    }
    /* Sums over a stride that only the run knows are gathered anyway, and borders are scalar. */
    sdfg_accesses all = sdfg_accesses_in(g, map);
    SDFG_EACH (access, all) {
        const sdfg_sym *slope = sdfg_slope(g, access->memlet->offset, map->var);
        if (slope && slope->range.low != slope->range.high &&
            sdfg_enclosing_loop(access->stmt) != map)
            return false;
    }
    return true;
}

static void split(sdfg *g, sdfg_stmt *map)
{
    sdfg_stmt *interior = sdfg_insert_before(map, sdfg_copy(g, map));
    sdfg_rename_written(g, interior);
    narrower n = {g, interior, sdfg_scope_of(g, interior), .begin = map->begin, .end = map->end};
    sdfg_exclude(&n.iteration.varying, interior->var);
    for (sdfg_stmt *stmt = interior; (stmt = sdfg_next_nested(interior, stmt));) {
        n.at = stmt;
        stmt->value = sdfg_rewrite_node(
            &(sdfg_rewriter){.g = g, .hook = resolve_access, .context = &n}, stmt->value);
        if (stmt->kind == SDFG_IF && moves(&n, stmt->value->sym))
            resolve_branch(&n, stmt);
        else if (sdfg_is_counted(stmt))
            resolve_loop(&n, stmt);
    }
    const sdfg_sym *wide =
        sdfg_le(g, sdfg_plus(g, sdfg_min(g, n.begin, map->end), MIN_WIDTH), n.end);
    const sdfg_sym *begin = sdfg_select(g, wide, n.begin, map->end),
                   *end = sdfg_select(g, wide, n.end, map->end);
    bool pays = n.gains && begin && end && !sdfg_equals(wide, 0);
    if (pays) {
        interior->begin = begin;
        interior->end = end;
        sdfg_remove_dead_code(g, interior);
        sdfg_coalesce(g, interior);
    }
    if (!pays || !suits_lanes(g, interior)) {
        sdfg_detach(interior);
        return;
    }
    g->here = map->source;
    sdfg_stmt *sides = sdfg_new_loop(g, SDFG_FOR, "side", sdfg_int(g, 0), sdfg_int(g, 2));
    const sdfg_sym *right = sdfg_symbol(g, sides->var);
    map->end = sdfg_known(g, sdfg_select(g, right, map->end, begin));
    map->begin = sdfg_known(g, sdfg_select(g, right, end, map->begin));
    sdfg_annotate(g, sides, SDFG_KEY_BORDER, "of an interior");
    sdfg_annotate(g, interior, SDFG_KEY_GAIN, "split");
    sdfg_append(sdfg_insert_before(map, sides), map);
}

static void split_within(sdfg *g, sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent) {
        /* The tasks of a wavefront or a pipeline have to stay together. */
        if (stmt->kind == SDFG_MAP && !sdfg_annotation(parent, SDFG_KEY_GAIN) &&
            sdfg_calls_suit_lanes(g, stmt) && !sdfg_has_stmt(stmt, SDFG_WHILE))
            split(g, stmt);
        if (!sdfg_annotation(stmt->parent, SDFG_KEY_BORDER))
            split_within(g, stmt);
    }
}

const char *sdfg_split_interiors(sdfg *g)
{
    split_within(g, g->body);
    return NULL;
}
