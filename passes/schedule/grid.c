#include "passes/schedule/grid.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/scalars.h"

#include <stdlib.h>

enum { MAX_SLOPE = 4 };

static bool has_plain_bounds(const sdfg_scope *scope, const sdfg_stmt *loop)
{
    sdfg *g = scope->g;
    sdfg_var *row = scope->root->var;
    const sdfg_sym *ends[] = {loop->begin, loop->end};
    int64_t slope;
    for (int i = 0; sdfg_is_counted(loop) && i < 2; i++)
        if (!sdfg_is_constant(sdfg_slope(g, ends[i], row), &slope) || llabs(slope) > MAX_SLOPE ||
            sdfg_varies(scope, sdfg_replace(g, ends[i], row, sdfg_int(g, 1))))
            return false;
    return sdfg_is_counted(loop);
}

/* Whether the columns of `b` go on where those of `a` end. */
static bool continues(sdfg *g, const sdfg_stmt *a, const sdfg_stmt *b)
{
    const sdfg_sym *trips = sdfg_trips(g, a);
    return a->next == b && a->end == b->begin && trips && trips->range.low >= 0;
}

/* The assignment is read by a loop over columns, or beyond one. */
static bool reaches_across(sdfg *g, const sdfg_stmt *assignment, const sdfg_stmt *first_loop)
{
    bool across = false;
    for (const sdfg_stmt *stmt = assignment->next; stmt; stmt = stmt->next) {
        sdfg_set used = sdfg_used(g, stmt);
        across |= stmt == first_loop;
        if (across && sdfg_in(&used, assignment->var))
            return true;
    }
    return false;
}

static void add_point(sdfg_grid *grid, sdfg_stmt *stmt, const sdfg_sym *column)
{
    sdfg *g = grid->deps->region.g;
    if (!grid->stretches.count || grid->stretches.items[grid->stretches.count - 1].loop)
        SDFG_PUSH(g->arena, grid->stretches,
                  ((sdfg_stretch){.begin = column, .end = sdfg_plus(g, column, 1)}));
    SDFG_PUSH(g->arena, grid->stretches.items[grid->stretches.count - 1].statements, stmt);
}

/* Whether the stretch writes a container that anything else mentions. */
static bool shares_containers(sdfg *g, const sdfg_census *whole, const sdfg_stretch *stretch)
{
    sdfg_stmt *alone = sdfg_new_stmt(g, SDFG_SEQUENCE);
    SDFG_EACH (stmt, stretch->statements)
        sdfg_append(alone, sdfg_copy(g, *stmt));
    return sdfg_carried(g, whole, stretch->loop ? stretch->loop : alone) != NULL;
}

/* Values may be repeated, or skipped, if they raise nothing and nothing in the rows changes what
 * they read. */
static bool values_may_repeat(const sdfg_grid *grid, const sdfg_census *census)
{
    sdfg *g = grid->deps->region.g;
    sdfg_accesses loads = {0};
    SDFG_EACH (value, grid->values) {
        if (census->writes[(*value)->var->id] > 1 || sdfg_may_raise((*value)->value))
            return false;
        sdfg_add_accesses(g, &loads, *value, (*value)->value);
    }
    return !sdfg_disjoint(grid->deps, grid->rows, NULL, loads, sdfg_accesses_in(g, grid->rows));
}

bool sdfg_find_grid(sdfg_dependences *deps, sdfg_stmt *rows, sdfg_grid *grid)
{
    sdfg *g = deps->region.g;
    sdfg_scope scope = sdfg_scope_of(g, rows);
    sdfg_census census = sdfg_take_census(g, g->body);
    *grid = (sdfg_grid){deps, .rows = rows};
    SDFG_EACH_CHILD (stmt, rows)
        if (!grid->widest || sdfg_ticks(g, stmt) > sdfg_ticks(g, grid->widest))
            grid->widest = stmt;
    sdfg_stmt *first = grid->widest, *last = first;
    if (!first || !has_plain_bounds(&scope, first) || sdfg_carried(g, &census, rows) ||
        sdfg_errno_shows_order(g, rows))
        return false;
    while (first->prev && has_plain_bounds(&scope, first->prev) && continues(g, first->prev, first))
        first = first->prev;
    while (last->next && has_plain_bounds(&scope, last->next) && continues(g, last, last->next))
        last = last->next;

    const sdfg_sym *column = sdfg_plus(g, first->begin, -1);
    bool in_loops = false;
    SDFG_EACH_CHILD (stmt, rows) {
        if ((in_loops |= stmt == first))
            SDFG_PUSH(g->arena, grid->stretches,
                      ((sdfg_stretch){stmt, .begin = stmt->begin, .end = stmt->end}));
        else if (stmt->kind == SDFG_ASSIGN && reaches_across(g, stmt, first))
            SDFG_PUSH(g->arena, grid->values, stmt);
        else
            add_point(grid, stmt, column);
        if (stmt == last)
            in_loops = false, column = sdfg_max(g, last->begin, last->end);
    }
    SDFG_EACH (stretch, grid->stretches)
        if (!stretch->begin || !stretch->end || shares_containers(g, &census, stretch))
            return false;
    return values_may_repeat(grid, &census);
}

/* NULL for one of the values. */
static const sdfg_sym *column_of(const sdfg_grid *grid, const sdfg_stmt *stmt)
{
    sdfg *g = grid->deps->region.g;
    const sdfg_sym *shift = sdfg_times(g, sdfg_symbol(g, grid->rows->var), grid->skew);
    SDFG_EACH (stretch, grid->stretches) {
        if (sdfg_contains(stretch->loop, stmt) && stretch->loop)
            return sdfg_add(g, sdfg_symbol(g, stretch->loop->var), shift);
        SDFG_EACH (own, stretch->statements)
            if (sdfg_contains(*own, stmt))
                return sdfg_add(g, stretch->begin, shift);
    }
    return NULL;
}

typedef struct {
    const sdfg_grid *grid;
    bool strictly;
} flow;

static int flows_leftwards(void *context, const sdfg_stmt *first, const sdfg_stmt *second,
                           sdfg_inequality *all)
{
    const flow *f = context;
    sdfg *g = f->grid->deps->region.g;
    all[0] = (sdfg_inequality){{sdfg_plus(g, column_of(f->grid, first), f->strictly - 1),
                                sdfg_times(g, column_of(f->grid, second), -1)}};
    return all[0].sides[0] && all[0].sides[1];
}

bool sdfg_flows_rightwards(const sdfg_grid *grid, bool strictly)
{
    sdfg_accesses all = sdfg_accesses_in(grid->deps->region.g, grid->rows);
    return !sdfg_never_meet(grid->deps, grid->rows, all, flows_leftwards, &(flow){grid, strictly});
}

typedef struct {
    sdfg *g;
    const sdfg_stmt *loop;
    const sdfg_var *row;
} rectangle;

/* The column of each is one that the other's row has too. */
static int in_one_rectangle(void *context, const sdfg_stmt *first, const sdfg_stmt *second,
                            sdfg_inequality *all)
{
    const rectangle *r = context;
    sdfg *g = r->g;
    const sdfg_sym *column = sdfg_symbol(g, r->loop->var);
    (void)first, (void)second;
    for (int side = 0; side < 2; side++) {
        all[side].sides[side] = column;
        all[side].sides[!side] = sdfg_known(g, sdfg_times(g, r->loop->begin, -1));
        all[2 + side].sides[side] =
            sdfg_sub(g, sdfg_int(g, -1 - sdfg_mentions(r->loop->end, r->row)), column);
        all[2 + side].sides[!side] = r->loop->end;
    }
    return 4;
}

bool sdfg_has_free_rows(const sdfg_grid *grid, sdfg_stmt *loop)
{
    sdfg *g = grid->deps->region.g;
    return !grid->skew &&
           !sdfg_never_meet(grid->deps, grid->rows, sdfg_accesses_in(g, loop), in_one_rectangle,
                            &(rectangle){g, loop, grid->rows->var});
}
