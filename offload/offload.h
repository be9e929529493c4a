/* Device versions: the outermost Maps become GPU kernels, between copies of what they access. */
#ifndef SDFG_OFFLOAD_OFFLOAD_H
#define SDFG_OFFLOAD_OFFLOAD_H

#include "passes/pipeline.h"

sdfg_offloader sdfg_offload;

#endif
