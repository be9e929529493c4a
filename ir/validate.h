/* Checking that a graph is well formed. */
#ifndef SDFG_IR_VALIDATE_H
#define SDFG_IR_VALIDATE_H

#include "ir/sdfg.h"

/* NULL, or the first fault, with the id of its statement. */
const char *sdfg_validate(sdfg *g);

#endif
