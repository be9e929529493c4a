/* The one function that the runtime library exports. */
#ifndef SDFG_RUNTIME_RUN_H
#define SDFG_RUNTIME_RUN_H

#include "runtime/abi.h"

__attribute__((visibility("default"))) sdfg_run sdfg_run_region __asm__(SDFG_RUN_NAME);

#endif
