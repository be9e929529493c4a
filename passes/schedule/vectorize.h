/* Turning the iterations of any Map into vector lanes. */
#ifndef SDFG_PASSES_VECTORIZE_H
#define SDFG_PASSES_VECTORIZE_H

#include "ir/walk.h"
#include "passes/target.h"

/* How many iterations of the Map fit one vector; 0 if its body cannot run in lanes. */
int sdfg_lanes_of(sdfg *g, const sdfg_stmt *map, const sdfg_target *target);

/* A detached vector Map that runs as many iterations of `map` as fill whole steps
 * of `copies` vectors. NULL if the body cannot run in lanes. */
sdfg_stmt *sdfg_vectorize(sdfg *g, const sdfg_stmt *map, const sdfg_target *target, int copies);

/* The same with one copy, for all iterations if there is a vector of them from `lowest` on. The
 * last vector repeats some. */
sdfg_stmt *sdfg_vectorize_all(sdfg *g, const sdfg_stmt *map, const sdfg_target *target,
                              const sdfg_sym *lowest);

/* Whether its library nodes are calls that each lane can make, with the same errno in the end. */
bool sdfg_calls_suit_lanes(sdfg *g, const sdfg_stmt *map);

/* Puts the result of sdfg_vectorize before `map`, and leaves `map` what remains, if anything. */
void sdfg_commit_vectors(sdfg *g, sdfg_stmt *map, sdfg_stmt *vectors, int step);

/* Both steps, with one copy, if the Map can fill a vector. */
void sdfg_use_vectors(sdfg *g, sdfg_stmt *map, const sdfg_target *target);

/* The bytes of the widest value in a tree, and at least 4. */
int sdfg_widest_lane(const sdfg_node *tree);

#endif
