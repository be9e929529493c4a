/* What tasklets and maths calls compute. */
#ifndef SDFG_TOOLS_OPERATIONS_H
#define SDFG_TOOLS_OPERATIONS_H

#include "tools/interpreter/machine.h"

double sdfg_as_double(sdfg_scalar type, uint64_t bits);
uint64_t sdfg_from_double(sdfg_scalar type, double value);

/* One lane of a tasklet that works lane by lane. */
uint64_t sdfg_operate(sdfg_machine *m, const sdfg_node *node, const uint64_t in[3]);
uint64_t sdfg_call_maths(sdfg_machine *m, const sdfg_node *node, const uint64_t in[3]);

#endif
