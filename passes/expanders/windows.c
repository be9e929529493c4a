#include "passes/expanders/windows.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/guards.h"
#include "passes/library/with.h"
#include "passes/recognize/parting.h"
#include "passes/schedule/schedule.h"

/* Narrows the interior to where `condition` holds at every step. */
static bool narrow(sdfg_windows *w, const sdfg_sym *condition)
{
    sdfg *g = w->g;
    const sdfg_fold *fold = &w->c.fold;
    const sdfg_atom *atom = sdfg_as_atom(condition);
    if (!atom || atom->kind == SDFG_ATOM_AND)
        return atom ? narrow(w, atom->args[0]) && narrow(w, atom->args[1])
                    : sdfg_equals(condition, 1);
    const sdfg_sym *value = atom->args[0], *zero = sdfg_int(g, 0);
    bool is_edge = atom->kind == SDFG_ATOM_NE0 && (value->range.low >= 0 || value->range.high <= 0);
    if (is_edge)
        value = sdfg_plus(g, sdfg_times(g, value, value->range.low >= 0 ? 1 : -1), -1);
    int d = 0;
    while (d < fold->indices.count && !sdfg_mentions(value, fold->indices.items[d].counter))
        d++;
    if ((atom->kind != SDFG_ATOM_GE0 && !is_edge) || !value || d == fold->indices.count ||
        !sdfg_has_axis(w->c.pixels, fold->indices.items[d].counter))
        return false;
    sdfg_axis axis = fold->indices.items[d];
    const sdfg_sym *slope = sdfg_slope(g, value, axis.counter);
    const sdfg_sym *least =
        sdfg_at_origin(g, sdfg_replace(g, value, axis.counter, zero), fold->steps);
    SDFG_EACH (step, fold->steps) {
        const sdfg_sym *moves = sdfg_slope(g, value, step->counter);
        least = sdfg_add(g, least,
                         sdfg_mul(g, sdfg_min(g, moves, zero), sdfg_plus(g, step->extent, -1)));
    }
    const sdfg_sym *all = sdfg_add(g, sdfg_mul(g, slope, slope), least);
    if (!all || !slope->count || !value->computable || sdfg_mentions_axes(all, fold->indices) ||
        sdfg_mentions_axes(all, fold->steps))
        return false;
    bool rises = slope->terms->coefficient > 0;
    slope = sdfg_times(g, slope, rises ? 1 : -1);
    const sdfg_sym *limit = sdfg_floordiv(g, least, slope);
    sdfg_interval *own = &w->interior[d];
    *own = own->begin ? *own : (sdfg_interval){zero, w->most[d]};
    own->begin = rises ? sdfg_max(g, own->begin, sdfg_times(g, limit, -1)) : own->begin;
    own->end = sdfg_select(g, sdfg_lt(g, zero, slope),
                           rises ? own->end : sdfg_min(g, own->end, sdfg_plus(g, limit, 1)), zero);
    return own->begin && own->end;
}

/* The last group of a grouped convolution may have fewer filters. */
static const sdfg_sym *fixed_extent(const sdfg_sym *extent, sdfg_axes indices)
{
    const sdfg_atom *atom = sdfg_as_atom(extent);
    for (int i = 0;
         atom && atom->kind == SDFG_ATOM_MIN && i < 2 && sdfg_mentions_axes(extent, indices); i++)
        if (!sdfg_mentions_axes(atom->args[i], indices))
            return atom->args[i];
    return sdfg_mentions_axes(extent, indices) ? NULL : extent;
}

static const sdfg_node *only_load(sdfg *g, const sdfg_node *tree, const sdfg_fold *fold)
{
    sdfg_nodes loads = sdfg_operands(g, tree);
    if (loads.count != 1 || loads.items[0]->kind != SDFG_LOAD || sdfg_has_op(tree, SDFG_OP_CHOOSE))
        return NULL;
    const sdfg_node *rest =
        sdfg_substitute(g, tree, loads.items[0], sdfg_number(g, loads.items[0]->type, 0));
    return sdfg_reads_axes(rest, fold->indices) || sdfg_reads_axes(rest, fold->steps)
               ? NULL
               : loads.items[0];
}

/* The part of an offset that the steps add, if that is the same at every index. */
static const sdfg_sym *step_part(sdfg *g, const sdfg_node *load, const sdfg_fold *fold)
{
    const sdfg_sym *part =
        load ? sdfg_sub(g, load->memlet.offset, sdfg_at_origin(g, load->memlet.offset, fold->steps))
             : NULL;
    return sdfg_mentions_axes(part, fold->indices) ? NULL : part;
}

const char *sdfg_open_windows(const sdfg_expansion *x, sdfg_windows *w)
{
    sdfg *g = x->g;
    *w = (sdfg_windows){g, .target = x->target};
    const sdfg_fold *fold = &w->c.fold;
    const char *refusal = sdfg_open_contraction(x, &w->c);
    if (refusal)
        return refusal;
    w->load = only_load(g, w->c.input, fold);
    w->of_step = step_part(g, w->load, fold);
    if (!w->of_step)
        return "its windows differ in shape";
    w->of_pixel = sdfg_sub(g, w->load->memlet.offset, w->of_step);
    if (w->c.filter) {
        w->filter_load = only_load(g, w->c.filter, fold);
        if (!(w->filter_step = step_part(g, w->filter_load, fold)))
            return "its filters differ in shape";
    }
    if (!(w->steps = sdfg_points(g, fold->steps)) || fold->indices.count > SDFG_MAX_INDICES)
        return "it has too many axes";
    for (int d = 0; d < fold->indices.count; d++) {
        const sdfg_axis *axis = &fold->indices.items[d];
        w->most[d] = fixed_extent(axis->extent, fold->indices);
        if (!w->most[d] ||
            (w->most[d] != axis->extent && !sdfg_has_axis(w->c.filters, axis->counter)))
            return "its indices are no box";
    }
    return narrow(w, sdfg_node_sym(g, fold->taken)) ? NULL
                                                    : "the steps that it takes are no window";
}

/* Without filters to share it, a window gains only where its own loops would gather or mask. */
static bool beats_loops(const sdfg_windows *w)
{
    sdfg *g = w->g;
    const sdfg_fold *fold = &w->c.fold;
    const sdfg_axis *closest = sdfg_closest_axis(g, sdfg_element(g, fold->result), fold->indices);
    if (sdfg_fills_tiles(g, fold))
        return true;
    if (!closest || !sdfg_has_axis(w->c.pixels, closest->counter) || !w->c.slides ||
        fold->indices.count < 3 || fold->in_place)
        return false;
    const sdfg_sym *stride = sdfg_slope(g, w->of_pixel, closest->counter);
    bool has_borders = w->interior[closest - fold->indices.items].begin;
    bool other_borders = !sdfg_takes_all(fold) && !has_borders;
    return stride && !other_borders && (has_borders || stride->range.low != stride->range.high);
}

bool sdfg_keep_windows(sdfg *g, sdfg_stmt *nest)
{
    sdfg_windows w;
    sdfg_scope region = sdfg_scope_of(g, g->body);
    const sdfg_sym *limit = sdfg_int(g, SDFG_WINDOW_WORKSPACE_BYTES / SDFG_STEP_ENTRY_BYTES);
    bool keeps = !sdfg_open_windows(&(sdfg_expansion){g, nest, .node = nest->value}, &w) &&
                 beats_loops(&w) && !g->failure &&
                 !sdfg_assume(&region, sdfg_le(g, w.steps, limit), nest,
                              "a window has at most 98,304 elements");
    g->failure = NULL;
    while (keeps && nest->first)
        sdfg_detach(nest->first);
    return keeps;
}

void sdfg_cut_axes(const sdfg_windows *w, sdfg_stmt *at, const sdfg_sym **parts,
                   const sdfg_sym *wanted)
{
    sdfg *g = w->g;
    for (int d = 0; d < w->c.fold.indices.count; d++)
        if (!parts[d]) {
            parts[d] = sdfg_let(g, at, "parts",
                                sdfg_max(g, sdfg_min(g, w->most[d], wanted), sdfg_int(g, 1)));
            wanted = sdfg_let(g, at, "wanted", sdfg_ceildiv(g, wanted, parts[d]));
        }
}

sdfg_stmt *sdfg_enter_tasks(sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *const *parts,
                            const sdfg_sym *cycles)
{
    sdfg *g = w->g;
    sdfg_axes indices = w->c.fold.indices;
    const sdfg_sym *count = sdfg_int(g, 1), *zero = sdfg_int(g, 0);
    for (int d = 0; d < indices.count; d++)
        count = sdfg_let(g, at, "tasks",
                         sdfg_mul(g, sdfg_mul(g, count, parts[d]), sdfg_lt(g, zero, w->most[d])));
    at = sdfg_append(at, sdfg_new_loop(g, SDFG_MAP, "task", zero, count));
    at->schedule = SDFG_THREADS;
    at->value = sdfg_symbolic(g, SDFG_I64, cycles ? cycles : sdfg_int(g, INT32_MAX));
    /* Filters change fastest, so that neighbouring tasks share their input. */
    const sdfg_sym *left = sdfg_symbol(g, at->var);
    for (int round = 0; round < 2; round++)
        for (int d = indices.count; d-- > 0;) {
            if (sdfg_has_axis(w->c.filters, indices.items[d].counter) == round)
                continue;
            const sdfg_sym *above = sdfg_let(g, at, "outer", sdfg_floordiv(g, left, parts[d]));
            const sdfg_sym *part =
                sdfg_let(g, at, "part", sdfg_sub(g, left, sdfg_mul(g, above, parts[d])));
            const sdfg_sym **ends[] = {&w->box[d].begin, &w->box[d].end};
            for (int i = 0; i < 2; i++) {
                const sdfg_sym *which = sdfg_plus(g, part, i);
                *ends[i] =
                    parts[d] == w->most[d] ? which
                    : w->grain[d]
                        ? sdfg_min(g, sdfg_times(g, which, w->grain[d]), w->most[d])
                        : sdfg_let(g, at, "edge",
                                   sdfg_floordiv(g, sdfg_mul(g, which, w->most[d]), parts[d]));
            }
            left = above;
        }
    return at;
}

static const sdfg_sym *clamped(sdfg *g, sdfg_stmt *at, const sdfg_sym *value, const sdfg_sym *low,
                               const sdfg_sym *high)
{
    return sdfg_let(g, at, "edge", sdfg_min(g, sdfg_max(g, value, low), high));
}

static sdfg_stmt *enter_segments(sdfg *g, sdfg_stmt *at, sdfg_interval *box, sdfg_interval interior)
{
    const sdfg_sym *zero = sdfg_int(g, 0),
                   *begin = clamped(g, at, interior.begin, box->begin, box->end);
    const sdfg_sym *end = clamped(g, at, interior.end, begin, box->end);
    const sdfg_sym *extra =
        sdfg_let(g, at, "extra", sdfg_max(g, sdfg_plus(g, sdfg_sub(g, end, begin), -1), zero));
    at = sdfg_append(
        at, sdfg_new_loop(g, SDFG_FOR, "segment", box->begin, sdfg_sub(g, box->end, extra)));
    const sdfg_sym *own = sdfg_symbol(g, at->var);
    box->begin =
        sdfg_let(g, at, "first", sdfg_add(g, own, sdfg_mul(g, extra, sdfg_lt(g, begin, own))));
    box->end =
        sdfg_let(g, at, "end",
                 sdfg_add(g, sdfg_plus(g, own, 1), sdfg_mul(g, extra, sdfg_le(g, begin, own))));
    return at;
}

static sdfg_memlet word_at(sdfg *g, const sdfg_sym *entry, int word)
{
    return (sdfg_memlet){sdfg_ambient(g, SDFG_SCRATCH),
                         sdfg_plus(g, sdfg_times(g, entry, SDFG_STEP_ENTRY_BYTES), 8 * word),
                         sdfg_one(SDFG_I64), .alignment = 8};
}

sdfg_stmt *sdfg_enter_classes(sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *second)
{
    sdfg *g = w->g;
    const sdfg_fold *fold = &w->c.fold;
    sdfg_rewriter r = {.g = g};
    for (int d = 0; d < fold->indices.count; d++)
        if (w->interior[d].begin) {
            at = enter_segments(g, at, &w->box[d], w->interior[d]);
            sdfg_bind_sym(&r, fold->indices.items[d].counter, w->box[d].begin);
        }
    sdfg_var *count = sdfg_new_var(g, "taken", sdfg_one(SDFG_I64), SDFG_MERGE);
    sdfg_append(at, sdfg_assign(g, count, sdfg_number(g, count->type, 0)));
    sdfg_stmt *step = sdfg_append_axes(&r, at, SDFG_FOR, fold->steps);
    step = sdfg_append(step, sdfg_if(g, sdfg_rewrite_node(&r, fold->taken)))->first;
    const sdfg_sym *words[] = {w->of_step, second};
    for (int i = 0; i < 2; i++)
        sdfg_append(step, sdfg_block(g, sdfg_store(g, word_at(g, sdfg_symbol(g, count), i),
                                                   sdfg_symbolic(g, SDFG_I64,
                                                                 sdfg_rewrite_sym(&r, words[i])))));
    sdfg_append(
        step,
        sdfg_assign(g, count, sdfg_symbolic(g, SDFG_I64, sdfg_plus(g, sdfg_symbol(g, count), 1))));
    w->taken = sdfg_let(g, at, "taken", sdfg_symbol(g, count));
    if (fold->in_place)
        at = sdfg_append(at, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, sdfg_ne0(g, w->taken))))->first;
    return at;
}

sdfg_stmt *sdfg_enter_table(const sdfg_windows *w, sdfg_stmt *at, const sdfg_sym *words[2])
{
    sdfg *g = w->g;
    at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, "step", sdfg_int(g, 0), w->taken));
    for (int i = 0; i < 2; i++)
        words[i] = sdfg_symbol(
            g,
            sdfg_hold(g, at, "offset", sdfg_load(g, word_at(g, sdfg_symbol(g, at->var), i)))->var);
    return at;
}

const sdfg_node *sdfg_add_step(const sdfg_windows *w, const sdfg_node *sum, const sdfg_node *load,
                               const sdfg_node *filter)
{
    sdfg_rewriter r = {.g = w->g};
    sdfg_bind_node(&r, w->c.fold.sum, sum);
    sdfg_bind_node(&r, w->c.a, sdfg_substitute(w->g, w->c.input, w->load, load));
    if (filter)
        sdfg_bind_node(&r, w->c.b, filter);
    return sdfg_rewrite_node(&r, w->c.update);
}
