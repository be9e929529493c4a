/* Bringing sums and products into the shape of one fold. */
#ifndef SDFG_PASSES_PARTING_H
#define SDFG_PASSES_PARTING_H

#include "passes/recognize/view.h"

/* Moves to containers the sums that the Maps in `root` start in their results. */
void sdfg_promote_sums(sdfg_dependences *deps, sdfg_stmt *root);
/* Gives each product in `parent` a nest of its own. */
void sdfg_part_products(sdfg_dependences *deps, sdfg_stmt *parent);

/* Whether it is a contraction with enough pixels and filters for a tile of sums in registers. */
bool sdfg_fills_tiles(sdfg *g, const sdfg_fold *fold);

#endif
