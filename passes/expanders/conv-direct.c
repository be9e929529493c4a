/* A convolution with filters in the lanes, and a tile of sums for a few pixels in registers.
 *
 * A task has one tile's filters, and packs them by steps. It reads the input where it lies. The
 * pixels of a tile are any of one class, so borders and short rows fill tiles too. Spare lanes and
 * pixels repeat the last one, so that they raise no exception that a real one does not.
 */
#include "passes/expanders/windows.h"
#include "passes/library/with.h"
#include "passes/recognize/parting.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/vectorize.h"

enum {
    /* With a vector of filters for each column and one of input, 6 x 2 fills 16 registers. */
    TILE_PIXELS = 6,
    TILE_VECTORS = 2,
    /* Of a task: enough to repay its packing, and few enough for their input to stay in a cache. */
    MIN_PIXELS = 192,
    MAX_PIXELS = 4096,
    TASKS_PER_THREAD = 4,
    /* With fewer, pixels in the lanes waste less. */
    MIN_FILTERS = 3,
    LINE_BYTES = 64
};

typedef struct {
    sdfg_windows w;
    sdfg *g;
    int axis; /* of the filters, among the indices */
    int lanes, columns;
    sdfg_rewriter task;    /* binds the indices that the task fixes */
    const sdfg_sym *width; /* its filters */
    /* Offsets in scratch memory. */
    const sdfg_sym *packed, *sums, *pixels;
    bool starts_alike; /* all pixels start from one row of sums, after the tile's */
} convolution;

static sdfg_memlet in_scratch(const convolution *v, const sdfg_sym *array, sdfg_type type,
                              const sdfg_sym *row, int row_length, const sdfg_sym *column)
{
    sdfg *g = v->g;
    int size = sdfg_size(type.scalar);
    const sdfg_sym *index = sdfg_add(g, sdfg_times(g, row, row_length), column);
    return (sdfg_memlet){sdfg_ambient(g, SDFG_SCRATCH),
                         sdfg_add(g, array, sdfg_times(g, index, size)), type, .alignment = size};
}

static sdfg_memlet sum_at(const convolution *v, const sdfg_sym *pixel, const sdfg_sym *column)
{
    return in_scratch(v, v->sums, v->w.c.fold.sum->type, pixel, v->columns, column);
}

/* A pixel's words are its indices, and then its place in the input. */
static sdfg_memlet word_of(const convolution *v, const sdfg_sym *pixel, int word)
{
    return in_scratch(v, v->pixels, sdfg_one(SDFG_I64), pixel, SDFG_MAX_INDICES + 1,
                      sdfg_int(v->g, word));
}

static const sdfg_sym *enter(sdfg *g, sdfg_stmt **at, sdfg_stmt_kind kind, const char *name,
                             const sdfg_sym *begin, const sdfg_sym *end)
{
    *at = sdfg_append(*at, sdfg_new_loop(g, kind, name, begin, end));
    return sdfg_symbol(g, (*at)->var);
}

static void store(sdfg *g, sdfg_stmt *at, sdfg_memlet place, const sdfg_node *value)
{
    sdfg_assign_withs(g, sdfg_append(at, sdfg_block(g, sdfg_store(g, place, value))), false);
}

static bool is_pixel(const convolution *v, int d)
{
    return sdfg_has_axis(v->w.c.pixels, v->w.c.fold.indices.items[d].counter);
}

/* A tree at one of the task's filters. */
static const sdfg_node *at_filter(convolution *v, const sdfg_node *tree, const sdfg_sym *column)
{
    sdfg_bind_sym(&v->task, v->w.c.fold.indices.items[v->axis].counter,
                  sdfg_add(v->g, v->w.box[v->axis].begin, column));
    return sdfg_rewrite_node(&v->task, tree);
}

static void pack_filters(convolution *v, sdfg_stmt *at)
{
    sdfg *g = v->g;
    const sdfg_sym *column =
        enter(g, &at, SDFG_FOR, "column", sdfg_int(g, 0), sdfg_int(g, v->columns));
    const sdfg_sym *real = sdfg_let(g, at, "real", sdfg_min(g, column, sdfg_plus(g, v->width, -1)));
    sdfg_contraction c = v->w.c;
    c.fold.taken = c.fold.result = c.fold.start = c.fold.update = c.filter;
    sdfg_join_axes(g, &c, &c.fold.steps);
    at = sdfg_append_axes(&v->task, at, SDFG_FOR, c.fold.steps);
    const sdfg_sym *step = sdfg_rewrite_sym(&v->task, sdfg_position(g, c.fold.steps));
    store(g, at, in_scratch(v, v->packed, c.b->type, step, v->columns, column),
          at_filter(v, c.filter, real));
}

static void start_sums(convolution *v, sdfg_stmt *parent, const sdfg_sym *pixel)
{
    sdfg *g = v->g;
    sdfg_stmt *at = parent;
    const sdfg_sym *column = enter(g, &at, SDFG_MAP, "column", sdfg_int(g, 0), v->width);
    store(g, at, sum_at(v, pixel, column), at_filter(v, v->w.c.fold.start, column));
    if (!v->starts_alike)
        sdfg_use_vectors(g, at, v->w.target);
    column = enter(g, &parent, SDFG_FOR, "padding", v->width, sdfg_int(g, v->columns));
    store(g, parent, sum_at(v, pixel, column),
          sdfg_load(g, sum_at(v, pixel, sdfg_plus(g, v->width, -1))));
}

static void multiply_tile(const convolution *v, sdfg_stmt *at, const sdfg_sym *count, int vectors)
{
    sdfg *g = v->g;
    const sdfg_windows *w = &v->w;
    const sdfg_sym *rows[TILE_PIXELS], *words[2];
    sdfg_memlet inputs[TILE_PIXELS];
    sdfg_var *sums[TILE_PIXELS];
    for (int i = 0; i < TILE_PIXELS; i++) {
        rows[i] = sdfg_let(g, at, "pixel", sdfg_min(g, sdfg_int(g, i), sdfg_plus(g, count, -1)));
        sdfg_var *offset =
            sdfg_hold(g, at, "offset", sdfg_load(g, word_of(v, rows[i], SDFG_MAX_INDICES)))->var;
        inputs[i] = w->load->memlet;
        const sdfg_sym *address =
            sdfg_add(g, sdfg_symbol(g, inputs[i].base), sdfg_symbol(g, offset));
        inputs[i].base =
            sdfg_hold(g, at, inputs[i].base->name, sdfg_symbolic(g, SDFG_PTR, address))->var;
    }
    const sdfg_sym *column =
        enter(g, &at, SDFG_MAP, "column", sdfg_int(g, 0), sdfg_int(g, vectors * v->lanes));
    for (int i = 0; i < TILE_PIXELS; i++) {
        sums[i] = sdfg_new_var(g, "sum", w->c.fold.sum->type, SDFG_MERGE);
        const sdfg_sym *row = v->starts_alike ? sdfg_int(g, TILE_PIXELS) : rows[i];
        sdfg_append(at, sdfg_assign(g, sums[i], sdfg_load(g, sum_at(v, row, column))));
    }
    sdfg_stmt *step = sdfg_enter_table(w, at, words);
    sdfg_memlet packed = in_scratch(v, words[1], w->c.b->type, sdfg_int(g, 0), 0, column);
    const sdfg_node *filter = sdfg_hold(g, step, "b", sdfg_load(g, packed));
    for (int i = 0; i < TILE_PIXELS; i++) {
        inputs[i].offset = words[0];
        const sdfg_node *input = sdfg_hold(g, step, "a", sdfg_load(g, inputs[i]));
        sdfg_append(
            step, sdfg_assign(g, sums[i], sdfg_add_step(w, sdfg_read(g, sums[i]), input, filter)));
    }
    for (int i = 0; i < TILE_PIXELS; i++)
        store(g, at, sum_at(v, sdfg_int(g, i), column), sdfg_read(g, sums[i]));
    sdfg_stmt *lanes = sdfg_vectorize(g, at, w->target, vectors);
    if (lanes)
        sdfg_commit_vectors(g, at, lanes, vectors * sdfg_lanes_of(g, at, w->target));
}

static void finish_sums(convolution *v, sdfg_stmt *at, const sdfg_sym *count)
{
    sdfg *g = v->g;
    const sdfg_fold *fold = &v->w.c.fold;
    const sdfg_sym *pixel = enter(g, &at, SDFG_FOR, "pixel", sdfg_int(g, 0), count);
    for (int d = 0; d < fold->indices.count; d++)
        if (is_pixel(v, d))
            sdfg_bind_sym(
                &v->task, fold->indices.items[d].counter,
                sdfg_symbol(g, sdfg_hold(g, at, "index", sdfg_load(g, word_of(v, pixel, d)))->var));
    const sdfg_sym *column = enter(g, &at, SDFG_MAP, "column", sdfg_int(g, 0), v->width);
    sdfg_bind_node(&v->task, fold->sum, sdfg_load(g, sum_at(v, pixel, column)));
    sdfg_assign_withs(g, sdfg_append(at, sdfg_block(g, at_filter(v, fold->result, column))), false);
    sdfg_use_vectors(g, at, v->w.target);
}

static sdfg_stmt *when(sdfg *g, sdfg_stmt *parent, const sdfg_sym *condition)
{
    return sdfg_append(parent, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, condition)))->first;
}

/* Notes the pixels of the class one by one, and runs a tile when it is full or has the last. */
static void run_class(convolution *v, sdfg_stmt *at)
{
    sdfg *g = v->g;
    const sdfg_windows *w = &v->w;
    sdfg_axes indices = w->c.fold.indices;
    sdfg_var *waiting = sdfg_new_var(g, "waiting", sdfg_one(SDFG_I64), SDFG_MERGE);
    sdfg_append(at, sdfg_assign(g, waiting, sdfg_number(g, waiting->type, 0)));
    const sdfg_sym *index[SDFG_MAX_INDICES] = {0}, *is_last = sdfg_int(g, 1);
    for (int d = 0; d < indices.count; d++)
        if (is_pixel(v, d)) {
            index[d] = enter(g, &at, SDFG_FOR, indices.items[d].counter->name, w->box[d].begin,
                             w->box[d].end);
            sdfg_bind_sym(&v->task, indices.items[d].counter, index[d]);
            is_last = sdfg_and(g, is_last, sdfg_le(g, w->box[d].end, sdfg_plus(g, index[d], 1)));
            is_last = sdfg_let(g, at, "last", is_last);
        }
    const sdfg_sym *pixel = sdfg_let(g, at, "pixel", sdfg_symbol(g, waiting)),
                   *count = sdfg_plus(g, pixel, 1);
    for (int d = 0; d < indices.count; d++)
        if (is_pixel(v, d))
            store(g, at, word_of(v, pixel, d), sdfg_symbolic(g, SDFG_I64, index[d]));
    store(g, at, word_of(v, pixel, SDFG_MAX_INDICES),
          sdfg_symbolic(g, SDFG_I64, sdfg_rewrite_sym(&v->task, w->of_pixel)));
    if (!v->starts_alike)
        start_sums(v, at, pixel);
    sdfg_append(at, sdfg_assign(g, waiting, sdfg_symbolic(g, SDFG_I64, count)));
    at = when(g, at, sdfg_or(g, sdfg_le(g, sdfg_int(g, TILE_PIXELS), count), is_last));
    sdfg_stmt *narrow = when(g, at, sdfg_le(g, v->width, sdfg_int(g, v->lanes)));
    multiply_tile(v, narrow, count, 1);
    multiply_tile(v, narrow->next, count, TILE_VECTORS);
    finish_sums(v, at, count);
    sdfg_append(at, sdfg_assign(g, waiting, sdfg_number(g, waiting->type, 0)));
}

static sdfg_stmt *enter_task(convolution *v, sdfg_stmt *at)
{
    sdfg *g = v->g;
    sdfg_windows *w = &v->w;
    sdfg_axes indices = w->c.fold.indices;
    const sdfg_sym *parts[SDFG_MAX_INDICES] = {0}, *others = sdfg_int(g, 1);
    w->grain[v->axis] = v->columns;
    for (int d = 0; d < indices.count; d++)
        if (!is_pixel(v, d)) {
            parts[d] = d == v->axis ? sdfg_let(g, at, "tiles",
                                               sdfg_ceildiv(g, w->most[d], sdfg_int(g, v->columns)))
                                    : w->most[d];
            others = sdfg_let(g, at, "others", sdfg_mul(g, others, parts[d]));
        }
    const sdfg_sym *pixels = sdfg_let(g, at, "pixels", sdfg_points(g, w->c.pixels));
    const sdfg_sym *threads = sdfg_symbol(g, sdfg_ambient(g, SDFG_THREAD_COUNT));
    const sdfg_sym *balanced =
        sdfg_min(g, sdfg_ceildiv(g, sdfg_times(g, threads, TASKS_PER_THREAD), others),
                 sdfg_floordiv(g, pixels, sdfg_int(g, MIN_PIXELS)));
    sdfg_cut_axes(
        w, at, parts,
        sdfg_let(g, at, "wanted",
                 sdfg_max(g, balanced, sdfg_ceildiv(g, pixels, sdfg_int(g, MAX_PIXELS)))));
    at = sdfg_enter_tasks(w, at, parts, sdfg_mul(g, sdfg_mul(g, others, pixels), w->steps));
    sdfg_annotate(g, at, SDFG_KEY_GAIN, "direct");
    const sdfg_sym *exists = sdfg_int(g, 1);
    for (int d = 0; d < indices.count; d++)
        if (!is_pixel(v, d)) {
            exists = sdfg_and(
                g, exists,
                sdfg_lt(g, w->box[d].begin, sdfg_rewrite_sym(&v->task, indices.items[d].extent)));
            sdfg_bind_sym(&v->task, indices.items[d].counter, w->box[d].begin);
        }
    const sdfg_sym *end =
        sdfg_min(g, w->box[v->axis].end, sdfg_rewrite_sym(&v->task, indices.items[v->axis].extent));
    at = when(g, at, exists);
    v->width = sdfg_let(g, at, "width", sdfg_sub(g, end, w->box[v->axis].begin));
    return at;
}

/* It reads every weight, so some pixel must take every step. */
static const sdfg_sym *when_it_pays(const convolution *v, const sdfg_sym *bytes)
{
    sdfg *g = v->g;
    const sdfg_windows *w = &v->w;
    const sdfg_sym *pays = sdfg_and(g, sdfg_le(g, sdfg_int(g, MIN_FILTERS), w->most[v->axis]),
                                    sdfg_le(g, bytes, sdfg_int(g, SDFG_WINDOW_WORKSPACE_BYTES)));
    for (int d = 0; d < w->c.fold.indices.count; d++)
        if (w->interior[d].begin)
            pays = sdfg_and(g, pays, sdfg_lt(g, w->interior[d].begin, w->interior[d].end));
    return sdfg_known(g, pays);
}

static const char *expand(sdfg_expansion *x)
{
    sdfg *g = x->g;
    convolution v = {.g = g, .task = {.g = g}};
    const char *refusal = sdfg_open_windows(x, &v.w);
    const sdfg_contraction *c = &v.w.c;
    if (refusal || !sdfg_fills_tiles(g, &c->fold))
        return refusal ? refusal : "it has too few filters";
    while (c->fold.indices.items[v.axis].counter != c->filters.items[c->filters.count - 1].counter)
        v.axis++;
    int step_bytes = sdfg_size(c->b->type.scalar);
    v.lanes = x->target->vector_bytes / sdfg_widest_lane(c->update);
    v.columns = TILE_VECTORS * v.lanes;
    step_bytes *= v.columns;
    v.starts_alike = !sdfg_reads_axes(c->fold.start, c->pixels);
    v.sums = sdfg_int(g, SDFG_WINDOW_WORKSPACE_BYTES + LINE_BYTES);
    v.pixels =
        sdfg_plus(g, v.sums, (TILE_PIXELS + 1) * v.columns * sdfg_size(c->fold.sum->type.scalar));
    x->scratch_bytes = sdfg_constant_term(v.pixels) + TILE_PIXELS * (SDFG_MAX_INDICES + 1) * 8;
    x->preferred = when_it_pays(&v, sdfg_times(g, v.w.steps, SDFG_STEP_ENTRY_BYTES + step_bytes));

    sdfg_stmt *at = enter_task(&v, x->replacement);
    const sdfg_sym *lines =
        sdfg_ceildiv(g, sdfg_times(g, v.w.steps, SDFG_STEP_ENTRY_BYTES), sdfg_int(g, LINE_BYTES));
    v.packed = sdfg_let(g, at, "packed", sdfg_times(g, lines, LINE_BYTES));
    pack_filters(&v, at);
    if (v.starts_alike)
        start_sums(&v, at, sdfg_int(g, TILE_PIXELS));
    const sdfg_sym *place =
        sdfg_add(g, v.packed, sdfg_times(g, sdfg_position(g, c->fold.steps), step_bytes));
    run_class(&v, sdfg_enter_classes(&v.w, at, sdfg_known(g, place)));
    return NULL;
}

const sdfg_expander sdfg_direct_conv = {"direct", SDFG_LIB_CONV, true, .attributes = SDFG_FOLD_USES,
                                        .expand = expand};
