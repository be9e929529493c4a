/* How values flow through scalar containers. */
#ifndef SDFG_PASSES_SCALARS_H
#define SDFG_PASSES_SCALARS_H

#include "ir/walk.h"

/* What one run of the children of `parent` may read before writing it: for a loop, one
 * iteration's inputs, apart from its own counter. */
sdfg_set sdfg_exposed(sdfg *g, const sdfg_stmt *parent);
/* What may be read after `stmt`, before it is written again. */
sdfg_set sdfg_live_after(sdfg *g, const sdfg_stmt *stmt);
/* What `loop` assigns and a later iteration, or what follows the loop, may read. */
sdfg_set sdfg_carried(sdfg *g, const sdfg_stmt *loop);

/* How often each container, by id, is assigned and mentioned. Outputs have an extra mention. */
typedef struct {
    int *writes, *reads;
    int count; /* containers made later have no entry */
} sdfg_census;

sdfg_census sdfg_take_census(sdfg *g, const sdfg_stmt *root);

#endif
