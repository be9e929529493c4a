/* core.with nodes, which let a tree load or compute its own bases and subscripts. */
#ifndef SDFG_PASSES_WITH_H
#define SDFG_PASSES_WITH_H

#include "ir/walk.h"

const sdfg_node *sdfg_with(sdfg *g, sdfg_var *container, const sdfg_node *value,
                           const sdfg_node *user);
/* The core.with nodes at the top of `tree`, around another user. */
const sdfg_node *sdfg_with_user(sdfg *g, const sdfg_node *tree, const sdfg_node *user);

/* Replaces those in `root` by assignments. If `early`, one that the loop directly around it does
 * not change comes before that loop, where it must be safe to evaluate even if the loop is empty.
 */
void sdfg_assign_withs(sdfg *g, sdfg_stmt *root, bool early);

/* The sum of sdfg_stride_ticks over a tree. A new base or subscript is the longest stride. */
int sdfg_tree_stride_ticks(sdfg *g, const sdfg_node *node, sdfg_var *counter);

#endif
