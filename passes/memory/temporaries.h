/* Arrays that exist only inside the region. */
#ifndef SDFG_PASSES_TEMPORARIES_H
#define SDFG_PASSES_TEMPORARIES_H

#include "ir/walk.h"

/* A step of recovering loops. An array that a loop discards in every iteration, and that nothing
 * outside that loop uses, becomes a temporary of the loop. Removes all discards. */
void sdfg_allocate_local_arrays(sdfg *g);

/* Gives the temporaries of the given versions, any of which may be NULL, their places in scratch
 * memory after the first *bytes, and raises that to the total. Returns NULL, or why it cannot. */
const char *sdfg_place_temporaries(sdfg *g, sdfg_stmt *const *versions, int count,
                                   const sdfg_sym **bytes);

#endif
