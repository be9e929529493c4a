/* Row tables, as in `double **a` and `float ***b`. Under a guard that no written row overlaps
 * anything else, a table counts as one array whose rows are very far apart. */
#ifndef SDFG_PASSES_ROWS_H
#define SDFG_PASSES_ROWS_H

#include "passes/analysis/access.h"

/* A pass. If every base is an input or an entry of a table that the guard may read, adds
 * that guard, and moves each load of an entry out of the loops that do not change it. */
const char *sdfg_guard_row_tables(sdfg *g);

typedef struct {
    sdfg_stmt *load;          /* assigns the row, which may be a table of rows itself: a plane */
    const sdfg_memlet *entry; /* where it is loaded from */
    const sdfg_sym *position; /* tells it from the other rows of its table */
    sdfg_var *table;          /* an input, or the array of the planes */
    sdfg_var *array;          /* stands for all rows of that table */
} sdfg_row;

typedef SDFG_LIST(sdfg_row) sdfg_rows;

sdfg_rows sdfg_find_rows(sdfg *g);
/* The same; but none unless the region has the guard. */
sdfg_rows sdfg_guarded_rows(sdfg *g);
/* NULL if the base is no row. */
const sdfg_row *sdfg_row_of(const sdfg_rows *rows, const sdfg_var *base);
/* An access through a row as one to its table's array; any other unchanged. */
sdfg_access sdfg_in_row_array(sdfg *g, const sdfg_rows *rows, sdfg_access access);

#endif
