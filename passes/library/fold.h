/* Nests of the forms MAP and FOLD, which ir/dialects/forms.def defines. */
#ifndef SDFG_PASSES_FOLD_H
#define SDFG_PASSES_FOLD_H

#include "ir/walk.h"

/* A map is one without steps, sum, start and update. */
typedef struct {
    sdfg_axes indices, steps;
    sdfg_var *sum;
    const sdfg_node *taken, *start, *update, *result;
    bool in_place;
} sdfg_fold;

sdfg_fold sdfg_fold_of(const sdfg_node *node);
const sdfg_node *sdfg_fold_node(sdfg *g, sdfg_opcode opcode, const sdfg_fold *fold);
/* Its trees and extents, rewritten. */
sdfg_fold sdfg_rewrite_fold(sdfg_rewriter *r, const sdfg_fold *fold);
bool sdfg_fold_any(const sdfg_fold *fold, sdfg_node_test *test, void *context);
bool sdfg_fold_calls_maths(const sdfg_fold *fold);
bool sdfg_takes_all(const sdfg_fold *fold);

/* Of a `result` that is a store: a load of its place, and what it stores. */
const sdfg_node *sdfg_element(sdfg *g, const sdfg_node *result);
const sdfg_node *sdfg_stored(sdfg *g, const sdfg_node *result);
/* The other way round. */
const sdfg_node *sdfg_store_element(sdfg *g, const sdfg_node *element, const sdfg_node *value);

/* Appends what it means, as Maps around Fors. Returns its value, or NULL if it stores. */
const sdfg_node *sdfg_append_fold(sdfg *g, sdfg_stmt *parent, const sdfg_fold *fold);
/* Appends a loop for each axis, with new counters that `r` binds. Returns the innermost, or
 * `parent`. */
sdfg_stmt *sdfg_append_axes(sdfg_rewriter *r, sdfg_stmt *parent, sdfg_stmt_kind kind,
                            sdfg_axes axes);

bool sdfg_has_axis(sdfg_axes axes, const sdfg_var *counter);
bool sdfg_reads_axes(const sdfg_node *node, sdfg_axes axes);
bool sdfg_mentions_axes(const sdfg_sym *sym, sdfg_axes axes);
/* Whether an extent depends on the container. */
bool sdfg_shapes_axes(const sdfg_fold *fold, const sdfg_var *var);
/* How many points a box has. */
const sdfg_sym *sdfg_points(sdfg *g, sdfg_axes axes);
/* The place of a point among them, in order. */
const sdfg_sym *sdfg_position(sdfg *g, sdfg_axes axes);
/* With all their counters at zero. */
const sdfg_sym *sdfg_at_origin(sdfg *g, const sdfg_sym *sym, sdfg_axes axes);
/* The axis along which the accesses of a tree are closest; of equals, the last. */
const sdfg_axis *sdfg_closest_axis(sdfg *g, const sdfg_node *tree, sdfg_axes axes);

typedef SDFG_LIST(const sdfg_node *) sdfg_nodes;

/* The different loads of a tree, each with its core.with nodes; not the loads in those. */
sdfg_nodes sdfg_operands(sdfg *g, const sdfg_node *tree);
/* `tree` with `new` for whatever is the same as `old`. */
const sdfg_node *sdfg_substitute(sdfg *g, const sdfg_node *tree, const sdfg_node *old,
                                 const sdfg_node *new);

/* The value of the first subscript of an operand that comes from memory, or NULL. */
const sdfg_node *sdfg_loaded_subscript(const sdfg_node *access);
/* Whether a sym has an atom of that kind which depends on the axes. */
bool sdfg_has_atom(const sdfg_sym *sym, sdfg_atom_kind kind, sdfg_axes axes);

#endif
