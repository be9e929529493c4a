/* What scheduling knows about a processor. */
#ifndef SDFG_PASSES_TARGET_H
#define SDFG_PASSES_TARGET_H

#include "runtime/abi.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    int vector_bytes;
    int vector_registers;
    int masked_bytes;   /* the smallest lanes that it can load and store under a mask; 0 if none */
    bool wide_integers; /* whether it compares and converts 64-bit lanes, and multiplies 32-bit ones
                         */
} sdfg_target;

extern const sdfg_target sdfg_targets[SDFG_ISA_COUNT];

#endif
