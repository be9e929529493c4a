/* What evaluating a node's tree can do besides giving a value and accessing memory. */
#ifndef SDFG_PASSES_EFFECTS_H
#define SDFG_PASSES_EFFECTS_H

#include "ir/walk.h"

/* Whether this one operation can raise a floating-point exception, or trap on a division. */
bool sdfg_op_raises(const sdfg_node *node);
/* Whether any operation in the tree can, or is a library node. */
bool sdfg_may_raise(const sdfg_node *node);
/* Whether the tree may be evaluated where the program would not evaluate it. */
bool sdfg_is_harmless(const sdfg_node *node);

/* Whether it is a maths function that a processor with AVX has an instruction for. */
bool sdfg_rounds(const sdfg_node *node);

bool sdfg_sets_errno(const sdfg *g, const sdfg_node *node);
/* Whether the order of the iterations in `root` could show in errno. Square roots alone cannot
 * show it, and nor can exponentials, since each has only one error. */
bool sdfg_errno_shows_order(const sdfg *g, const sdfg_stmt *root);

/* How many children of `parent` may set errno, if the order of any two could show there; else 0. */
int sdfg_errno_setters(const sdfg *g, const sdfg_stmt *parent);

bool sdfg_has_op(const sdfg_node *node, sdfg_op op);

#endif
