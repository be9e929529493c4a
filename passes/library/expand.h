/* The expander protocol: how a library node becomes statements for one target. */
#ifndef SDFG_PASSES_EXPAND_H
#define SDFG_PASSES_EXPAND_H

#include "ir/walk.h"
#include "passes/target.h"

/* What an expander's code does with an input of its node, or with the memory that an attribute
 * accesses. */
typedef enum {
    SDFG_USE_SKIP,       /* nothing: it does not get the value */
    SDFG_USE_SCALAR = 1, /* it has the value, but accesses no memory through it */
    SDFG_USE_READ = SDFG_USE_SCALAR | 2,
    SDFG_USE_WRITE = SDFG_USE_SCALAR | 4,
    SDFG_USE_READ_WRITE = SDFG_USE_READ | SDFG_USE_WRITE
} sdfg_use;

enum { SDFG_MAX_INPUTS = 16 };

/* An expander's handle. Statements that it makes carry the source and metadata of the node's. */
typedef struct {
    sdfg *g;
    const sdfg_stmt *stmt;
    const sdfg_node *node;
    const sdfg_target *target; /* NULL if the result is for every target */
    /* Constants or reads, evaluated by the lead-in; NULL where they are skipped. */
    const sdfg_node *inputs[SDFG_MAX_INPUTS];
    sdfg_stmt *replacement; /* a detached sequence, to be filled */

    /* For the expander to set, as needed. */
    const sdfg_node *output;   /* the node's value, for the lead-out: the rest of its statement */
    int64_t scratch_bytes;     /* if the replacement uses the scratch container */
    const sdfg_sym *preferred; /* when it applies, and costs less than the next willing expander */
} sdfg_expansion;

typedef struct {
    const char *name;
    sdfg_opcode opcode;
    bool whole_form; /* it also takes every other opcode of the same form */
    sdfg_use inputs[SDFG_MAX_INPUTS], attributes[SDFG_MAX_ATTRIBUTES];
    sdfg_use children; /* of the node's statement */
    /* Returns NULL, or why it refuses. What a refusing expander built or assumed is dropped. */
    const char *(*expand)(sdfg_expansion *expansion);
} sdfg_expander;

/* For the whole process, before other threads use the library; `expander` must stay valid. It ranks
 * above those of sdfg and those registered earlier. Fails past SDFG_MAX_REGISTERED. */
bool sdfg_register_expander(const sdfg_expander *expander);

/* One round of expansion. */
typedef struct {
    sdfg *g;
    const sdfg_expander *const *ranked; /* ends with NULL */
    const sdfg_target *target;
    int64_t scratch_bytes;                   /* raised to what the expansions need */
    const sdfg_expander *const *last_resort; /* NULL, or more to go on with */
} sdfg_stage;

/* Replaces `node` in `stmt` by what the first willing expander builds, provided that this keeps to
 * its declared uses. Returns NULL, or every expander's reason with the graph unchanged. */
const char *sdfg_expand(sdfg_stage *stage, sdfg_stmt *stmt, const sdfg_node *node);
/* The same for each node in `root` that is `wanted`, and those in the replacements, until one
 * cannot be expanded. What is in a nest that stays is left alone. */
const char *sdfg_expand_all(sdfg_stage *stage, sdfg_stmt *root,
                            bool (*wanted)(const sdfg_node *node));

#endif
