/* Filling and copying memory, as plain accesses. */
#ifndef SDFG_PASSES_TRANSFER_H
#define SDFG_PASSES_TRANSFER_H

#include "ir/sdfg.h"

/* `to` reads a ptr. `from` reads one too, or else is an integer whose low byte is the filling. */

/* One element, at the same offset from both. */
void sdfg_append_transfer(sdfg *g, sdfg_stmt *out, const sdfg_node *to, const sdfg_node *from,
                          sdfg_scalar element, const sdfg_sym *offset);
/* An ascending loop over so many bytes, which are a whole number of elements. */
void sdfg_append_transfer_loop(sdfg *g, sdfg_stmt *out, const sdfg_node *to, const sdfg_node *from,
                               sdfg_scalar element, const sdfg_node *bytes);

#endif
