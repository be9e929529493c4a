/* Wavefronts: where each cell of a grid depends only on cells above it and to its left, the tiles
 * on one diagonal are independent.
 *
 *     for i: for j: a[i][j] = f(a[i - 1][j], a[i][j - 1])
 *     =>  for wave: map tile on the wave: for i in the tile: for j in the tile: ...
 *
 * Inside a tile, vector lanes run across the rows where they can: side by side if the rows are
 * independent there, or else each a few columns behind the one above.
 */
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/profit.h"
#include "passes/schedule/grid.h"
#include "passes/schedule/maps.h"
#include "passes/schedule/schedule.h"

enum {
    MAX_SKEW = 3,
    /* A few vectors of rows, each with a few lines in the first cache. */
    TILE_ROWS = 32,
    /* Plain cells need long runs, for the prefetcher and to repay a hand-over. */
    PLAIN_TILE_COLUMNS = 256,
    LOOP_TILE_COLUMNS = 32
};

typedef struct {
    sdfg *g;
    const sdfg_grid *grid;
    const sdfg_sym *top, *bottom, *left, *right; /* rows and skewed columns; the ends are past it */
} tile;

/* A copy of the loop over rows, for [top, bottom), with the values that its cells may need. */
static sdfg_stmt *add_rows(const tile *t, sdfg_stmt *parent, sdfg_stmt_kind kind,
                           const sdfg_sym *top, const sdfg_sym *bottom)
{
    sdfg_stmt *rows = sdfg_append(parent, sdfg_loop(t->g, kind, t->grid->rows->var, top, bottom));
    SDFG_EACH (value, t->grid->values)
        sdfg_append(rows, sdfg_copy(t->g, *value));
    return rows;
}

static const sdfg_sym *unskewed(const tile *t, const sdfg_sym *column)
{
    return sdfg_sub(t->g, column,
                    sdfg_times(t->g, sdfg_symbol(t->g, t->grid->rows->var), t->grid->skew));
}

static void add_statements(sdfg *g, sdfg_stmt *parent, const sdfg_stretch *stretch)
{
    SDFG_EACH (stmt, stretch->statements)
        sdfg_append(parent, sdfg_copy(g, *stmt));
}

/* The cells of the tile, in the order of the source. */
static void add_in_order(const tile *t, sdfg_stmt *parent)
{
    sdfg *g = t->g;
    sdfg_stmt *rows = add_rows(t, parent, SDFG_FOR, t->top, t->bottom);
    const sdfg_sym *left = unskewed(t, t->left), *right = unskewed(t, t->right);
    SDFG_EACH (stretch, t->grid->stretches) {
        if (stretch->loop) {
            sdfg_stmt *loop = sdfg_append(rows, sdfg_copy(g, stretch->loop));
            loop->begin = sdfg_known(g, sdfg_max(g, loop->begin, left));
            loop->end = sdfg_known(g, sdfg_min(g, loop->end, right));
            continue;
        }
        const sdfg_sym *here =
            sdfg_and(g, sdfg_le(g, left, stretch->begin), sdfg_lt(g, stretch->begin, right));
        sdfg_stmt *branch = sdfg_append(rows, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, here)));
        sdfg_annotate(g, branch, SDFG_KEY_RARE, "in one tile of each row");
        add_statements(g, branch->first, stretch);
    }
    sdfg_rename_written(g, rows);
}

/* Adds the case that the tile lies inside `loop`. Returns where the other case goes. */
static sdfg_stmt *add_rectangle(const tile *t, sdfg_stmt *parent, const sdfg_stmt *loop)
{
    sdfg *g = t->g;
    sdfg_var *row = t->grid->rows->var;
    const sdfg_sym *inside =
        sdfg_and(g, sdfg_le(g, loop->begin, t->left),
                 sdfg_le(g, sdfg_plus(g, t->right, sdfg_mentions(loop->end, row)), loop->end));
    inside = sdfg_and(g, sdfg_replace(g, inside, row, t->top),
                      sdfg_replace(g, inside, row, sdfg_plus(g, t->bottom, -1)));
    sdfg_stmt *branch = sdfg_append(parent, sdfg_if(g, sdfg_symbolic(g, SDFG_BOOL, inside)));
    sdfg_stmt *rows = add_rows(t, branch->first, SDFG_MAP, t->top, t->bottom);
    sdfg_stmt *columns = sdfg_append(rows, sdfg_copy(g, loop));
    columns->begin = sdfg_known(g, t->left);
    columns->end = sdfg_known(g, t->right);
    sdfg_rename_written(g, rows);
    return branch->last;
}

/* The cells of the tile, one skewed column after another. */
static void add_by_columns(const tile *t, sdfg_stmt *parent)
{
    sdfg *g = t->g;
    sdfg_stmt *columns =
        sdfg_append(parent, sdfg_new_loop(g, SDFG_FOR, "column", t->left, t->right));
    const sdfg_sym *column = sdfg_symbol(g, columns->var), *skew = sdfg_int(g, t->grid->skew);
    SDFG_EACH (stretch, t->grid->stretches) {
        const sdfg_sym *top =
            sdfg_plus(g, sdfg_floordiv(g, sdfg_sub(g, column, stretch->end), skew), 1);
        const sdfg_sym *bottom =
            sdfg_plus(g, sdfg_floordiv(g, sdfg_sub(g, column, stretch->begin), skew), 1);
        sdfg_stmt *rows = add_rows(t, columns, stretch->loop ? SDFG_MAP : SDFG_FOR,
                                   sdfg_max(g, t->top, top), sdfg_min(g, t->bottom, bottom));
        add_statements(g, rows, stretch);
        if (stretch->loop) {
            sdfg_rewriter r = {.g = g};
            sdfg_bind_sym(&r, stretch->loop->var, unskewed(t, column));
            SDFG_EACH_CHILD (stmt, stretch->loop)
                sdfg_append(rows, sdfg_rewrite(&r, sdfg_copy(g, stmt)));
        } else {
            sdfg_annotate(g, rows, SDFG_KEY_RARE, "in one column of each row");
        }
        sdfg_rename_written(g, rows);
    }
}

/* The skewed columns of all rows, as [left, right). */
static bool find_extent(tile *whole)
{
    sdfg *g = whole->g;
    const sdfg_grid *grid = whole->grid;
    sdfg_scope scope = sdfg_scope_of(g, grid->rows);
    const sdfg_sym *shift = sdfg_times(g, sdfg_symbol(g, grid->rows->var), grid->skew);
    whole->left =
        sdfg_lower_bound(&scope, sdfg_add(g, grid->stretches.items->begin, shift), grid->widest);
    SDFG_EACH (stretch, grid->stretches) {
        const sdfg_sym *right =
            sdfg_upper_bound(&scope, sdfg_add(g, stretch->end, shift), grid->widest);
        if (!(whole->right =
                  stretch == grid->stretches.items ? right : sdfg_max(g, whole->right, right)))
            return false;
    }
    return whole->left && whole->right && whole->left->computable && whole->right->computable;
}

/* Along a wave, tiles move down and left. This is the last in which `column`, which moves with the
 * row, is left of what is `limit` in the first: in any row if `leftmost`, or else in all. NULL if
 * the column moves left as fast as the tiles do. */
static const sdfg_sym *last_crossing(const tile *whole, const sdfg_sym *column,
                                     const sdfg_sym *limit, int width, bool leftmost)
{
    sdfg *g = whole->g;
    sdfg_var *row = whole->grid->rows->var;
    column = sdfg_add(g, column, sdfg_times(g, sdfg_symbol(g, row), whole->grid->skew));
    int64_t slope = sdfg_constant_term(sdfg_slope(g, column, row));
    column = sdfg_replace(g, column, row,
                          sdfg_plus(g, whole->top, (slope < 0) == leftmost ? TILE_ROWS - 1 : 0));
    int64_t step = width + slope * TILE_ROWS;
    return step > 0
               ? sdfg_floordiv(g, sdfg_plus(g, sdfg_sub(g, limit, column), -1), sdfg_int(g, step))
               : NULL;
}

/* Leaves out the tiles that lie beside all their rows, which in a band are nearly all. Returns
 * false for a band that runs the way of the waves. */
static bool skip_empty_tiles(const tile *whole, sdfg_stmt *tiles, const sdfg_sym *left, int width)
{
    sdfg *g = whole->g;
    const sdfg_stmt *first = NULL, *last = whole->grid->widest;
    SDFG_EACH (stretch, whole->grid->stretches) {
        first = first ? first : stretch->loop;
        last = stretch->loop ? stretch->loop : last;
    }
    const sdfg_sym *begun = last_crossing(whole, sdfg_plus(g, (first ? first : last)->begin, -1),
                                          sdfg_plus(g, left, width), width, true);
    const sdfg_sym *ended = sdfg_min(g, last_crossing(whole, last->begin, left, width, false),
                                     last_crossing(whole, last->end, left, width, false));
    if (begun)
        tiles->end = sdfg_known(g, sdfg_min(g, tiles->end, sdfg_plus(g, begun, 1)));
    if (ended)
        tiles->begin = sdfg_known(g, sdfg_max(g, tiles->begin, sdfg_plus(g, ended, 1)));
    return sdfg_constant_term(sdfg_slope(g, last->end, whole->grid->rows->var)) >= 0 || ended;
}

/* Returns the Map over the tiles of one of the `waves`, and narrows `t` to one of them; or NULL. */
static sdfg_stmt *cut_into_tiles(tile *t, sdfg_stmt **waves, int width)
{
    sdfg *g = t->g;
    const sdfg_sym *zero = sdfg_int(g, 0);
    const sdfg_sym *down = sdfg_ceildiv(g, sdfg_sub(g, t->bottom, t->top), sdfg_int(g, TILE_ROWS));
    const sdfg_sym *across = sdfg_ceildiv(g, sdfg_sub(g, t->right, t->left), sdfg_int(g, width));
    *waves = sdfg_new_loop(
        g, SDFG_FOR, "wave", zero,
        sdfg_select(g, sdfg_lt(g, zero, down), sdfg_plus(g, sdfg_add(g, down, across), -1), zero));
    const sdfg_sym *wave = sdfg_symbol(g, (*waves)->var), *next = sdfg_plus(g, wave, 1);
    sdfg_stmt *tiles = sdfg_append(
        *waves, sdfg_new_loop(g, SDFG_MAP, "tile", sdfg_max(g, sdfg_sub(g, next, across), zero),
                              sdfg_min(g, next, down)));
    if (!skip_empty_tiles(t, tiles, sdfg_add(g, t->left, sdfg_times(g, wave, width)), width))
        return NULL;
    sdfg_annotate(g, tiles, SDFG_KEY_SHARES_LINES, "with the wave before");
    const sdfg_sym *row = sdfg_symbol(g, tiles->var);
    t->top = sdfg_add(g, t->top, sdfg_times(g, row, TILE_ROWS));
    t->bottom = sdfg_min(g, t->bottom, sdfg_plus(g, t->top, TILE_ROWS));
    const sdfg_sym *left = sdfg_add(g, t->left, sdfg_times(g, sdfg_sub(g, wave, row), width));
    t->right = sdfg_min(g, t->right, sdfg_plus(g, left, width));
    t->left = sdfg_max(g, t->left, left);
    return tiles;
}

/* Lanes that gather pay only where the source waits for a chain of floating-point operations. */
static bool suits_columns(const sdfg_grid *grid)
{
    bool waits = false;
    SDFG_EACH (stretch, grid->stretches)
        if (sdfg_mentions(stretch->begin, grid->rows->var) ||
            sdfg_mentions(stretch->end, grid->rows->var))
            return false;

    SDFG_EACH_NESTED (stmt, grid->widest)
        waits |= sdfg_may_raise(stmt->value);
    return waits && !sdfg_has_inner_loop(grid->widest) &&
           !sdfg_has_node(grid->widest, SDFG_LIBRARY);
}

static bool make_wavefront(sdfg_dependences *deps, sdfg_stmt *rows, int least_skew, int most_skew)
{
    sdfg *g = deps->region.g;
    sdfg_grid grid;
    if (sdfg_is_mostly_parallel(g, rows) || sdfg_typical_trips(g, rows) <= 2 * TILE_ROWS ||
        !sdfg_find_grid(deps, rows, &grid) ||
        sdfg_typical_trips(g, grid.widest) <= 2 * LOOP_TILE_COLUMNS)
        return false;
    for (grid.skew = least_skew; !sdfg_flows_rightwards(&grid, false); grid.skew++)
        if (grid.skew == most_skew)
            return false;
    /* One more column of skew is always enough to make the flow strict. */
    bool by_columns = suits_columns(&grid) && !sdfg_has_free_rows(&grid, grid.widest);
    grid.skew += by_columns && !(grid.skew && sdfg_flows_rightwards(&grid, true));
    tile t = {g, &grid, .top = rows->begin, .bottom = rows->end};
    if (!find_extent(&t))
        return false;

    g->here = rows->source;
    sdfg_stmt *waves,
        *place = cut_into_tiles(
            &t, &waves, sdfg_has_inner_loop(grid.widest) ? LOOP_TILE_COLUMNS : PLAIN_TILE_COLUMNS);
    if (!place)
        return false;
    SDFG_EACH (stretch, grid.stretches)
        if (!by_columns && stretch->loop && stretch->loop->kind == SDFG_FOR &&
            sdfg_has_free_rows(&grid, stretch->loop))
            place = add_rectangle(&t, place, stretch->loop);
    (by_columns ? add_by_columns : add_in_order)(&t, place);
    sdfg_annotate(g, waves, SDFG_KEY_GAIN, "wavefront");
    sdfg_annotate(g, waves, SDFG_KEY_COSTLY, "needs several tiles");
    sdfg_insert_before(rows, waves);
    sdfg_detach(rows);
    return true;
}

static bool without_skew(sdfg_dependences *deps, sdfg_stmt *rows)
{
    return make_wavefront(deps, rows, 0, 0);
}

/* A loop over time is left outside: its sweeps offer more lanes than its steps would. */
static bool with_skew(sdfg_dependences *deps, sdfg_stmt *rows)
{
    SDFG_EACH_CHILD (stmt, rows)
        if (sdfg_has_inner_loop(stmt))
            return false;
    return make_wavefront(deps, rows, 1, MAX_SKEW);
}

const char *sdfg_make_wavefronts(sdfg *g)
{
    sdfg_free_loops(g, without_skew);
    return sdfg_free_loops(g, with_skew);
}
