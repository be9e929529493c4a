/* core.with nodes, which let a tree reach memory through a pointer that it loads itself. */
#ifndef SDFG_PASSES_WITH_H
#define SDFG_PASSES_WITH_H

#include "ir/walk.h"

/* The load or store `access`, through `pointer` in place of its base. */
const sdfg_node *sdfg_with(sdfg *g, const sdfg_node *pointer, const sdfg_node *access);

/* Replaces those in `root` by plain accesses, and assigns each pointer first. If a loop directly
 * around the access does not change the pointer, that is before the loop. It must be safe to load
 * there, even if the loop is empty. */
void sdfg_assign_pointers(sdfg *g, sdfg_stmt *root);

/* The sum of sdfg_stride_ticks over a tree. Going to another pointer is the longest stride. */
int sdfg_tree_stride_ticks(sdfg *g, const sdfg_node *node, sdfg_var *counter);

#endif
