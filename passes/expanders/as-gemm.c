/* A contraction whose input does not slide, such as a 1x1 convolution, is a matrix product once the
 * axes that memory holds as one are joined. Other axes become Maps around it.
 */
#include "passes/analysis/guards.h"
#include "passes/expanders/expanders.h"
#include "passes/recognize/parting.h"

const char *sdfg_open_contraction(const sdfg_expansion *x, sdfg_contraction *c)
{
    sdfg_fold fold = sdfg_fold_of(x->node);
    if (sdfg_fold_calls_maths(&fold) || sdfg_raises_early(x->stmt))
        return "its order could show in errno or in the exception flags";
    if (sdfg_reads_axes(fold.result, fold.steps))
        return "it scatters";
    SDFG_EACH (step, fold.steps)
        if (sdfg_mentions_axes(step->extent, fold.indices) ||
            sdfg_mentions_axes(step->extent, fold.steps))
            return "its sums differ in length";
    if (!sdfg_find_operands(x->g, &fold, c) || !c->pixels.count ||
        fold.sum->type.scalar == SDFG_BOOL)
        return "its update does not part into two operands";
    SDFG_EACH (index, fold.indices)
        if (sdfg_mentions_axes(index->extent, c->pixels) ||
            sdfg_mentions_axes(index->extent, c->filters))
            return "its indices are no box";
    return NULL;
}

/* The axis of a group that stays in the product. */
static sdfg_axis pick(sdfg *g, const sdfg_node *element, sdfg_axes group)
{
    const sdfg_axis *closest = sdfg_closest_axis(g, element, group);
    return closest ? *closest : group.items[group.count - 1];
}

const char *sdfg_append_gemm(const sdfg_expansion *x, sdfg_stmt *parent, sdfg_contraction c)
{
    sdfg *g = x->g;
    sdfg_join_axes(g, &c, &c.fold.steps);
    sdfg_join_axes(g, &c, &c.pixels);
    sdfg_join_axes(g, &c, &c.filters);
    if (c.fold.steps.count > 1)
        return "its steps are not evenly spaced";
    const sdfg_node *element = sdfg_element(g, c.fold.result);
    sdfg_axis pixel = pick(g, element, c.pixels), filter = pick(g, element, c.filters);
    const sdfg_axis *closest = sdfg_closest_axis(g, element, c.fold.indices);
    bool by_pixels = closest->counter == pixel.counter;
    if (!by_pixels && closest->counter != filter.counter)
        return "its results are adjacent along another axis";
    sdfg_axis axes[] = {by_pixels ? filter : pixel, by_pixels ? pixel : filter,
                        c.fold.steps.items[0]};
    sdfg_attribute parts[SDFG_GEMM_ATTRIBUTES] = {
        [SDFG_GEMM_LOW].sym = sdfg_sub(g, sdfg_int(g, 1), axes[0].extent),
        [SDFG_GEMM_HIGH].sym = sdfg_plus(g, axes[1].extent, -1),
        [SDFG_GEMM_SUM].var = c.fold.sum,
        [SDFG_GEMM_A].var = by_pixels ? c.b : c.a,
        [SDFG_GEMM_B].var = by_pixels ? c.a : c.b,
        [SDFG_GEMM_LEFT].node = by_pixels ? c.filter : c.input,
        [SDFG_GEMM_RIGHT].node = by_pixels ? c.input : c.filter,
        [SDFG_GEMM_START].node = c.fold.start,
        [SDFG_GEMM_UPDATE].node = c.update,
        [SDFG_GEMM_RESULT].node = c.fold.result};
    const sdfg_sym *runs = sdfg_int(g, 1);
    for (int i = 0; i < 3; i++) {
        parts[SDFG_GEMM_ROWS + i].sym = axes[i].extent;
        parts[SDFG_GEMM_ROW + i].var = axes[i].counter;
        runs = sdfg_and(g, runs, sdfg_lt(g, sdfg_int(g, 0), axes[i].extent));
    }
    sdfg_axes others = {0};
    SDFG_EACH (index, c.fold.indices)
        if (index->counter != pixel.counter && index->counter != filter.counter)
            SDFG_PUSH(g->arena, others, *index);
    sdfg_rewriter r = {.g = g};
    parent = sdfg_append_axes(&r, parent, SDFG_MAP, others);
    sdfg_stmt *product =
        sdfg_block(g, sdfg_library(g, SDFG_LIB_GEMM, sdfg_one(SDFG_VOID), 0, NULL, parts));
    sdfg_append(parent, sdfg_rewrite(&r, sdfg_when(g, sdfg_symbolic(g, SDFG_BOOL, runs), product)));
    return NULL;
}

static const char *expand(sdfg_expansion *x)
{
    sdfg *g = x->g;
    sdfg_contraction c;
    const char *refusal = sdfg_open_contraction(x, &c);
    if (refusal)
        return refusal;
    if (!sdfg_takes_all(&c.fold) || !sdfg_fills_tiles(g, &c.fold))
        return "it skips steps, or has too few rows or columns";
    sdfg_scope region = sdfg_scope_of(g, g->body);
    if (!c.fold.in_place &&
        sdfg_assume(&region, sdfg_lt(g, sdfg_int(g, 0), sdfg_points(g, c.fold.steps)), x->stmt,
                    "a matrix product is not empty"))
        return "it may have no steps";
    return sdfg_append_gemm(x, x->replacement, c);
}

const sdfg_expander sdfg_as_gemm = {"gemm", SDFG_LIB_MATMUL, true, .attributes = SDFG_FOLD_USES,
                                    .expand = expand};
