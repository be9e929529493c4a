/* Finding parallelism, and mapping it to a processor. */
#ifndef SDFG_PASSES_SCHEDULE_H
#define SDFG_PASSES_SCHEDULE_H

#include "ir/walk.h"
#include "passes/target.h"

/* Metadata: why a For is no Map, and what was done to a loop. */
#define SDFG_KEY_OBSTACLE "obstacle"
#define SDFG_KEY_INTERCHANGED "interchanged"
#define SDFG_KEY_TILED "tiled"
#define SDFG_KEY_FUSED "fused"
#define SDFG_KEY_GAIN "gain" /* a word for the remark, on a loop that a pass has made parallel */
#define SDFG_KEY_BLOCKS "blocks" /* its iterations are the blocks of one parallel loop */
#define SDFG_KEY_COSTLY "costly" /* it takes microseconds of work to gain anything */
#define SDFG_KEY_SHARES_LINES "shares lines"   /* neighbouring iterations write many of the same */
#define SDFG_KEY_NEEDS_THREADS "needs threads" /* on one thread it is slower than the source */

/* Passes on the region's body. They may add guards. Each returns NULL, or why the region must be
 * dropped. */

/* Turns each For whose iterations are independent into a Map, and integer sums into Reduces. */
const char *sdfg_find_maps(sdfg *g);
/* Splits a nest by the arrays that it writes, where that makes more Maps. */
const char *sdfg_distribute(sdfg *g);
/* Splits a body in two, where one part is then a Map. */
const char *sdfg_fission(sdfg *g);
/* Splits a For around the one iteration that writes what the others read. */
const char *sdfg_peel(sdfg *g);
/* Cuts recurrences over two loops into tiles, and makes a Map of each diagonal of tiles. */
const char *sdfg_make_wavefronts(sdfg *g);
/* Gives each iteration its own copy of the arrays that it uses only as scratch. */
const char *sdfg_privatize(sdfg *g);
/* Moves what has to run in order, such as a floating-point sum, out of a For. */
const char *sdfg_defer(sdfg *g);
/* The same inside a Map, where the lanes of vectors would then be adjacent. */
const char *sdfg_buffer(sdfg *g);
/* Has a Map do several iterations of the For around it at once. */
const char *sdfg_jam(sdfg *g);
/* Calls fmin and fmax only where a comparison does not settle them. */
const char *sdfg_inline_extremes(sdfg *g);
/* Gives each chunk of a For its own bins to count into. */
const char *sdfg_split_histograms(sdfg *g);
/* Has vectors look for the elements that can change a search for an extreme. */
const char *sdfg_skim(sdfg *g);
/* Joins nested Maps that walk memory as one. The second does so for one Map, if it can. */
const char *sdfg_coalesce_maps(sdfg *g);
bool sdfg_coalesce(sdfg *g, sdfg_stmt *outer);
/* Gives the part of a Map that no boundary affects a loop of its own. */
const char *sdfg_split_interiors(sdfg *g);
/* Moves the loop with the smallest strides innermost. */
const char *sdfg_interchange(sdfg *g);
/* Cuts loops into tiles, for the cache or to bring a Map outermost. */
const char *sdfg_tile(sdfg *g);
/* Keeps a location that an innermost For updates in a container. */
const char *sdfg_promote_accumulators(sdfg *g);

/* For one version's copy of the body. */

/* Vectorises the Maps where that gains most; if `force`, even where it gains nothing. */
void sdfg_choose_vectors(sdfg *g, sdfg_stmt *root, const sdfg_target *target, bool force);
/* Spreads the outermost Maps over threads, except those around library nodes, which spread
 * themselves; and unless `force`, those that are certainly small. */
void sdfg_choose_threads(sdfg *g, sdfg_stmt *root, bool force);

/* Computes each division by a variable before the outermost loop in which it is fixed. */
void sdfg_hoist_divisions(sdfg *g, sdfg_stmt *root);

/* Narrows a Map to the iterations that pass the tests around all of its body. */
void sdfg_clip(sdfg *g, sdfg_stmt *map);

/* Whether the body of `outer` is one counted loop whose bounds do not depend on it. */
bool sdfg_is_rectangular(const sdfg_stmt *outer);

#endif
