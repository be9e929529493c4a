/* The C library: graphs, their JSON, library nodes and the passes. See docs/library.md. */
#ifndef SDFG_H
#define SDFG_H

#include "ir/json.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "ir/walk.h"
#include "offload/offload.h"
#include "passes/library/expand.h"
#include "passes/library/fold.h"
#include "passes/pipeline.h"

#endif
