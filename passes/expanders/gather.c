/* A transposed convolution that scatters is, for each remainder by its stride, one that gathers.
 *
 *     for i: for u: y[s*i + u] += x[i] * w[u]
 *     =>  for r in [0, s): map q: for t, downwards:
 *             if (0 <= q - t < n) y[s*q + r] += x[q - t] * w[r + s*t]
 *
 * Of i and u, the outer one decides the order in which an element gets its terms, and t keeps that.
 */
#include "passes/analysis/dependence.h"
#include "passes/analysis/guards.h"
#include "passes/expanders/expanders.h"
#include "passes/recognize/axes.h"
#include "passes/recognize/parting.h"

enum { MAX_WINDOWS = 3 };

typedef struct {
    const sdfg_axis *pixel, *tap;
    const sdfg_sym *stride;
} window;

typedef struct {
    sdfg *g;
    sdfg_fold fold;
    window windows[MAX_WINDOWS];
    int count;
} scatter;

/* The load that the closest index of the result moves, which makes that an index of filters. */
static const sdfg_node *find_filter(const scatter *s)
{
    sdfg_nodes operands = sdfg_operands(s->g, s->fold.update);
    const sdfg_axis *last = sdfg_closest_axis(s->g, s->fold.start, s->fold.indices);
    if (!last || operands.count != 2 ||
        sdfg_node_reads(operands.items[0], last->counter) ==
            sdfg_node_reads(operands.items[1], last->counter))
        return NULL;
    return operands.items[sdfg_node_reads(operands.items[1], last->counter)];
}

/* Pairs the steps that move the result, in the order of their loops. */
static bool find_windows(scatter *s)
{
    sdfg *g = s->g;
    const sdfg_node *filter = find_filter(s);
    int taps = 0;
    SDFG_EACH (step, s->fold.steps) {
        if (!filter || sdfg_shapes_axes(&s->fold, step->counter) ||
            sdfg_mentions_axes(step->extent, s->fold.indices))
            return false;
        if (!sdfg_node_reads(s->fold.start, step->counter))
            continue;
        bool is_tap = sdfg_node_reads(filter, step->counter);
        int *own = is_tap ? &taps : &s->count;
        if (*own == MAX_WINDOWS)
            return false;
        *(is_tap ? &s->windows[*own].tap : &s->windows[*own].pixel) = step;
        ++*own;
    }
    for (window *w = s->windows; taps == s->count && w < s->windows + s->count; w++) {
        const sdfg_sym *offset = s->fold.start->memlet.offset,
                       *unit = sdfg_slope(g, offset, w->tap->counter), *rest = NULL;
        const sdfg_sym *jump = sdfg_slope(g, offset, w->pixel->counter);
        w->stride = unit && jump ? sdfg_quotient(g, jump, unit, &rest) : NULL;
        if (!sdfg_equals(rest, 0) || sdfg_mentions_axes(w->stride, s->fold.steps) ||
            sdfg_mentions_axes(w->stride, s->fold.indices))
            return false;
    }
    return taps && taps == s->count;
}

/* Whether different indices and positions s*i + u have different elements. It puts such loops in
 * the graph for a moment, and asks about them. */
static bool has_own_elements(const scatter *s, const sdfg_stmt *nest)
{
    sdfg *g = s->g;
    sdfg_rewriter r = {.g = g}, back = {.g = g};
    sdfg_fold stores = {.indices = {0}};
    SDFG_EACH (index, s->fold.indices)
        SDFG_PUSH(g->arena, stores.indices, *index);
    for (const window *w = s->windows; w < s->windows + s->count; w++) {
        const sdfg_sym *extent =
            sdfg_add(g, sdfg_mul(g, w->stride, sdfg_plus(g, w->pixel->extent, -1)), w->tap->extent);
        sdfg_axis position = {sdfg_new_counter(g, w->pixel->counter->name, sdfg_int(g, 0), extent),
                              sdfg_known(g, extent)};
        SDFG_PUSH(g->arena, stores.indices, position);
        sdfg_bind_sym(&r, w->pixel->counter, sdfg_int(g, 0));
        sdfg_bind_sym(&r, w->tap->counter, sdfg_symbol(g, position.counter));
        sdfg_bind_sym(&back, position.counter,
                      sdfg_add(g, sdfg_mul(g, w->stride, sdfg_symbol(g, w->pixel->counter)),
                               sdfg_symbol(g, w->tap->counter)));
    }
    const sdfg_node *element = sdfg_rewrite_node(&r, s->fold.start);
    stores.taken = sdfg_rewrite_node(&r, s->fold.taken);
    stores.result = sdfg_store_element(g, element, sdfg_number(g, element->type, 0));
    if (sdfg_reads_axes(stores.taken, s->fold.steps) ||
        !sdfg_same_node(sdfg_rewrite_node(&back, stores.taken), s->fold.taken))
        stores.taken = sdfg_number(g, stores.taken->type, 1);
    sdfg_stmt *loops = sdfg_new_stmt(g, SDFG_SEQUENCE);
    sdfg_append_fold(g, loops, &stores);
    sdfg_stmt *top = sdfg_insert_before((sdfg_stmt *)nest, loops->first);
    sdfg_dependences deps = sdfg_open_dependences(g);
    bool apart = true;
    SDFG_EACH_NESTED (loop, top)
        apart = apart && !(sdfg_is_loop(loop) && sdfg_independent(&deps, loop, loop));
    sdfg_close_dependences(&deps);
    sdfg_detach(top);
    return apart;
}

static sdfg_axis new_axis(sdfg *g, const sdfg_axis *like, const sdfg_sym *extent)
{
    return (sdfg_axis){sdfg_new_counter(g, like->counter->name, sdfg_int(g, 0), extent),
                       sdfg_known(g, extent)};
}

static const char *expand(sdfg_expansion *x)
{
    sdfg *g = x->g;
    scatter s = {g, .fold = sdfg_fold_of(x->node)};
    if (!s.fold.in_place || s.fold.start->kind != SDFG_LOAD || !sdfg_node_sym(g, s.fold.taken) ||
        sdfg_raises_early(x->stmt) || !find_windows(&s))
        return "it is no scatter of windows";
    const sdfg_sym *zero = sdfg_int(g, 0), *inside = sdfg_int(g, 1), *sane = inside;
    sdfg_rewriter r = {.g = g};
    sdfg_stmt *at = x->replacement;
    sdfg_fold gather = s.fold;
    gather.indices = gather.steps = (sdfg_axes){0};
    SDFG_EACH (index, s.fold.indices)
        SDFG_PUSH(g->arena, gather.indices, *index);
    SDFG_EACH (step, s.fold.steps) {
        if (!sdfg_node_reads(s.fold.start, step->counter))
            SDFG_PUSH(g->arena, gather.steps, *step);
        for (const window *w = s.windows; w < s.windows + s.count; w++) {
            if (step != (w->pixel < w->tap ? w->pixel : w->tap))
                continue;
            const sdfg_sym *phase = zero;
            if (!sdfg_equals(w->stride, 1)) {
                at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, "phase", zero,
                                                   sdfg_min(g, w->stride, w->tap->extent)));
                phase = sdfg_symbol(g, at->var);
            }
            sdfg_axis t =
                new_axis(g, w->tap, sdfg_ceildiv(g, sdfg_sub(g, w->tap->extent, phase), w->stride));
            sdfg_axis q =
                new_axis(g, w->pixel, sdfg_plus(g, sdfg_add(g, w->pixel->extent, t.extent), -1));
            const sdfg_sym *back = sdfg_symbol(g, t.counter);
            back = step == w->tap ? back : sdfg_sub(g, sdfg_plus(g, t.extent, -1), back);
            const sdfg_sym *pixel = sdfg_sub(g, sdfg_symbol(g, q.counter), back);
            sdfg_bind_sym(&r, w->pixel->counter, pixel);
            sdfg_bind_sym(&r, w->tap->counter, sdfg_add(g, phase, sdfg_mul(g, w->stride, back)));
            inside = sdfg_and(g, inside,
                              sdfg_and(g, sdfg_ge0(g, pixel), sdfg_lt(g, pixel, w->pixel->extent)));
            sane = sdfg_and(g, sane, sdfg_lt(g, zero, w->stride));
            SDFG_PUSH(g->arena, gather.steps, t);
            SDFG_PUSH(g->arena, gather.indices, q);
        }
    }
    gather = sdfg_rewrite_fold(&r, &gather);
    gather.taken = sdfg_both(g, sdfg_symbolic(g, SDFG_BOOL, inside), gather.taken);
    sdfg_scope region = sdfg_scope_of(g, g->body);
    if (!sdfg_fills_tiles(g, &gather) ||
        sdfg_assume(&region, sane, x->stmt, "a stride is positive") ||
        !has_own_elements(&s, x->stmt))
        return "it has too few filters, or its rows may overlap";
    sdfg_append(at, sdfg_block(g, sdfg_fold_node(g, SDFG_LIB_CONV, &gather)));
    return NULL;
}

const sdfg_expander sdfg_gather = {"gather", SDFG_LIB_TRANSPOSED_CONV, .attributes = SDFG_FOLD_USES,
                                   .expand = expand};
