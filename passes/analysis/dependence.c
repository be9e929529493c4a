#include "passes/analysis/dependence.h"

#include "passes/analysis/guards.h"

#include <stdlib.h>

/* Bounds the time that one pass spends on a region, since pairs grow with its square. */
enum { MAX_PAIRS = 20000 };

typedef struct {
    sdfg_dependences *deps;
    sdfg_scope scope;
    const sdfg_stmt *loop;
    sdfg_situation *situation;
    void *context;
} question;

sdfg_dependences sdfg_open_dependences(sdfg *g)
{
    sdfg_dependences deps = {.region.g = g};
    sdfg_refresh_dependences(&deps);
    return deps;
}

void sdfg_refresh_dependences(sdfg_dependences *deps)
{
    sdfg *g = deps->region.g;
    deps->region = sdfg_scope_of(g, g->body);
    deps->region.scans = true;
    deps->rows = sdfg_guarded_rows(g);
}

void sdfg_close_dependences(sdfg_dependences *deps)
{
    sdfg_close_solver(deps->solver);
}

struct isl_ctx *sdfg_solver_of(sdfg_dependences *deps)
{
    return deps->solver ? deps->solver : (deps->solver = sdfg_open_solver());
}

static bool assume(const question *q, const sdfg_sym *condition, const char *text)
{
    sdfg_verdict verdict = sdfg_assume(&q->deps->region, condition, q->scope.root, text);
    q->deps->needs_inner_guard |= condition && verdict == SDFG_INEXPRESSIBLE;
    return verdict == SDFG_ASSUMED;
}

/* The counter whose equal values may share, if both accesses are in its loop. */
static sdfg_var *shared_counter(const question *q, const sdfg_access *a, const sdfg_access *b)
{
    bool inside = q->loop && sdfg_contains(q->loop, a->stmt) && sdfg_contains(q->loop, b->stmt);
    return inside ? q->loop->var : NULL;
}

/* The common case, which needs no solver: one index moves with the counter and nothing else.
 * Returns its dimension, or -1. */
static int moves_with(const question *q, const sdfg_pair *pair, sdfg_var *counter)
{
    sdfg *g = q->scope.g;
    int bytes[2] = {sdfg_memlet_bytes(pair->accesses[0]->memlet),
                    sdfg_memlet_bytes(pair->accesses[1]->memlet)};
    for (int d = 0; counter && d < pair->count; d++) {
        const sdfg_sym *const *index = pair->dimensions[d].index;
        int64_t slope, shift;
        int size = d + 1 < pair->count ? 1 : bytes[bytes[1] > bytes[0]];
        if (sdfg_is_constant(sdfg_slope(g, index[0], counter), &slope) &&
            sdfg_is_constant(sdfg_sub(g, index[0], index[1]), &shift) &&
            llabs(shift) <= llabs(slope) - size &&
            !sdfg_varies(&q->scope, sdfg_replace(g, index[0], counter, sdfg_int(g, 0))))
            return d;
    }
    return -1;
}

static bool subscripts_differ(const question *q, const sdfg_access *a, const sdfg_access *b,
                              bool constant_strides)
{
    sdfg_dependences *deps = q->deps;
    sdfg_var *counter = shared_counter(q, a, b);
    sdfg_pair pair;
    if (!sdfg_recover_dimensions(&deps->region, a, b, constant_strides, &pair))
        return false;
    int moving = moves_with(q, &pair, counter);
    if (moving < 0 &&
        sdfg_may_meet(sdfg_solver_of(deps), &q->scope, &pair, counter, q->situation, q->context))
        return false;
    const sdfg_sym *holds = sdfg_dimensions_hold(&q->scope, &pair);
    if (moving >= 0 && !sdfg_equals(holds, 1) && sdfg_flatten_pair(&deps->region, &pair, moving)) {
        const sdfg_sym *flat = sdfg_dimensions_hold(&q->scope, &pair),
                       *either = sdfg_or(q->scope.g, flat, holds);
        holds = either ? either : holds ? holds : flat;
    }
    return assume(
        q, holds,
        sdfg_format(q->scope.g->arena, "the rows of '%s' do not overlap", a->memlet->base->name));
}

typedef struct {
    const question *q;
    const sdfg_access *a, *b;
} shifted_pair;

static bool is_free_offset(void *context, sdfg_var *var)
{
    const shifted_pair *pair = context;
    if (var->role != SDFG_INPUT || (sdfg_mentions(pair->a->memlet->offset, var) &&
                                    sdfg_mentions(pair->b->memlet->offset, var)))
        return false;
    SDFG_EACH_NESTED (stmt, pair->q->deps->region.root)
        if (sdfg_mentions(stmt->begin, var) || sdfg_mentions(stmt->end, var))
            return false;
    return true;
}

/* Whether they look like separate arrays in one allocation: the same strides, at a distance that
 * has nothing to do with the loops. Otherwise a guard on their spans would only ever fail. */
static bool look_separate(const question *q, const sdfg_access *a, const sdfg_access *b)
{
    const sdfg_sym *distance = sdfg_sub(q->scope.g, a->memlet->offset, b->memlet->offset);
    if (q->loop && sdfg_mentions(a->memlet->offset, q->loop->var) !=
                       sdfg_mentions(b->memlet->offset, q->loop->var))
        return false;
    for (int i = 0; distance && i < distance->count; i++) {
        const sdfg_sym *term = sdfg_term_sym(q->scope.g, &distance->terms[i]);
        if (!sdfg_varies(&q->deps->region, term) &&
            sdfg_sym_any(term, is_free_offset, &(shifted_pair){q, a, b}))
            return true;
    }
    return false;
}

static bool apart_in_one_array(const question *q, const sdfg_access *a, const sdfg_access *b)
{
    sdfg *g = q->scope.g;
    sdfg_var *base = a->memlet->base;
    if (sdfg_in(&q->scope.varying, base) || ++q->deps->pairs > MAX_PAIRS)
        return false;
    if (subscripts_differ(q, a, b, false) || subscripts_differ(q, a, b, true))
        return true;
    return look_separate(q, a, b) &&
           assume(q,
                  sdfg_spans_apart(g, base, sdfg_span_of(&q->scope, a), base,
                                   sdfg_span_of(&q->scope, b)),
                  sdfg_format(g->arena, "the parts of '%s' do not overlap", base->name));
}

/* The accesses of one list through one base. */
typedef struct {
    sdfg_var *base;
    sdfg_accesses accesses;
    bool writes;
} group;

typedef SDFG_LIST(group) groups;

static bool repeats(const question *q, const sdfg_access *access, sdfg_access *earlier)
{
    bool same = sdfg_same_place(earlier->memlet, access->memlet) &&
                earlier->stmt->parent == access->stmt->parent &&
                (!q->situation || earlier->stmt == access->stmt);
    earlier->writes |= same && access->writes;
    return same;
}

static groups group_by_base(const question *q, sdfg_accesses accesses)
{
    const sdfg_dependences *deps = q->deps;
    sdfg *g = deps->region.g;
    groups all = {0};
    SDFG_EACH (each, accesses) {
        const sdfg_access *access = (sdfg_access[]){sdfg_in_row_array(g, &deps->rows, *each)};
        int at = 0;
        while (at < all.count && all.items[at].base != access->memlet->base)
            at++;
        if (at == all.count)
            SDFG_PUSH(g->arena, all, (group){.base = access->memlet->base});
        group *own = &all.items[at];
        own->writes |= access->writes;
        bool known = false;
        SDFG_EACH (earlier, own->accesses)
            known |= repeats(q, access, earlier);
        if (!known)
            SDFG_PUSH(g->arena, own->accesses, *access);
    }
    return all;
}

/* Whether equal bases would make the two groups one place in each iteration, as in f(x, x). */
static bool may_coincide(const question *q, const group *a, const group *b)
{
    const sdfg_access *x = a->accesses.items, *y = b->accesses.items;
    return !q->situation && a->accesses.count == 1 && b->accesses.count == 1 &&
           shared_counter(q, x, y) && x->stmt->parent == y->stmt->parent &&
           x->memlet->offset == y->memlet->offset &&
           sdfg_memlet_bytes(x->memlet) == sdfg_memlet_bytes(y->memlet);
}

static const sdfg_sym *groups_apart(const question *q, const sdfg_scope *scope, const group *a,
                                    const group *b)
{
    sdfg *g = scope->g;
    const sdfg_sym *apart = sdfg_spans_apart(g, a->base, sdfg_span_of_all(scope, a->accesses),
                                             b->base, sdfg_span_of_all(scope, b->accesses));
    if (!may_coincide(q, a, b))
        return apart;
    return sdfg_or(g, apart,
                   sdfg_eq0(g, sdfg_sub(g, sdfg_symbol(g, a->base), sdfg_symbol(g, b->base))));
}

/* Whether the scope loads a base from one place, which a region of its own would do on entry. */
static bool is_loaded_once(const question *q, const sdfg_var *base)
{
    SDFG_EACH_NESTED (stmt, q->scope.root)
        if (stmt->var == base)
            return stmt->value->kind == SDFG_LOAD && !sdfg_node_varies(&q->scope, stmt->value);
    return false;
}

/* Whether the scope loads a subscript of the group, which a region of its own could scan. */
static bool awaits_scan(const question *q, const group *all)
{
    SDFG_EACH_NESTED (stmt, q->scope.root)
        SDFG_EACH (access, all->accesses)
            if (stmt->kind == SDFG_ASSIGN && stmt->value->kind == SDFG_LOAD &&
                all->base->role == SDFG_INPUT && sdfg_mentions(access->memlet->offset, stmt->var))
                return true;
    return false;
}

/* The guard on rows covers every pair of inputs and tables. */
static const char *across_arrays(const question *q, const group *a, const group *b)
{
    sdfg *g = q->scope.g;
    if (q->deps->rows.count && a->base->role == SDFG_INPUT && b->base->role == SDFG_INPUT)
        return NULL;
    if (a->base->id > b->base->id)
        return across_arrays(q, b, a);
    const sdfg_sym *apart = groups_apart(q, &q->deps->region, a, b);
    const char *names = sdfg_format(g->arena, "'%s' and '%s'", a->base->name, b->base->name);
    if (assume(q, apart, sdfg_format(g->arena, "%s do not overlap", names)))
        return NULL;
    q->deps->needs_inner_guard |=
        !apart && (groups_apart(q, &q->scope, a, b) || is_loaded_once(q, a->base) ||
                   is_loaded_once(q, b->base) || awaits_scan(q, a) || awaits_scan(q, b));
    return sdfg_format(g->arena, "%s may overlap", names);
}

static bool is_new_in_each_iteration(const question *q, const sdfg_var *base)
{
    SDFG_EACH_NESTED (stmt, base->role == SDFG_TEMPORARY ? q->loop : NULL)
        if (stmt->var == base)
            return true;
    return false;
}

static const char *within_array(const question *q, const group *a, const group *b, bool symmetric)
{
    if (is_new_in_each_iteration(q, a->base))
        return NULL;
    for (int i = 0; i < a->accesses.count; i++)
        for (int j = symmetric ? i : 0; j < b->accesses.count; j++) {
            const sdfg_access *x = &a->accesses.items[i], *y = &b->accesses.items[j];
            if ((x->writes || y->writes) && !apart_in_one_array(q, x, y))
                return sdfg_format(
                    q->scope.g->arena,
                    "one iteration may depend on another through '%s', stored on line %d",
                    a->base->name, (x->writes ? x : y)->stmt->source.line);
        }
    return NULL;
}

/* Dependences within an array come first: no guard elsewhere could make up for one. */
static const char *compare_groups(const question *q, groups a, groups b, bool symmetric)
{
    const char *obstacle = NULL;
    SDFG_EACH (x, a)
        SDFG_EACH (y, b)
            if (!obstacle && x->base == y->base)
                obstacle = within_array(q, x, y, symmetric);
    SDFG_EACH (x, a)
        SDFG_EACH (y, b)
            if (!obstacle && x->base != y->base && (x->writes || y->writes) &&
                !(symmetric && x->base->id > y->base->id))
                obstacle = across_arrays(q, x, y);
    return obstacle;
}

static const char *answer(question q, sdfg_accesses a, sdfg_accesses b)
{
    sdfg *g = q.scope.g;
    int guards = g->guards.count;
    const sdfg_stmt *opaque = sdfg_find_opaque(q.scope.root);
    if (opaque && sdfg_is_call(opaque))
        return sdfg_format(g->arena, "it calls '%s' on line %d",
                           opaque->value->attributes[SDFG_CALL_FUNCTION].text, opaque->source.line);
    if (opaque)
        return "it contains a library node";
    q.scope.scans = q.deps->region.scans;
    const char *obstacle =
        compare_groups(&q, group_by_base(&q, a), group_by_base(&q, b), a.items == b.items);
    if (obstacle)
        g->guards.count = guards;
    return obstacle;
}

const char *sdfg_disjoint(sdfg_dependences *deps, const sdfg_stmt *root, const sdfg_stmt *loop,
                          sdfg_accesses a, sdfg_accesses b)
{
    return answer((question){deps, sdfg_scope_of(deps->region.g, root), .loop = loop}, a, b);
}

const char *sdfg_never_meet(sdfg_dependences *deps, const sdfg_stmt *loop, sdfg_accesses all,
                            sdfg_situation *situation, void *context)
{
    return answer((question){deps, sdfg_scope_of(deps->region.g, loop), loop, situation, context},
                  all, all);
}

const char *sdfg_independent(sdfg_dependences *deps, const sdfg_stmt *root, const sdfg_stmt *loop)
{
    sdfg_accesses all = sdfg_accesses_in(deps->region.g, root);
    return sdfg_disjoint(deps, root, loop, all, all);
}
