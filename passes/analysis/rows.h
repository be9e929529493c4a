/* Row tables, as in `double **a`. Under a guard that no written row overlaps anything else, a table
 * counts as one array whose rows are very far apart. */
#ifndef SDFG_PASSES_ROWS_H
#define SDFG_PASSES_ROWS_H

#include "passes/analysis/access.h"

/* A pass. If every base is an input or an entry of a table that the region is certain to read, adds
 * that guard, and moves each load of an entry out of the loops that do not change it. */
const char *sdfg_guard_row_tables(sdfg *g);

typedef struct {
    sdfg_var *row;
    const sdfg_memlet *entry; /* where it is loaded from */
    sdfg_var *array;          /* stands for all rows of that table */
} sdfg_row;

typedef SDFG_LIST(sdfg_row) sdfg_rows;

/* The region's rows; none unless it has the guard. */
sdfg_rows sdfg_guarded_rows(sdfg *g);
/* An access through a row as one to its table's array; any other unchanged. */
sdfg_access sdfg_in_row_array(sdfg *g, const sdfg_rows *rows, sdfg_access access);

#endif
