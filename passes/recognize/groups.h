/* Idioms of several loops: softmax, the norms and the standard deviation. */
#ifndef SDFG_PASSES_GROUPS_H
#define SDFG_PASSES_GROUPS_H

#include "passes/analysis/scalars.h"

typedef struct {
    sdfg_opcode opcode;
    sdfg_stmt *first, *last; /* siblings, and not the same */
} sdfg_group;

/* Finds the first among `from` and the statements after it. */
bool sdfg_find_group(sdfg *g, const sdfg_census *census, sdfg_stmt *from, sdfg_group *group);

#endif
