/* Syms as isl sets. Every unknown is a parameter. One that varies in the scope has a copy for each
 * side of a pair of accesses, and whatever is not affine is an unknown of its own. isl passes
 * errors on as NULL. */
#ifndef SDFG_PASSES_POLYHEDRA_H
#define SDFG_PASSES_POLYHEDRA_H

#include "passes/analysis/bounds.h"

#include <isl/aff.h>
#include <isl/set.h>

typedef struct {
    isl_ctx *isl;
    const sdfg_scope *scope;
    int side;
    bool inexact; /* set once a result allows more than what varies can do */
    int splits;
} sdfg_translator;

isl_set *sdfg_anything(const sdfg_translator *t);
isl_pw_aff *sdfg_affine(sdfg_translator *t, const sdfg_sym *sym);
/* When `stmt` runs. */
isl_set *sdfg_domain(sdfg_translator *t, const sdfg_stmt *stmt);
/* Where `set` holds for some value of this side's copy of the counter. */
isl_set *sdfg_for_some(const sdfg_translator *t, isl_set *set, sdfg_var *counter);

#endif
