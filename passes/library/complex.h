/* Complex arithmetic on pairs of real values. */
#ifndef SDFG_PASSES_COMPLEX_H
#define SDFG_PASSES_COMPLEX_H

#include "ir/sdfg.h"

typedef struct {
    const sdfg_node *parts[2]; /* real, imaginary; each a read or a constant */
} sdfg_complex;

/* Appends z * w to `out`. If `keeps_infinities`, an infinite product does not turn into two NaNs,
 * as Annex G of C requires. */
sdfg_complex sdfg_complex_product(sdfg *g, sdfg_stmt *out, sdfg_complex z, sdfg_complex w,
                                  bool keeps_infinities);

#endif
