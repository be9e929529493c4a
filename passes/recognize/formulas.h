/* Naming an expression, whichever way it is written. */
#ifndef SDFG_PASSES_FORMULAS_H
#define SDFG_PASSES_FORMULAS_H

#include "passes/library/fold.h"

/* The tree as mathematics: no conversions, one kind of selection, minima and maxima where the
 * source compares, and sums of products where it fuses. It is fit only for matching. */
const sdfg_node *sdfg_formula(sdfg *g, const sdfg_node *tree);

/* Whether the node is a tasklet or a maths function of that name, in any precision. */
bool sdfg_is_named(const sdfg_node *node, const char *name);

/* The pointwise node for a formula over these indices; tensor.elementwise if there is no other. */
sdfg_opcode sdfg_name_formula(const sdfg_node *formula, sdfg_axes indices);

#endif
