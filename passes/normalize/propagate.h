/* Forward propagation of integer values. */
#ifndef SDFG_PASSES_PROPAGATE_H
#define SDFG_PASSES_PROPAGATE_H

#include "ir/walk.h"

/* Rewrites addresses, bounds and tests with what is known of their containers, counts Whiles, and
 * gives inductions their closed form. */
void sdfg_propagate(sdfg *g);

#endif
