/* A convolution with few filters for each input, or a pooling: neighbouring pixels are the lanes.
 *
 * Strides of one and two get versions of their own, which need not gather. A row ends with a vector
 * that overlaps the one before, where computing an element twice does no harm.
 */
#include "passes/analysis/access.h"
#include "passes/expanders/windows.h"
#include "passes/library/with.h"
#include "passes/schedule/lanes.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/vectorize.h"

enum {
    /* Of a task. With their input they stay in the second cache, from one class to the next. */
    TASK_OUTPUTS = 16384,
    TASKS_PER_THREAD = 4,
    MAX_FAST_STRIDE = 2
};

typedef struct {
    sdfg_windows w;
    sdfg_rewriter indices; /* binds all but that of the lanes */
    sdfg_var *counter;     /* of the lanes */
} planes;

/* A detached Map over so many pixels. If `stride` is given, the input moves by that for each. */
static sdfg_stmt *sums(planes *p, const sdfg_sym *begin, const sdfg_sym *count,
                       const sdfg_sym *stride)
{
    const sdfg_windows *w = &p->w;
    sdfg *g = w->g;
    sdfg_stmt *map = sdfg_new_loop(g, SDFG_MAP, p->counter->name, sdfg_int(g, 0), count);
    const sdfg_sym *index = sdfg_add(g, begin, sdfg_symbol(g, map->var)), *words[2];
    sdfg_bind_sym(&p->indices, p->counter, stride ? sdfg_int(g, 0) : index);
    const sdfg_sym *offset = sdfg_rewrite_sym(&p->indices, w->of_pixel);
    offset = stride ? sdfg_add(g, offset, sdfg_mul(g, index, stride)) : offset;
    sdfg_bind_sym(&p->indices, p->counter, index);
    sdfg_var *sum = sdfg_new_var(g, "sum", w->c.fold.sum->type, SDFG_MERGE);
    sdfg_bind_var(&p->indices, w->c.fold.sum, sum);
    sdfg_append(map, sdfg_assign(g, sum, sdfg_rewrite_node(&p->indices, w->c.fold.start)));
    sdfg_stmt *step = sdfg_enter_table(w, map, words);
    const sdfg_node *filter = NULL;
    if (w->c.filter) {
        const sdfg_sym *first = sdfg_rewrite_sym(
            &p->indices, sdfg_sub(g, w->filter_load->memlet.offset, w->filter_step));
        filter = sdfg_hold(
            g, step, "b",
            sdfg_substitute(g, w->c.filter, w->filter_load,
                            sdfg_at_offset(g, w->filter_load, sdfg_add(g, first, words[1]))));
    }
    const sdfg_node *input =
        sdfg_hold(g, step, "a", sdfg_at_offset(g, w->load, sdfg_add(g, offset, words[0])));
    sdfg_append(step, sdfg_assign(g, sum, sdfg_add_step(w, sdfg_read(g, sum), input, filter)));
    sdfg_append(map, sdfg_block(g, sdfg_rewrite_node(&p->indices, w->c.fold.result)));
    sdfg_assign_withs(g, map, false);
    return map;
}

/* Appends a loop of so many rounds of `copies` vectors, none of which goes past the row's end. */
static void run_vectors(planes *p, sdfg_stmt *at, sdfg_interval row, const sdfg_sym *rounds,
                        int lanes, int copies, const sdfg_sym *stride)
{
    sdfg *g = p->w.g;
    int step = lanes * copies;
    at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, "round", sdfg_int(g, 0), rounds));
    const sdfg_sym *begin = sdfg_add(g, row.begin, sdfg_times(g, sdfg_symbol(g, at->var), step));
    begin = sdfg_let(g, at, "first", sdfg_min(g, begin, sdfg_plus(g, row.end, -step)));
    sdfg_stmt *map = sdfg_append(at, sums(p, begin, sdfg_int(g, step), stride));
    sdfg_stmt *vectors = sdfg_vectorize(g, map, p->w.target, copies);
    if (vectors)
        sdfg_commit_vectors(g, map, vectors, copies * sdfg_lanes_of(g, map, p->w.target));
}

static void run_row(planes *p, sdfg_stmt *at, sdfg_interval row)
{
    const sdfg_windows *w = &p->w;
    sdfg *g = w->g;
    const sdfg_sym *zero = sdfg_int(g, 0), *width = sdfg_sub(g, row.end, row.begin),
                   *slope = sdfg_slope(g, w->of_pixel, p->counter);
    const sdfg_stmt *scalar = sums(p, row.begin, width, NULL);
    int lanes = sdfg_lanes_of(g, scalar, w->target), size = sdfg_memlet_bytes(&w->load->memlet);
    const sdfg_sym *done = zero;
    if (lanes > 1) {
        const sdfg_sym *wide = sdfg_le(g, sdfg_int(g, lanes), width);
        const sdfg_sym *count = sdfg_may_repeat(g, scalar)
                                    ? sdfg_ceildiv(g, width, sdfg_int(g, lanes))
                                    : sdfg_floordiv(g, width, sdfg_int(g, lanes));
        count = sdfg_let(g, at, "vectors", sdfg_mul(g, count, wide));
        done = sdfg_times(g, count, lanes);
        sdfg_stmt *version = sdfg_append(at, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, wide)))->first;
        for (int stride = 1; stride <= MAX_FAST_STRIDE + 1 && version; stride++) {
            const sdfg_sym *bytes =
                stride <= MAX_FAST_STRIDE && slope ? sdfg_int(g, stride * size) : NULL;
            const sdfg_sym *holds =
                bytes ? sdfg_eq0(g, sdfg_sub(g, sdfg_rewrite_sym(&p->indices, slope), bytes))
                      : sdfg_int(g, 1);
            if (sdfg_equals(holds, 0))
                continue;
            sdfg_stmt *own =
                sdfg_append(version, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, holds)))->first;
            const sdfg_sym *rounds =
                stride == 1
                    ? sdfg_let(g, own, "rounds",
                               sdfg_floordiv(g, width, sdfg_int(g, lanes * SDFG_MAX_COPIES)))
                    : zero;
            if (stride == 1)
                run_vectors(p, own, row, rounds, lanes, SDFG_MAX_COPIES, bytes);
            sdfg_interval rest = {
                sdfg_add(g, row.begin, sdfg_times(g, rounds, lanes * SDFG_MAX_COPIES)), row.end};
            run_vectors(p, own, rest, sdfg_sub(g, count, sdfg_times(g, rounds, SDFG_MAX_COPIES)),
                        lanes, 1, bytes);
            version = sdfg_equals(holds, 1) ? NULL : own->next;
        }
    }
    sdfg_append(at, sums(p, sdfg_add(g, row.begin, done), sdfg_sub(g, width, done), NULL));
}

static const char *expand(sdfg_expansion *x)
{
    sdfg *g = x->g;
    planes p = {.indices = {.g = g}};
    sdfg_windows *w = &p.w;
    const char *refusal = sdfg_open_windows(x, w);
    if (refusal)
        return refusal;
    sdfg_axes indices = w->c.fold.indices;
    const sdfg_axis *lanes = sdfg_closest_axis(g, w->load, w->c.pixels),
                    *closest = sdfg_closest_axis(g, sdfg_element(g, w->c.fold.result), w->c.pixels);
    p.counter = (closest ? closest : lanes)->counter;
    x->scratch_bytes = SDFG_WINDOW_WORKSPACE_BYTES;
    sdfg_stmt *at = x->replacement;
    const sdfg_sym *parts[SDFG_MAX_INDICES] = {0}, *outputs = sdfg_int(g, 1);
    for (int d = 0; d < indices.count; d++)
        outputs = sdfg_let(g, at, "outputs", sdfg_mul(g, outputs, w->most[d]));
    const sdfg_sym *threads = sdfg_symbol(g, sdfg_ambient(g, SDFG_THREAD_COUNT));
    const sdfg_sym *wanted = sdfg_max(g, sdfg_times(g, sdfg_plus(g, threads, -1), TASKS_PER_THREAD),
                                      sdfg_ceildiv(g, outputs, sdfg_int(g, TASK_OUTPUTS)));
    sdfg_cut_axes(w, at, parts, sdfg_let(g, at, "wanted", wanted));
    at = sdfg_enter_tasks(w, at, parts,
                          sdfg_floordiv(g, sdfg_mul(g, outputs, w->steps), sdfg_int(g, 4)));
    sdfg_annotate(g, at, SDFG_KEY_GAIN, "depthwise");
    at = sdfg_enter_classes(w, at, w->filter_step ? w->filter_step : sdfg_int(g, 0));
    sdfg_interval row = {0};
    for (int d = 0; d < indices.count; d++) {
        const sdfg_axis *axis = &indices.items[d];
        if (axis->counter == p.counter) {
            row = w->box[d];
            continue;
        }
        const sdfg_sym *end =
            axis->extent == w->most[d]
                ? w->box[d].end
                : sdfg_min(g, w->box[d].end, sdfg_rewrite_sym(&p.indices, axis->extent));
        at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, axis->counter->name, w->box[d].begin, end));
        sdfg_bind_var(&p.indices, axis->counter, at->var);
    }
    run_row(&p, at, row);
    return NULL;
}

const sdfg_expander sdfg_depthwise_conv = {"depthwise", SDFG_LIB_CONV, true,
                                           .attributes = SDFG_FOLD_USES, .expand = expand};
