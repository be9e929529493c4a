/* Runs of a statement that are certain, which show what memory the original touches. */
#ifndef SDFG_PASSES_REACH_H
#define SDFG_PASSES_REACH_H

#include "ir/walk.h"

/* A corner has each loop around a statement in its first iteration, or in its last if the loop's
 * bit is set, counting from the innermost. */
enum { SDFG_FIRST_CORNER = 0, SDFG_LAST_CORNER = -1 };

/* The condition on the inputs that `stmt` runs in the corner. NULL if that is not known, or a
 * branch makes it doubtful that it ever holds. */
const sdfg_sym *sdfg_reached(sdfg *g, const sdfg_stmt *stmt, int corner);
/* What `sym`, which belongs to `stmt`, is there. */
const sdfg_sym *sdfg_in_corner(sdfg *g, const sdfg_stmt *stmt, int corner, const sdfg_sym *sym);

#endif
