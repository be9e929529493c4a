/* A loop and the loops in its body, seen as the rows and columns of a grid.
 *
 *     for i: { t = ...;  A;  for j in [b, e): B;  for j in [e, f): C;  D }
 *
 * has four stretches: A in column b - 1, B and C in the columns j, and D in column f.
 */
#ifndef SDFG_PASSES_GRID_H
#define SDFG_PASSES_GRID_H

#include "passes/analysis/dependence.h"

typedef struct {
    sdfg_stmt *loop; /* or NULL, for the statements that share one column */
    SDFG_LIST(sdfg_stmt *) statements;
    const sdfg_sym *begin, *end;
} sdfg_stretch;

typedef struct {
    sdfg_dependences *deps;
    sdfg_stmt *rows;
    SDFG_LIST(sdfg_stmt *) values; /* assignments that any part of a row may repeat */
    SDFG_LIST(sdfg_stretch) stretches;
    sdfg_stmt *widest; /* the loop with the most work */
    int skew;          /* each row is shifted by so many columns more than the one before */
} sdfg_grid;

/* Returns whether the For is such a grid, in which only memory passes values from cell to cell. */
bool sdfg_find_grid(sdfg_dependences *deps, sdfg_stmt *rows, sdfg_grid *grid);

/* Whether no cell depends on one that is in an earlier row and further right; or if `strictly`,
 * in the same column either. May add guards. */
bool sdfg_flows_rightwards(const sdfg_grid *grid, bool strictly);
/* Whether the rows are independent in any rectangle that lies inside one of the loops, short of its
 * last iteration if that moves with the row: it may be a diagonal. */
bool sdfg_has_free_rows(const sdfg_grid *grid, sdfg_stmt *loop);

#endif
