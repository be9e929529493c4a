/* Bounds come from eliminating one varying atom at a time: compound atoms first, since their
 * arguments mention counters, then counters from the inside out.
 *
 *     n*i + j,  j in [0, i),  i in [0, m)    =>    at most max(n + 1, 0) * (m - 1) - 1
 */
#include "passes/analysis/bounds.h"

#include "passes/analysis/ranges.h"

enum {
    /* A container with more values than this gives a bound too loose for any guard to pass. */
    MAX_USEFUL_RANGE = 1 << 16,
    /* Eliminations for one bound. Minima and maxima branch, so this limits the time. */
    MAX_STEPS = 400,

    /* A guard combines about four bounds. */
    MAX_TIGHT_WEIGHT = SDFG_MAX_WEIGHT / 5
};

typedef struct {
    const sdfg_scope *scope;
    const sdfg_stmt *at;
    const sdfg_sym *path; /* NULL to ignore the branches around `at` */
    int steps;

} search;

sdfg_scope sdfg_scope_of(sdfg *g, const sdfg_stmt *root)
{
    return (sdfg_scope){g, root, .varying = sdfg_written(g, root)};
}

sdfg_scope sdfg_holding(const sdfg_scope *scope, const sdfg_var *var)
{
    sdfg_scope held = {scope->g, scope->root, .varying = sdfg_copy_set(&scope->varying)};
    sdfg_exclude(&held.varying, var);
    return held;
}

bool sdfg_varies(const sdfg_scope *scope, const sdfg_sym *sym)
{
    return sdfg_sym_any(sym, sdfg_test_in, (void *)&scope->varying);
}

bool sdfg_node_varies(const sdfg_scope *scope, const sdfg_node *node)
{
    return sdfg_node_reads_any(node, sdfg_test_in, (void *)&scope->varying);
}

static const sdfg_sym *bound(search *s, const sdfg_sym *sym, bool upper);

const sdfg_sym *sdfg_looser(sdfg *g, bool upper, const sdfg_sym *a, const sdfg_sym *b)
{
    return upper ? sdfg_max(g, a, b) : sdfg_min(g, a, b);
}

const sdfg_sym *sdfg_tighter(sdfg *g, bool upper, const sdfg_sym *a, const sdfg_sym *b)
{
    return a && b ? sdfg_looser(g, !upper, a, b) : a ? a : b;
}

/* How many loops lie between `at` and the loop of `counter`, which goes to *loop; or -1. */
static int distance_to_loop(const search *s, const sdfg_var *counter, const sdfg_stmt **loop)
{
    int distance = 0;
    for (*loop = s->at->parent; *loop; *loop = (*loop)->parent, distance++)
        if ((*loop)->var == counter)
            return distance;
    return -1;
}

static const sdfg_atom *next_to_eliminate(const search *s, const sdfg_sym *sym)
{
    const sdfg_atom *best = NULL;
    int least = INT32_MAX;
    for (int i = 0; i < sym->count; i++)
        for (int j = 0; j < sym->terms[i].degree; j++) {
            const sdfg_atom *atom = sym->terms[i].atoms[j];
            const sdfg_stmt *loop;
            if (!sdfg_varies(s->scope, atom->sym))
                continue;
            int distance = atom->var ? distance_to_loop(s, atom->var, &loop) : -1;
            if (distance < least)
                best = atom, least = distance;
        }
    return best;
}

const sdfg_sym *sdfg_end_of_range(sdfg *g, sdfg_range range, bool upper)
{
    sdfg_wide end = upper ? range.high : range.low;
    return end >= -MAX_USEFUL_RANGE && end <= MAX_USEFUL_RANGE ? sdfg_int(g, (int64_t)end) : NULL;
}

static const sdfg_sym *bound_of_division(search *s, const sdfg_atom *atom, bool upper)
{
    sdfg *g = s->scope->g;
    const sdfg_sym *a = atom->args[0], *b = atom->args[1], *zero = sdfg_int(g, 0);
    if (atom->kind == SDFG_ATOM_MOD) {
        const sdfg_sym *limit = sdfg_max(g, sdfg_plus(g, bound(s, sdfg_abs(g, b), true), -1), zero);
        return sdfg_tighter(g, upper, sdfg_times(g, limit, upper ? 1 : -1),
                            sdfg_looser(g, upper, bound(s, a, upper), zero));
    }
    if (atom->kind == SDFG_ATOM_DIV && b->range.low < 0) {
        sdfg_atom low = *atom, high = *atom;
        low.args[0] = bound(s, a, false);
        high.args[0] = bound(s, a, true);
        if (!sdfg_varies(s->scope, b))
            return sdfg_looser(g, upper, sdfg_apply(g, &low), sdfg_apply(g, &high));
        return sdfg_times(g, bound(s, sdfg_abs(g, a), true), upper ? 1 : -1);
    }
    sdfg_atom shape = *atom;
    shape.args[0] = bound(s, a, upper);
    return sdfg_varies(s->scope, b) ? sdfg_looser(g, upper, shape.args[0], zero)
                                    : sdfg_apply(g, &shape);
}

typedef struct {
    const search *s;
    const sdfg_stmt *loop;
} counter_place;

static bool is_inside_loop(void *context, sdfg_var *var)
{
    const counter_place *place = context;
    const sdfg_stmt *own;
    return sdfg_in(&place->s->scope->varying, var) &&
           (distance_to_loop(place->s, var, &own) < 0 || sdfg_contains(place->loop, own));
}

/* Narrows one end of a loop's counter by the tests in `path` that compare it with outer values. */
static const sdfg_sym *narrowed(const search *s, const sdfg_stmt *loop, const sdfg_sym *path,
                                const sdfg_sym *end, bool upper)
{
    sdfg *g = s->scope->g;
    const sdfg_atom *test = sdfg_as_atom(path);
    if (test && test->kind == SDFG_ATOM_AND)
        return narrowed(s, loop, test->args[0], narrowed(s, loop, test->args[1], end, upper),
                        upper);
    if (!test || test->kind != SDFG_ATOM_GE0 ||
        !sdfg_equals(sdfg_slope(g, test->args[0], loop->var), upper ? -1 : 1))
        return end;
    const sdfg_sym *limit =
        sdfg_times(g, sdfg_replace(g, test->args[0], loop->var, sdfg_int(g, 0)), upper ? 1 : -1);
    return sdfg_sym_any(limit, is_inside_loop, &(counter_place){s, loop})
               ? end
               : sdfg_tighter(g, upper, end, limit);
}

/* One end of the atom's values. That of a counter may mention outer counters. */
static const sdfg_sym *end_of_atom(search *s, const sdfg_atom *atom, bool upper)
{
    sdfg *g = s->scope->g;
    const sdfg_sym *const *args = atom->args;
    const sdfg_stmt *loop;
    switch (atom->kind) {
    case SDFG_ATOM_SYMBOL:
        if (distance_to_loop(s, atom->var, &loop) < 0)
            return sdfg_end_of_container(s->scope, atom->var, s->at, upper);
        return narrowed(s, loop, s->path, upper ? sdfg_plus(g, loop->end, -1) : loop->begin, upper);
    case SDFG_ATOM_WIDE: return args[0];
    case SDFG_ATOM_MIN:
    case SDFG_ATOM_MAX:
        return ((atom->kind == SDFG_ATOM_MAX) == upper ? sdfg_looser : sdfg_tighter)(
            g, upper, bound(s, args[0], upper), bound(s, args[1], upper));
    case SDFG_ATOM_SELECT:
        return sdfg_looser(g, upper, bound(s, args[1], upper), bound(s, args[2], upper));
    case SDFG_ATOM_DIV:
    case SDFG_ATOM_MOD:
    case SDFG_ATOM_FLOORDIV: return bound_of_division(s, atom, upper);
    default: break;
    }
    return sdfg_end_of_range(g, atom->sym->range, upper);
}

/* factor * value + rest, where a zero factor needs no value. */
static const sdfg_sym *scaled(sdfg *g, const sdfg_sym *factor, const sdfg_sym *value,
                              const sdfg_sym *rest)
{
    return sdfg_equals(factor, 0) ? rest : sdfg_add(g, sdfg_mul(g, factor, value), rest);
}

static const sdfg_sym *bound(search *s, const sdfg_sym *sym, bool upper)
{
    sdfg *g = s->scope->g;
    const sdfg_atom *atom = sym ? next_to_eliminate(s, sym) : NULL;
    if (!atom || ++s->steps > MAX_STEPS)
        return atom ? NULL : sym;
    const sdfg_sym *factor, *rest, *zero = sdfg_int(g, 0);
    sdfg_split(g, sym, atom, &factor, &rest);
    bool rises = factor->range.low >= 0, falls = factor->range.high <= 0;

    /* Trying both arguments keeps what they have in common with the rest. */
    if ((atom->kind == SDFG_ATOM_MIN || atom->kind == SDFG_ATOM_MAX) && (rises || falls)) {
        bool of_both = ((atom->kind == SDFG_ATOM_MAX) == rises) == upper;
        const sdfg_sym *a = bound(s, scaled(g, factor, atom->args[0], rest), upper);
        const sdfg_sym *b = bound(s, scaled(g, factor, atom->args[1], rest), upper);
        return of_both ? sdfg_looser(g, upper, a, b) : sdfg_tighter(g, upper, a, b);
    }
    const sdfg_sym *with = falls ? zero : end_of_atom(s, atom, upper);
    const sdfg_sym *against = rises ? zero : end_of_atom(s, atom, !upper);
    if (rises || falls || !sdfg_varies(s->scope, factor))
        return bound(s,
                     scaled(g, sdfg_max(g, factor, zero), with,
                            scaled(g, sdfg_min(g, factor, zero), against, rest)),
                     upper);
    return sdfg_looser(g, upper, bound(s, scaled(g, factor, with, rest), upper),
                       bound(s, scaled(g, factor, against, rest), upper));
}

/* Branches make a bound tighter, but may make it too large. */
static const sdfg_sym *find_bound(const sdfg_scope *scope, const sdfg_sym *sym, const sdfg_stmt *at,
                                  bool upper)
{
    const sdfg_sym *path =
        sdfg_varies(scope, sym) ? sdfg_path_condition(scope->g, scope->root, at) : NULL;
    const sdfg_sym *tight =
        sdfg_varies(scope, path) ? bound(&(search){scope, at, path, 0}, sym, upper) : NULL;
    return tight && tight->weight <= MAX_TIGHT_WEIGHT
               ? tight
               : bound(&(search){scope, at, NULL, 0}, sym, upper);
}

const sdfg_sym *sdfg_lower_bound(const sdfg_scope *scope, const sdfg_sym *sym, const sdfg_stmt *at)
{
    return find_bound(scope, sym, at, false);
}

const sdfg_sym *sdfg_upper_bound(const sdfg_scope *scope, const sdfg_sym *sym, const sdfg_stmt *at)
{
    return find_bound(scope, sym, at, true);
}

static const sdfg_sym *either(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return a && b ? sdfg_or(g, a, b) : a ? a : b;
}

const sdfg_sym *sdfg_always(const sdfg_scope *scope, const sdfg_sym *condition, const sdfg_stmt *at)
{
    sdfg *g = scope->g;
    const sdfg_atom *atom = sdfg_as_atom(sdfg_ne0(g, condition));
    if (!atom || !sdfg_varies(scope, condition))
        return condition;
    const sdfg_sym *a = atom->args[0], *b = atom->args[1], *zero = sdfg_int(g, 0);
    switch (atom->kind) {
    case SDFG_ATOM_AND: return sdfg_and(g, sdfg_always(scope, a, at), sdfg_always(scope, b, at));
    case SDFG_ATOM_OR: return either(g, sdfg_always(scope, a, at), sdfg_always(scope, b, at));
    case SDFG_ATOM_GE0: return sdfg_ge0(g, sdfg_lower_bound(scope, a, at));
    case SDFG_ATOM_EQ0:
        return sdfg_and(g, sdfg_ge0(g, sdfg_lower_bound(scope, a, at)),
                        sdfg_le(g, sdfg_upper_bound(scope, a, at), zero));
    default:
        return either(g, sdfg_lt(g, zero, sdfg_lower_bound(scope, a, at)),
                      sdfg_lt(g, sdfg_upper_bound(scope, a, at), zero));
    }
}

const sdfg_sym *sdfg_path_condition(sdfg *g, const sdfg_stmt *root, const sdfg_stmt *at)
{
    const sdfg_sym *path = sdfg_int(g, 1);
    for (; at != root && at->parent; at = at->parent) {
        if (at->parent->kind != SDFG_IF)
            continue;
        const sdfg_sym *test = sdfg_node_sym(g, at->parent->value);
        const sdfg_sym *longer = sdfg_and(g, path, at->prev ? sdfg_not(g, test) : test);
        path = longer ? longer : path;
    }
    return path;
}
