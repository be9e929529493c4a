/* Bounds on containers that depend on data. */
#ifndef SDFG_PASSES_RANGES_H
#define SDFG_PASSES_RANGES_H

#include "passes/analysis/bounds.h"

/* As sdfg_lower_bound or sdfg_upper_bound, from the values that the container is given, the tests
 * that it has passed on the way to `at`, its type, and a scan of it. */
const sdfg_sym *sdfg_end_of_container(const sdfg_scope *scope, sdfg_var *var, const sdfg_stmt *at,
                                      bool upper);

#endif
