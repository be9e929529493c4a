/* The extremes of a sym over the iterations of the loops around it. */
#ifndef SDFG_PASSES_BOUNDS_H
#define SDFG_PASSES_BOUNDS_H

#include "ir/walk.h"

/* One execution of a statement. The scope of the region's body leaves only inputs fixed. */
typedef struct {
    sdfg *g;
    const sdfg_stmt *root;
    sdfg_set varying; /* what `root` writes */
    bool scans;       /* bounds may use what guards scan for, and then are fit only for guards */
    int depth;        /* of questions about bounds that have led to this one */
} sdfg_scope;

sdfg_scope sdfg_scope_of(sdfg *g, const sdfg_stmt *root);
/* The same, with one container held at any one of its values. */
sdfg_scope sdfg_holding(const sdfg_scope *scope, const sdfg_var *var);
bool sdfg_varies(const sdfg_scope *scope, const sdfg_sym *sym);
bool sdfg_node_varies(const sdfg_scope *scope, const sdfg_node *node);

/* A sym that is fixed in the scope, and at most (at least) `sym` whenever statement `at`, inside
 * the scope, starts. NULL if none is found. It may be loose, and means nothing if `at` never runs.
 */
const sdfg_sym *sdfg_lower_bound(const sdfg_scope *scope, const sdfg_sym *sym, const sdfg_stmt *at);
const sdfg_sym *sdfg_upper_bound(const sdfg_scope *scope, const sdfg_sym *sym, const sdfg_stmt *at);

/* Of two bounds. For the tighter, either may be unknown. */
const sdfg_sym *sdfg_looser(sdfg *g, bool upper, const sdfg_sym *a, const sdfg_sym *b);
const sdfg_sym *sdfg_tighter(sdfg *g, bool upper, const sdfg_sym *a, const sdfg_sym *b);
/* NULL if it is too far out to be of use. */
const sdfg_sym *sdfg_end_of_range(sdfg *g, sdfg_range range, bool upper);

/* A condition that is fixed in the scope, and implies that `condition` holds whenever `at` starts.
 * NULL if none is found. */
const sdfg_sym *sdfg_always(const sdfg_scope *scope, const sdfg_sym *condition,
                            const sdfg_stmt *at);

/* The symbolic part of what the Ifs between `root` and `at` have tested when `at` runs. */
const sdfg_sym *sdfg_path_condition(sdfg *g, const sdfg_stmt *root, const sdfg_stmt *at);

#endif
