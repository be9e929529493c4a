/* Raising loops to library nodes. These passes need Maps marked. */
#ifndef SDFG_PASSES_RECOGNIZE_H
#define SDFG_PASSES_RECOGNIZE_H

#include "ir/walk.h"

/* Metadata: the names of the nodes that a statement comes from, with commas between them. The body
 * has those of the whole region. */
#define SDFG_KEY_NODES "nodes"

void sdfg_name_node(sdfg *g, sdfg_stmt *stmt, const char *name);
/* dialect.opcode */
const char *sdfg_node_name(sdfg *g, sdfg_opcode opcode);

/* Metadata of a body in which nests that stood apart in the source have become one, or one node. */
#define SDFG_KEY_JOINED "joined"

enum { SDFG_MAX_JOINED = 8 };

/* For raised regions that follow one another: whether one could be part of a fusion or an idiom,
 * and whether several of those are worth lifting together. */
bool sdfg_is_stage(const sdfg *g);
bool sdfg_may_join(const sdfg *const *stages, int count);
/* Notes that two statements have become one. */
void sdfg_note_joining(sdfg *g, const sdfg_stmt *first, const sdfg_stmt *last);

/* Joins nests that pass values through memory, and parts those that would keep a product from being
 * seen whole. */
const char *sdfg_fuse(sdfg *g);
/* Makes each nest that means something known the child of a node that says so. */
const char *sdfg_raise_nodes(sdfg *g);
/* Matrix products over triangles, or among other statements. The column is the loop along which the
 * result's elements are closest. */
const char *sdfg_recognize_gemms(sdfg *g);

#endif
