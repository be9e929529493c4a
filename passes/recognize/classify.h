/* Which library node a map or a fold is. That is a matter of its formula and its strides alone. */
#ifndef SDFG_PASSES_CLASSIFY_H
#define SDFG_PASSES_CLASSIFY_H

#include "passes/recognize/view.h"

/* NULL if it is none. */
const sdfg_node *sdfg_classify(sdfg *g, const sdfg_view *view);

/* For a map whose value is only moved, or made from its indices; otherwise -1. */
int sdfg_classify_layout(sdfg *g, const sdfg_fold *map);

#endif
