/* Whether stores are certain to write what an access touches. */
#ifndef SDFG_PASSES_COVERAGE_H
#define SDFG_PASSES_COVERAGE_H

#include "passes/analysis/dependence.h"

/* The loops from `outer` down to `inner`, each all of the body of the one before. */
typedef struct {
    sdfg_stmt *outer, *inner;
} sdfg_band;

/* `all` are the accesses through one base in the band. Returns whether each iteration loads only
 * what it has stored, and the last one stores everything that any other does. May add guards. */
bool sdfg_is_reused_as_scratch(sdfg_dependences *deps, sdfg_band band, sdfg_accesses all);

#endif
