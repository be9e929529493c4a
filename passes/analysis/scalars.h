/* How values flow through scalar containers. */
#ifndef SDFG_PASSES_SCALARS_H
#define SDFG_PASSES_SCALARS_H

#include "ir/walk.h"

/* How often each container, by id, is assigned and read. Containers made later have no entry. */
typedef struct {
    int *writes, *reads;
} sdfg_census;

sdfg_census sdfg_take_census(sdfg *g, const sdfg_stmt *root);

/* The containers that `loop` assigns and that a later iteration, or what follows the loop, may
 * read. `whole` is the census of everything around the loop. */
sdfg_set sdfg_all_carried(sdfg *g, const sdfg_census *whole, const sdfg_stmt *loop);
/* The first of them, or NULL. */
sdfg_var *sdfg_carried(sdfg *g, const sdfg_census *whole, const sdfg_stmt *loop);

#endif
