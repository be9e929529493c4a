/* Privatisation: an array that every iteration fills before it reads it ties none of them together,
 * if each has its own. The last iteration uses the real one, and so leaves its final contents.
 *
 *     for i: { for j: t[j] = ...;  for j: ... = t[j] }
 *     =>  map i: { p = i == last ? t : allocate(...);  for j: p[j] = ...;  for j: ... = p[j] }
 */
#include "passes/analysis/coverage.h"
#include "passes/analysis/scalars.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

/* Each access is compared with each store. */
enum { MAX_ACCESSES = 64 };

typedef struct {
    sdfg_var *base;
    sdfg_accesses accesses;
    sdfg_span span; /* fixed in the region */
} array;

typedef SDFG_LIST(array) arrays;

/* Whether the band writes through the base, and none of its counters moves a store. */
static bool is_reused(const sdfg_scope *scope, sdfg_band band, const array *a)
{
    bool written = false;
    SDFG_EACH (access, a->accesses) {
        written |= access->writes;
        for (const sdfg_stmt *loop = band.inner; loop != band.outer->parent; loop = loop->parent)
            if (access->writes && sdfg_mentions(access->memlet->offset, loop->var))
                return false;
    }
    return written && !sdfg_in(&scope->varying, a->base) && a->accesses.count <= MAX_ACCESSES;
}

static arrays find_arrays(sdfg *g, sdfg_band band, sdfg_accesses *others)
{
    sdfg_scope scope = sdfg_scope_of(g, band.outer);
    sdfg_accesses all = sdfg_accesses_in(g, band.outer);
    sdfg_set seen = sdfg_empty_set(g);
    arrays found = {0};
    SDFG_EACH (first, all) {
        array a = {.base = first->memlet->base};
        if (sdfg_in(&seen, a.base))
            continue;
        sdfg_include(&seen, a.base);
        a.accesses = sdfg_accesses_through(g, all, a.base);
        if (is_reused(&scope, band, &a))
            SDFG_PUSH(g->arena, found, a);
        else
            SDFG_EACH (access, a.accesses)
                SDFG_PUSH(g->arena, *others, *access);
    }
    return found;
}

static bool measure(const sdfg_scope *region, array *a)
{
    /* The offsets count, whether or not the base is the same throughout the region. */
    sdfg_scope offsets = sdfg_holding(region, a->base);
    a->span = sdfg_span_of_all(&offsets, a->accesses);
    return a->span.first && a->span.end && a->span.first->computable && a->span.end->computable;
}

static bool may_privatize(sdfg_dependences *deps, sdfg_band band, arrays found,
                          sdfg_accesses others)
{
    sdfg *g = deps->region.g;
    sdfg_census census = sdfg_take_census(g, g->body);
    for (const sdfg_stmt *loop = band.inner; loop != band.outer->parent; loop = loop->parent)
        if (sdfg_carried(g, &census, loop) || sdfg_disjoint(deps, loop, loop, others, others))
            return false;
    SDFG_EACH (a, found) {
        if (!measure(&deps->region, a) || !sdfg_is_reused_as_scratch(deps, band, a->accesses) ||
            sdfg_disjoint(deps, band.outer, NULL, a->accesses, others))
            return false;
        SDFG_EACH (access, a->accesses)
            SDFG_PUSH(g->arena, others, *access);
    }
    return true;
}

static const sdfg_node *rebase(sdfg_rewriter *r, const sdfg_node *node)
{
    sdfg_var *const *bases = r->context;
    if (node->memlet.base != bases[0])
        return NULL;
    sdfg_node shape = *sdfg_rewrite_parts(r, node);
    shape.memlet.base = bases[1];
    return sdfg_make_node(r->g, &shape);
}

static void privatize(sdfg *g, sdfg_band band, arrays found)
{
    const sdfg_sym *is_last = sdfg_int(g, 1);
    for (sdfg_stmt *loop = band.inner; loop != band.outer->parent; loop = loop->parent) {
        is_last =
            sdfg_and(g, is_last, sdfg_le(g, loop->end, sdfg_plus(g, sdfg_symbol(g, loop->var), 1)));
        loop->kind = SDFG_MAP;
    }
    g->here = band.inner->source;
    SDFG_EACH (a, found) {
        sdfg_var *bases[] = {a->base, sdfg_new_var(g, a->base->name, a->base->type, SDFG_LOCAL)};
        sdfg_rewrite(&(sdfg_rewriter){.g = g, .hook = rebase, .context = bases}, band.inner);
        sdfg_stmt *own = sdfg_temporary(g, a->base->name, sdfg_sub(g, a->span.end, a->span.first));
        const sdfg_node *start =
            sdfg_symbolic(g, SDFG_PTR, sdfg_sub(g, sdfg_symbol(g, own->var), a->span.first));
        sdfg_prepend(band.inner, sdfg_assign(g, bases[1],
                                             sdfg_ternary(g, SDFG_OP_BLEND,
                                                          sdfg_symbolic(g, SDFG_BOOL, is_last),
                                                          sdfg_read(g, a->base), start)));
        sdfg_prepend(band.inner, own);
    }
    sdfg_annotate(g, band.outer, SDFG_KEY_GAIN, "privatised");
    sdfg_annotate(g, band.outer, SDFG_KEY_COSTLY, "needs scratch memory");
}

/* Deeper bands give threads more to share. */
static bool privatize_band(sdfg_dependences *deps, sdfg_band band)
{
    sdfg *g = deps->region.g;
    sdfg_stmt *deeper = sdfg_only_child(band.inner);
    sdfg_scope scope = sdfg_scope_of(g, band.outer);
    if (deeper && deeper->kind == SDFG_FOR && sdfg_has_inner_loop(deeper) &&
        !sdfg_stmt_reads_any(deeper, sdfg_test_in, &scope.varying) &&
        privatize_band(deps, (sdfg_band){band.outer, deeper}))
        return true;
    int guards = g->guards.count;
    sdfg_accesses others = {0};
    arrays found = find_arrays(g, band, &others);
    /* With no other store, the loop is a repetition of the same work. */
    bool stores = false;
    SDFG_EACH (access, others)
        stores |= access->writes;
    if (!found.count || !stores || !may_privatize(deps, band, found, others)) {
        g->guards.count = guards;
        return false;
    }
    privatize(g, band, found);
    return true;
}

static bool privatize_loop(sdfg_dependences *deps, sdfg_stmt *loop)
{
    return privatize_band(deps, (sdfg_band){loop, loop});
}

const char *sdfg_privatize(sdfg *g)
{
    return sdfg_free_loops(g, privatize_loop);
}
