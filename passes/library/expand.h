/* The expander protocol: how a library node becomes loops for one target. */
#ifndef SDFG_PASSES_EXPAND_H
#define SDFG_PASSES_EXPAND_H

#include "ir/walk.h"
#include "passes/target.h"

/* What an expander's code may do with the memory that an attribute of its node accesses. */
typedef enum {
    SDFG_USE_SCALAR, /* nothing */
    SDFG_USE_READ = 1,
    SDFG_USE_WRITE = 2,
    SDFG_USE_READ_WRITE = 3
} sdfg_use;

/* An expander's handle. Statements that it makes carry the source and metadata of the node's. */
typedef struct {
    sdfg *g;
    const sdfg_node *node;
    const sdfg_target *target; /* NULL for a GPU */
    sdfg_stmt *replacement;    /* a detached sequence, to be filled */
    int64_t scratch_bytes;     /* to be set, if the replacement uses the scratch container */
} sdfg_expansion;

typedef struct {
    const char *name;
    sdfg_opcode opcode;
    sdfg_use uses[SDFG_MAX_ATTRIBUTES];
    /* Returns NULL, or why it refuses. What a refusing expander built is dropped. */
    const char *(*expand)(sdfg_expansion *expansion);
} sdfg_expander;

/* Replaces the block by what the first willing expander of a NULL-terminated list builds, provided
 * that this keeps to the declared uses, and raises *scratch_bytes to what it needs. Returns NULL,
 * or every expander's reason with the block unchanged. */
const char *sdfg_expand(sdfg *g, sdfg_stmt *block, const sdfg_expander *const *ranked,
                        const sdfg_target *target, int64_t *scratch_bytes);
/* The same for every matrix product in `root`, until one cannot be expanded. */
const char *sdfg_expand_all(sdfg *g, sdfg_stmt *root, const sdfg_expander *const *ranked,
                            const sdfg_target *target, int64_t *scratch_bytes);

#endif
