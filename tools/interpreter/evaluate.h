/* Evaluating dataflow trees. */
#ifndef SDFG_TOOLS_EVALUATE_H
#define SDFG_TOOLS_EVALUATE_H

#include "tools/interpreter/machine.h"

typedef struct {
    sdfg_machine *m;
    SDFG_LIST(const sdfg_node *) trees; /* of syms, by id */
} sdfg_evaluator;

/* Any node but a matrix product or an allocation. */
void sdfg_evaluate_node(sdfg_evaluator *e, const sdfg_node *node, sdfg_value *value);
/* The first lane. */
uint64_t sdfg_evaluate_scalar(sdfg_evaluator *e, const sdfg_node *node);
int64_t sdfg_evaluate_sym(sdfg_evaluator *e, const sdfg_sym *sym);

#endif
