/* GCC's headers, in the order that they need, and the core's. */
#ifndef SDFG_PLUGIN_GCC_H
#define SDFG_PLUGIN_GCC_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

// clang-format off
#include "gcc-plugin.h"
#include "tree.h"
#include "context.h"
#include "tree-pass.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "ssa.h"
#include "cgraph.h"
#include "cfgloop.h"
#include "cfghooks.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-ssa.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-niter.h"
#include "tree-pretty-print.h"
#include "gimplify.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "stringpool.h"
#include "attribs.h"
#include "alias.h"
#include "builtins.h"
#include "internal-fn.h"
#include "varasm.h"
#include "output.h"
#include "target.h"
#include "opts.h"
#include "file-prefix-map.h"
#include "diagnostic-core.h"
// clang-format on

extern "C" {
#include "ir/walk.h"
#include "passes/analysis/effects.h"
#include "passes/pipeline.h"
}

#endif
