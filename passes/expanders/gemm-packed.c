/* A matrix product with packed operands and a tile of sums in registers.
 *
 * The result is cut into blocks of columns, and each block into panels of a few rows. Tasks get
 * equal runs of panels. A task keeps its sums in scratch memory, and for each block of steps:
 *
 *     packs `right` for the block of columns, which stays in the second cache
 *     for each panel: packs `left`, which stays in the first
 *                     for each tile of the panel: adds the steps, in order, to its sums
 *
 * Every sum sees the source's operations in the source's order. Padding repeats the last row or
 * column, so it raises no exception that a real element does not. For the same reason, tiles on the
 * edge of a triangle are masked.
 */
#include "passes/analysis/access.h"
#include "passes/analysis/cost.h"
#include "passes/expanders/expanders.h"
#include "passes/library/gemm.h"
#include "passes/library/with.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/vectorize.h"

enum {
    /* With a vector of `right` per column and one of `left`, 6 x 2 fills 16 registers. */
    PANEL_ROWS = 6,
    REGISTERS_PER_VECTOR = 8,
    BLOCK_STEPS = 128,
    /* The width of a block. Packed, it is half of the second cache of the smaller processors that
     * have such vectors. */
    BLOCK_VECTORS = 64,
    /* Enough rows to make packing `right` negligible. */
    TASK_PANELS = 96,
    /* The tasks of a triangle differ in work, so it gets this many times more. */
    TRIANGLE_TASKS = 3,
    /* Keeps the rows of sums out of each other's cache sets. */
    ROW_SKEW_BYTES = 64
};

/* An array in scratch memory. */
typedef struct {
    int64_t start;
    sdfg_type type;
} buffer;

typedef struct {
    sdfg *g;
    const sdfg_node *gemm;
    const sdfg_target *target;
    int tile_vectors, tile_columns, block_columns, sums_stride;
    bool triangular;
    buffer left, right, sums;
    const sdfg_sym *rows, *columns, *steps;
    /* The present block and panel. */
    const sdfg_sym *first_column, *width, *tiles, *first_step, *depth, *first_row, *sums_row;
} product;

static const sdfg_sym *number(const product *p, int64_t value)
{
    return sdfg_int(p->g, value);
}

/* a * factor + b */
static const sdfg_sym *scaled(const product *p, const sdfg_sym *a, int64_t factor,
                              const sdfg_sym *b)
{
    return sdfg_add(p->g, sdfg_times(p->g, a, factor), b);
}

static sdfg_memlet element(const product *p, const buffer *in, const sdfg_sym *index)
{
    int size = sdfg_size(in->type.scalar);
    return (sdfg_memlet){.base = sdfg_ambient(p->g, SDFG_SCRATCH),
                         .offset = scaled(p, index, size, number(p, in->start)),
                         .type = in->type,
                         .alignment = size};
}

static sdfg_memlet sum_at(const product *p, const sdfg_sym *row, const sdfg_sym *column)
{
    return element(p, &p->sums,
                   scaled(p, sdfg_add(p->g, p->sums_row, row), p->sums_stride, column));
}

static sdfg_memlet left_at(const product *p, const sdfg_sym *row, const sdfg_sym *step)
{
    return element(p, &p->left, scaled(p, row, BLOCK_STEPS, step));
}

static sdfg_memlet right_at(const product *p, const sdfg_sym *tile, const sdfg_sym *step,
                            const sdfg_sym *column)
{
    return element(p, &p->right,
                   scaled(p, scaled(p, tile, BLOCK_STEPS, step), p->tile_columns, column));
}

/* Appends a loop from zero to *parent, makes it the parent, and returns its counter. */
static const sdfg_sym *enter(const product *p, sdfg_stmt **parent, sdfg_stmt_kind kind,
                             const char *name, const sdfg_sym *end)
{
    *parent = sdfg_append(*parent, sdfg_new_loop(p->g, kind, name, number(p, 0), end));
    return sdfg_symbol(p->g, (*parent)->var);
}

static void store(const product *p, sdfg_stmt *parent, sdfg_memlet place, const sdfg_node *value)
{
    sdfg_assign_withs(p->g, sdfg_append(parent, sdfg_block(p->g, sdfg_store(p->g, place, value))),
                      true);
}

static const sdfg_node *part(const product *p, int attribute, const sdfg_sym *row,
                             const sdfg_sym *column, const sdfg_sym *step)
{
    sdfg *g = p->g;
    return sdfg_gemm_part(g, p->gemm, attribute,
                          (sdfg_gemm_point){.row = row,
                                            .column = sdfg_add(g, p->first_column, column),
                                            .step = sdfg_add(g, p->first_step, step)});
}

/* Whether memory holds the columns of `right` side by side. */
static bool right_runs_along_rows(const product *p)
{
    const sdfg_attribute *parts = p->gemm->attributes;
    const sdfg_node *right = parts[SDFG_GEMM_RIGHT].node;
    return sdfg_tree_stride_ticks(p->g, right, parts[SDFG_GEMM_COLUMN].var) <=
           sdfg_tree_stride_ticks(p->g, right, parts[SDFG_GEMM_STEP].var);
}

static void pack_right(const product *p, sdfg_stmt *parent)
{
    sdfg *g = p->g;
    const sdfg_sym *across = number(p, p->tile_columns), *tile, *step, *column;
    const sdfg_sym *whole = sdfg_floordiv(g, p->width, across);
    sdfg_stmt *at = parent;
    if (right_runs_along_rows(p)) {
        step = enter(p, &at, SDFG_FOR, "step", p->depth);
        tile = enter(p, &at, SDFG_FOR, "tile", whole);
    } else {
        tile = enter(p, &at, SDFG_FOR, "tile", whole);
        step = enter(p, &at, SDFG_FOR, "step", p->depth);
    }
    column = enter(p, &at, SDFG_MAP, "column", across);
    store(p, at, right_at(p, tile, step, column),
          part(p, SDFG_GEMM_RIGHT, NULL, scaled(p, tile, p->tile_columns, column), step));
    sdfg_use_vectors(p->g, at, p->target);

    const sdfg_sym *ragged = sdfg_lt(g, whole, p->tiles);
    at = sdfg_append(parent, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, ragged)))->first;
    column = enter(p, &at, SDFG_FOR, "column", across);
    const sdfg_sym *real = sdfg_let(
        g, at, "real",
        sdfg_min(g, scaled(p, whole, p->tile_columns, column), sdfg_plus(g, p->width, -1)));
    step = enter(p, &at, SDFG_FOR, "step", p->depth);
    store(p, at, right_at(p, whole, step, column), part(p, SDFG_GEMM_RIGHT, NULL, real, step));
}

/* The row of the matrix that a row of the panel stands for. */
static const sdfg_sym *real_row(const product *p, const sdfg_sym *row)
{
    return sdfg_min(p->g, sdfg_add(p->g, p->first_row, row), sdfg_plus(p->g, p->rows, -1));
}

typedef struct {
    const sdfg_sym *begin, *end;
} interval;

/* The columns of the block that a row of the matrix has. */
static interval columns_of(const product *p, sdfg_stmt *at, const sdfg_sym *row)
{
    sdfg *g = p->g;
    const sdfg_sym *ends[] = {number(p, 0), p->width};
    if (p->triangular) {
        sdfg_gemm_columns(g, p->gemm, row, ends);
        for (int i = 0; i < 2; i++)
            ends[i] = sdfg_let(
                g, at, "edge",
                sdfg_min(g, p->width,
                         sdfg_max(g, number(p, 0), sdfg_sub(g, ends[i], p->first_column))));
    }
    return (interval){ends[0], ends[1]};
}

static const sdfg_sym *enter_columns(const product *p, sdfg_stmt **at, const sdfg_sym *row)
{
    interval columns = columns_of(p, *at, row);
    *at = sdfg_append(*at, sdfg_new_loop(p->g, SDFG_MAP, "column", columns.begin, columns.end));
    return sdfg_symbol(p->g, (*at)->var);
}

/* Enters a loop over the rows of the panel. *real is the row of the matrix that one stands for. */
static const sdfg_sym *enter_panel(const product *p, sdfg_stmt **at, const sdfg_sym **real)
{
    sdfg *g = p->g;
    const sdfg_sym *row = enter(p, at, SDFG_FOR, "row", number(p, PANEL_ROWS));
    *real = sdfg_let(g, *at, "real", real_row(p, row));
    return row;
}

static void pack_left(const product *p, sdfg_stmt *at)
{
    const sdfg_sym *real, *row = enter_panel(p, &at, &real);
    const sdfg_sym *step = enter(p, &at, SDFG_MAP, "step", p->depth);
    store(p, at, left_at(p, row, step), part(p, SDFG_GEMM_LEFT, real, NULL, step));
    sdfg_use_vectors(p->g, at, p->target);
}

static void start_sums(const product *p, sdfg_stmt *rows)
{
    sdfg *g = p->g;
    const sdfg_sym *real, *row = enter_panel(p, &rows, &real);
    sdfg_stmt *at = rows;
    const sdfg_sym *column;
    if (p->triangular) {
        column = enter(p, &at, SDFG_MAP, "column", sdfg_times(g, p->tiles, p->tile_columns));
        store(p, at, sum_at(p, row, column), sdfg_number(g, p->sums.type, 0));
        sdfg_use_vectors(p->g, at, p->target);
        at = rows;
    }
    column = enter_columns(p, &at, real);
    store(p, at, sum_at(p, row, column), part(p, SDFG_GEMM_START, real, column, NULL));
    sdfg_use_vectors(p->g, at, p->target);
    if (p->triangular)
        return;
    column = enter(p, &rows, SDFG_FOR, "padding",
                   sdfg_sub(g, sdfg_times(g, p->tiles, p->tile_columns), p->width));
    store(p, rows, sum_at(p, row, sdfg_add(g, p->width, column)),
          sdfg_load(g, sum_at(p, row, sdfg_plus(g, p->width, -1))));
}

static void finish_sums(const product *p, sdfg_stmt *at)
{
    sdfg *g = p->g;
    const sdfg_sym *row =
        enter(p, &at, SDFG_FOR, "row",
              sdfg_min(g, number(p, PANEL_ROWS), sdfg_sub(g, p->rows, p->first_row)));
    const sdfg_sym *column = enter_columns(p, &at, sdfg_add(g, p->first_row, row));
    sdfg_gemm_point point = {.row = sdfg_add(g, p->first_row, row),
                             .column = sdfg_add(g, p->first_column, column),
                             .sum = sdfg_load(g, sum_at(p, row, column))};
    sdfg_append(at, sdfg_block(g, sdfg_gemm_part(g, p->gemm, SDFG_GEMM_RESULT, point)));
    sdfg_assign_withs(g, at, true);
    sdfg_use_vectors(p->g, at, p->target);
}

static const sdfg_node *keep(const product *p, sdfg_stmt *parent, const char *name,
                             sdfg_memlet place, sdfg_role role)
{
    sdfg_var *var = sdfg_new_var(p->g, name, place.type, role);
    sdfg_append(parent, sdfg_assign(p->g, var, sdfg_load(p->g, place)));
    return sdfg_read(p->g, var);
}

/* Each tile fetches a few steps of the next panel's `left`, which would stall its packing. Rows of
 * a table are not fetched: their addresses would have to be loaded from beyond its end. */
static void prefetch_left(const product *p, sdfg_stmt *at, const sdfg_sym *tile)
{
    sdfg *g = p->g;
    const sdfg_attribute *parts = p->gemm->attributes;
    int steps = BLOCK_STEPS * p->tile_columns / p->block_columns;
    sdfg_accesses all = {0};
    if (!sdfg_node_has(parts[SDFG_GEMM_LEFT].node, SDFG_LIBRARY))
        sdfg_add_accesses(g, &all, NULL, parts[SDFG_GEMM_LEFT].node);
    SDFG_EACH (access, all) {
        const sdfg_memlet *memlet = access->memlet;
        bool by_rows = sdfg_stride_ticks(g, memlet, parts[SDFG_GEMM_STEP].var) <=
                       sdfg_stride_ticks(g, memlet, parts[SDFG_GEMM_ROW].var);
        for (int i = 0; i < (by_rows ? PANEL_ROWS : steps); i++) {
            const sdfg_sym *row =
                sdfg_plus(g, p->first_row, 2 * PANEL_ROWS - 1 - (by_rows ? i : 0));
            const sdfg_sym *step =
                scaled(p, tile, steps, sdfg_plus(g, p->first_step, by_rows ? 0 : i));
            const sdfg_sym *address =
                sdfg_replace(g, sdfg_address(g, memlet), parts[SDFG_GEMM_ROW].var, row);
            const sdfg_node *line = sdfg_symbolic(
                g, SDFG_PTR, sdfg_replace(g, address, parts[SDFG_GEMM_STEP].var, step));
            sdfg_append(at, sdfg_block(g, sdfg_library(g, SDFG_LIB_PREFETCH, sdfg_one(SDFG_VOID), 1,
                                                       &line, NULL)));
        }
    }
}

static sdfg_stmt *when(const product *p, sdfg_stmt *parent, const sdfg_sym *condition)
{
    return sdfg_append(parent, sdfg_if(p->g, sdfg_symbolic(p->g, SDFG_BOOL, condition)))->first;
}

/* If there are `masks`, each row adds only to the columns that they give it. */
static void multiply_tile(const product *p, sdfg_stmt *at, const sdfg_sym *tile,
                          const interval *masks)
{
    sdfg *g = p->g;
    const sdfg_sym *lane = enter(p, &at, SDFG_MAP, "column", number(p, p->tile_columns));
    const sdfg_sym *column = scaled(p, tile, p->tile_columns, lane);
    const sdfg_node *sums[PANEL_ROWS], *inside[PANEL_ROWS];
    sdfg_stmt *map = at;
    for (int row = 0; row < PANEL_ROWS; row++)
        sums[row] = keep(p, map, "sum", sum_at(p, number(p, row), column), SDFG_MERGE);
    for (int row = 0; masks && row < PANEL_ROWS; row++)
        inside[row] = sdfg_hold(g, map, "inside",
                                sdfg_symbolic(g, SDFG_BOOL,
                                              sdfg_and(g, sdfg_le(g, masks[row].begin, column),
                                                       sdfg_lt(g, column, masks[row].end))));
    const sdfg_sym *step = enter(p, &at, SDFG_FOR, "step", p->depth);
    sdfg_gemm_point point = {.b = keep(p, at, "b", right_at(p, tile, step, lane), SDFG_LOCAL)};
    for (int row = 0; row < PANEL_ROWS; row++) {
        point.a = keep(p, at, "a", left_at(p, number(p, row), step), SDFG_LOCAL);
        point.sum = sums[row];
        sdfg_stmt *update =
            sdfg_assign(g, sums[row]->var, sdfg_gemm_part(g, p->gemm, SDFG_GEMM_UPDATE, point));
        sdfg_append(at, masks ? sdfg_when(g, inside[row], update) : update);
    }
    for (int row = 0; row < PANEL_ROWS; row++)
        store(p, map, sum_at(p, number(p, row), column), sums[row]);
    int lanes = sdfg_lanes_of(g, map, p->target);
    sdfg_stmt *vectors = sdfg_vectorize(g, map, p->target, p->tile_vectors);
    if (vectors)
        sdfg_commit_vectors(g, map, vectors, lanes * p->tile_vectors);
}

static void multiply_panel(const product *p, sdfg_stmt *at)
{
    sdfg *g = p->g;
    interval rows[PANEL_ROWS], *top = rows, *bottom = rows + PANEL_ROWS - 1;
    for (int row = 0; row < PANEL_ROWS; row++)
        rows[row] = columns_of(p, at, real_row(p, number(p, row)));
    const sdfg_sym *across = number(p, p->tile_columns);
    at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, "tile", sdfg_floordiv(g, top->begin, across),
                                       sdfg_ceildiv(g, bottom->end, across)));
    const sdfg_sym *tile = sdfg_symbol(g, at->var), *left = sdfg_mul(g, tile, across);
    prefetch_left(p, at, tile);
    if (p->triangular) {
        at = when(p, at,
                  sdfg_and(g, sdfg_le(g, bottom->begin, left),
                           sdfg_le(g, sdfg_add(g, left, across), top->end)));
        multiply_tile(p, at->next, tile, rows);
    }
    multiply_tile(p, at, tile, NULL);
}

/* All steps, for the panels [first, end) of the present block of columns. */
static void multiply_panels(product *p, sdfg_stmt *at, const sdfg_sym *first, const sdfg_sym *end)
{
    sdfg *g = p->g;
    const sdfg_sym *blocks = sdfg_ceildiv(g, p->steps, number(p, BLOCK_STEPS));
    const sdfg_sym *block = enter(p, &at, SDFG_FOR, "block", blocks);
    p->first_step = sdfg_times(g, block, BLOCK_STEPS);
    p->depth = sdfg_let(g, at, "depth",
                        sdfg_min(g, number(p, BLOCK_STEPS), sdfg_sub(g, p->steps, p->first_step)));
    pack_right(p, at);
    const sdfg_sym *panel = enter(p, &at, SDFG_FOR, "panel", sdfg_sub(g, end, first));
    p->first_row = sdfg_times(g, sdfg_add(g, first, panel), PANEL_ROWS);
    /* With one block of steps, no sums outlive their panel. */
    p->sums_row =
        sdfg_let(g, at, "sums",
                 sdfg_mul(g, sdfg_times(g, panel, PANEL_ROWS), sdfg_lt(g, number(p, 1), blocks)));
    start_sums(p, when(p, at, sdfg_eq0(g, block)));
    pack_left(p, at);
    multiply_panel(p, at);
    finish_sums(p, when(p, at, sdfg_le(g, blocks, sdfg_plus(g, block, 1))));
}

/* Where share `which` of `count` equal ones begins. */
static const sdfg_sym *share(const product *p, sdfg_stmt *at, const sdfg_sym *total,
                             const sdfg_sym *which, const sdfg_sym *count)
{
    return sdfg_let(p->g, at, "share", sdfg_floordiv(p->g, sdfg_mul(p->g, total, which), count));
}

static void multiply(product *p, sdfg_stmt *at)
{
    sdfg *g = p->g;
    const sdfg_sym *threads = sdfg_symbol(g, sdfg_ambient(g, SDFG_THREAD_COUNT));
    const sdfg_sym *panels =
        sdfg_let(g, at, "panels", sdfg_ceildiv(g, p->rows, number(p, PANEL_ROWS)));
    const sdfg_sym *tiles =
        sdfg_let(g, at, "tiles", sdfg_ceildiv(g, p->columns, number(p, p->tile_columns)));
    const sdfg_sym *blocks = sdfg_let(
        g, at, "blocks", sdfg_ceildiv(g, tiles, number(p, p->block_columns / p->tile_columns)));
    const sdfg_sym *units = sdfg_let(g, at, "units", sdfg_mul(g, panels, blocks));
    const sdfg_sym *rounds = sdfg_ceildiv(g, units, sdfg_times(g, threads, TASK_PANELS));
    rounds = sdfg_times(g, rounds, p->triangular ? TRIANGLE_TASKS : 1);
    const sdfg_sym *tasks =
        sdfg_let(g, at, "tasks", sdfg_min(g, units, sdfg_mul(g, threads, rounds)));

    const sdfg_sym *task = enter(p, &at, SDFG_MAP, "task", tasks);
    at->schedule = SDFG_THREADS;
    sdfg_annotate(g, at, SDFG_KEY_GAIN, "gemm");
    /* Two vectors of multiply-adds per cycle. */
    at->value = sdfg_symbolic(g, SDFG_I64,
                              sdfg_times(g, sdfg_mul(g, sdfg_mul(g, panels, tiles), p->steps),
                                         PANEL_ROWS * p->tile_vectors / 2));
    const sdfg_sym *first = share(p, at, units, task, tasks);
    const sdfg_sym *end = share(p, at, units, sdfg_plus(g, task, 1), tasks);
    at = sdfg_append(at, sdfg_new_loop(g, SDFG_FOR, "block", sdfg_floordiv(g, first, panels),
                                       sdfg_ceildiv(g, end, panels)));
    const sdfg_sym *block = sdfg_symbol(g, at->var), *passed = sdfg_mul(g, block, panels);
    const sdfg_sym *first_tile = share(p, at, tiles, block, blocks);
    p->tiles =
        sdfg_let(g, at, "tiles",
                 sdfg_sub(g, share(p, at, tiles, sdfg_plus(g, block, 1), blocks), first_tile));
    p->first_column = sdfg_times(g, first_tile, p->tile_columns);
    p->width = sdfg_let(g, at, "width",
                        sdfg_min(g, sdfg_times(g, p->tiles, p->tile_columns),
                                 sdfg_sub(g, p->columns, p->first_column)));
    first = sdfg_max(g, sdfg_sub(g, first, passed), number(p, 0));
    end = sdfg_min(g, sdfg_sub(g, end, passed), panels);
    if (p->triangular) {
        const sdfg_attribute *parts = p->gemm->attributes;
        const sdfg_sym *top = sdfg_sub(g, p->first_column, parts[SDFG_GEMM_HIGH].sym);
        const sdfg_sym *bottom =
            sdfg_sub(g, sdfg_add(g, p->first_column, p->width), parts[SDFG_GEMM_LOW].sym);
        first = sdfg_max(g, first, sdfg_floordiv(g, top, number(p, PANEL_ROWS)));
        end = sdfg_min(g, end, sdfg_ceildiv(g, bottom, number(p, PANEL_ROWS)));
    }
    first = sdfg_let(g, at, "first", first);
    end = sdfg_let(g, at, "end", end);
    multiply_panels(p, when(p, at, sdfg_lt(g, first, end)), first, end);
}

static buffer allot(sdfg_expansion *expansion, int attribute, int64_t elements)
{
    enum { LINE_BYTES = 64 };
    buffer new = {expansion->scratch_bytes, expansion->node->attributes[attribute].var->type};
    int64_t bytes = elements * sdfg_size(new.type.scalar);
    expansion->scratch_bytes += (bytes + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    return new;
}

static const char *expand(sdfg_expansion *expansion)
{
    const sdfg_attribute *parts = expansion->node->attributes;
    const sdfg_target *target = expansion->target;
    if (!target)
        return "it needs a processor's caches";
    int widest = sdfg_widest_lane(parts[SDFG_GEMM_UPDATE].node);
    product p = {.g = expansion->g,
                 .gemm = expansion->node,
                 .target = target,
                 .triangular = sdfg_gemm_is_triangular(expansion->g, expansion->node),
                 .tile_vectors = target->vector_registers / REGISTERS_PER_VECTOR,
                 .block_columns = BLOCK_VECTORS * target->vector_bytes / widest,
                 .sums_stride = (BLOCK_VECTORS * target->vector_bytes + ROW_SKEW_BYTES) / widest,
                 .rows = parts[SDFG_GEMM_ROWS].sym,
                 .columns = parts[SDFG_GEMM_COLUMNS].sym,
                 .steps = parts[SDFG_GEMM_STEPS].sym};
    p.tile_columns = p.tile_vectors * target->vector_bytes / widest;
    p.left = allot(expansion, SDFG_GEMM_A, PANEL_ROWS * BLOCK_STEPS);
    p.right = allot(expansion, SDFG_GEMM_B, BLOCK_STEPS * p.block_columns);
    p.sums = allot(expansion, SDFG_GEMM_SUM, TASK_PANELS * PANEL_ROWS * p.sums_stride);
    multiply(&p, expansion->replacement);
    return NULL;
}

const sdfg_expander sdfg_packed_gemm = {"packed", SDFG_LIB_GEMM, .attributes = SDFG_GEMM_USES,
                                        .expand = expand};
