/* Kernels as CUDA source, which needs no header. */
#ifndef SDFG_OFFLOAD_SOURCE_H
#define SDFG_OFFLOAD_SOURCE_H

#include "offload/transfers.h"

/* Metadata of a Map on the grid: x, y or z. */
#define SDFG_KEY_AXIS "axis"

/* What all kernels of a region rely on. */
void sdfg_print_prelude(FILE *out);

/* With the parameters that SDFG_DEVICE_LAUNCH passes. */
void sdfg_print_kernel(FILE *out, sdfg *g, int number, const sdfg_stmt *kernel, sdfg_vars bases,
                       sdfg_vars scalars);

#endif
