/* A convolution whose input is clamped, wrapped, padded by a value or held in a table of rows: the
 * windows of some pixels at a time are copied into a matrix, which the filters then multiply.
 */
#include "passes/expanders/expanders.h"
#include "passes/recognize/parting.h"
#include "passes/schedule/schedule.h"

enum {
    /* The matrix stays in the last cache. */
    WORKSPACE_BYTES = 4 << 20,
    /* With fewer, copying an element costs more than its products save. */
    MIN_FILTERS = 4
};

/* The last pixel axes that the results hold as one. */
static sdfg_axes find_run(sdfg *g, const sdfg_contraction *c)
{
    sdfg_axes run = {c->pixels.items + c->pixels.count - 1, 1, 0};
    for (int first = c->pixels.count - 1; first-- > 0;) {
        sdfg_contraction results = *c;
        results.fold.update = sdfg_read(g, c->fold.sum);
        sdfg_axes longer = {c->pixels.items + first, c->pixels.count - first, 0}, joined = longer;
        sdfg_join_axes(g, &results, &joined);
        if (joined.count > 1)
            break;
        run = longer;
    }
    return run;
}

static void add_axes(sdfg *g, sdfg_axes *to, sdfg_axes axes)
{
    SDFG_EACH (axis, axes)
        SDFG_PUSH(g->arena, *to, *axis);
}

/* Copies the windows of c->pixels to the workspace, and has `c` read them there. */
static void copy_windows(sdfg *g, sdfg_stmt *parent, sdfg_contraction *c, sdfg_var *workspace)
{
    sdfg_axes all = {0};
    const sdfg_axis *closest =
        sdfg_closest_axis(g, sdfg_element(g, c->fold.result), c->fold.indices);
    bool by_pixels = closest->counter == c->pixels.items[c->pixels.count - 1].counter;
    add_axes(g, &all, by_pixels ? c->fold.steps : c->pixels);
    add_axes(g, &all, by_pixels ? c->pixels : c->fold.steps);
    int size = sdfg_size(c->input->type.scalar);
    sdfg_memlet place = {workspace, sdfg_times(g, sdfg_position(g, all), size), c->input->type,
                         .alignment = size};
    sdfg_append_fold(
        g, parent,
        &(sdfg_fold){all, .taken = c->fold.taken, .result = sdfg_store(g, place, c->input)});
    c->fold.update = sdfg_substitute(g, c->fold.update, c->input, sdfg_load(g, place));
    c->input = sdfg_load(g, place);
}

static const char *expand(sdfg_expansion *x)
{
    sdfg *g = x->g;
    sdfg_contraction c;
    const char *refusal = sdfg_open_contraction(x, &c);
    if (refusal)
        return refusal;
    if (!sdfg_takes_all(&c.fold) || !sdfg_fills_tiles(g, &c.fold))
        return "it skips steps, or has too few filters";
    sdfg_axes run = find_run(g, &c), outer = {0}, inner = {run.items + 1, run.count - 1, 0};
    const sdfg_sym *zero = sdfg_int(g, 0), *steps = sdfg_points(g, c.fold.steps),
                   *cap = sdfg_int(g, WORKSPACE_BYTES);
    const sdfg_sym *row_bytes =
        sdfg_times(g, sdfg_mul(g, steps, sdfg_points(g, inner)), sdfg_size(c.input->type.scalar));
    const sdfg_sym *filters = sdfg_points(g, c.filters);
    SDFG_EACH (index, c.fold.indices) {
        if (sdfg_mentions_axes(index->extent, c.fold.indices))
            return "its indices are no box";
        if (!sdfg_has_axis(c.filters, index->counter) && !sdfg_has_axis(run, index->counter))
            SDFG_PUSH(g->arena, outer, *index);
    }
    x->preferred = sdfg_known(
        g, sdfg_and(g, sdfg_and(g, sdfg_lt(g, zero, row_bytes), sdfg_le(g, row_bytes, cap)),
                    sdfg_le(g, sdfg_int(g, MIN_FILTERS), filters)));
    sdfg_var *workspace = sdfg_append(x->replacement, sdfg_temporary(g, "windows", cap))->var;
    const sdfg_sym *rows = sdfg_let(g, x->replacement, "rows", sdfg_floordiv(g, cap, row_bytes));
    sdfg_rewriter r = {.g = g};
    sdfg_stmt *at = sdfg_append_axes(&r, x->replacement, SDFG_FOR, outer);
    at = sdfg_append(
        at, sdfg_new_loop(g, SDFG_FOR, "chunk", zero, sdfg_ceildiv(g, run.items->extent, rows)));
    sdfg_annotate(g, at, SDFG_KEY_GAIN, "im2row");
    const sdfg_sym *first = sdfg_mul(g, sdfg_symbol(g, at->var), rows);
    sdfg_axis row = {.extent = sdfg_let(g, at, "rows",
                                        sdfg_min(g, rows, sdfg_sub(g, run.items->extent, first)))};
    row.counter = sdfg_new_counter(g, run.items->counter->name, zero, row.extent);
    sdfg_bind_sym(&r, run.items->counter, sdfg_add(g, first, sdfg_symbol(g, row.counter)));
    c.fold = sdfg_rewrite_fold(&r, &c.fold);
    c.input = sdfg_rewrite_node(&r, c.input);
    c.filter = sdfg_rewrite_node(&r, c.filter);
    c.fold.indices = c.pixels = c.batch = (sdfg_axes){0};
    SDFG_PUSH(g->arena, c.pixels, row);
    add_axes(g, &c.pixels, inner);
    add_axes(g, &c.fold.indices, c.filters);
    add_axes(g, &c.fold.indices, c.pixels);
    copy_windows(g, at, &c, workspace);
    return sdfg_append_gemm(x, at, c);
}

const sdfg_expander sdfg_im2row = {"im2row", SDFG_LIB_CONV, true, .attributes = SDFG_FOLD_USES,
                                   .expand = expand};
