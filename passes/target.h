/* What scheduling knows about a processor. */
#ifndef SDFG_PASSES_TARGET_H
#define SDFG_PASSES_TARGET_H

#include "runtime/abi.h"

typedef struct {
    const char *name;
    int vector_bytes;
    int vector_registers;
    int masked_bytes; /* the smallest lanes that it can load and store under a mask; 0 if none */
} sdfg_target;

extern const sdfg_target sdfg_targets[SDFG_ISA_COUNT];

#endif
