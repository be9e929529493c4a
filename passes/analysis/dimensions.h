/* Recovering the dimensions of two flat subscripts into one array.
 *
 *     8*n*i + 8*j,  8*n*k + 8*j - 8    =>    stride n: 8*i, 8*k;    stride 1: 8*j, 8*j - 8
 */
#ifndef SDFG_PASSES_DIMENSIONS_H
#define SDFG_PASSES_DIMENSIONS_H

#include "passes/analysis/access.h"

enum { SDFG_MAX_DIMENSIONS = 8 };

typedef struct {
    const sdfg_access *accesses[2];
    int count; /* the last dimension has stride 1 */
    struct {
        const sdfg_sym *stride, *index[2];
    } dimensions[SDFG_MAX_DIMENSIONS];
} sdfg_pair;

/* Strides are what multiplies the values that vary in `region`; large constants count only if
 * `constant_strides`. Returns false if the subscripts are too complicated. */
bool sdfg_recover_dimensions(const sdfg_scope *region, const sdfg_access *a, const sdfg_access *b,
                             bool constant_strides, sdfg_pair *pair);

/* Adds the dimensions that only one access has to the last, except for the one that is kept, as
 * when a plane is walked by rows in one place and as a whole in another. Returns whether there were
 * any. */
bool sdfg_flatten_pair(const sdfg_scope *region, sdfg_pair *pair, int kept);

/* A condition, fixed in the scope, under which the accesses overlap there only if their last
 * indices do and all others are equal. */
const sdfg_sym *sdfg_dimensions_hold(const sdfg_scope *scope, const sdfg_pair *pair);

#endif
