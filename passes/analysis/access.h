/* The loads and stores in a piece of the graph. */
#ifndef SDFG_PASSES_ACCESS_H
#define SDFG_PASSES_ACCESS_H

#include "passes/analysis/bounds.h"

typedef struct {
    sdfg_stmt *stmt;
    const sdfg_memlet *memlet;
    bool writes;
} sdfg_access;

typedef SDFG_LIST(sdfg_access) sdfg_accesses;

/* Adds those of a node's tree, as part of `stmt`. The subscripts of a nest run over counters
 * of its own, so only their bases mean anything. */
void sdfg_add_accesses(sdfg *g, sdfg_accesses *list, sdfg_stmt *stmt, const sdfg_node *node);
/* Those of `root` and everything in it, in source order. */
sdfg_accesses sdfg_accesses_in(sdfg *g, const sdfg_stmt *root);

sdfg_accesses sdfg_accesses_through(sdfg *g, sdfg_accesses all, const sdfg_var *base);

/* The offsets [first, end) from a base. */
typedef struct {
    const sdfg_sym *first, *end;
} sdfg_span;

/* A span, fixed in the scope, that holds every byte that the access touches there. Its ends are
 * NULL if there is none. Not every byte in it need be touched, or even readable. */
sdfg_span sdfg_span_of(const sdfg_scope *scope, const sdfg_access *access);
/* The same for one or more accesses through one base. */
sdfg_span sdfg_span_of_all(const sdfg_scope *scope, sdfg_accesses all);
sdfg_span sdfg_join_spans(sdfg *g, sdfg_span a, sdfg_span b);
/* The condition that two spans share no byte that can be written. */
const sdfg_sym *sdfg_spans_apart(sdfg *g, sdfg_var *base_a, sdfg_span a, sdfg_var *base_b,
                                 sdfg_span b);

/* Whether C's aliasing rules keep a load from seeing what a store wrote. */
bool sdfg_types_differ(const sdfg_memlet *load, const sdfg_memlet *store);

/* Whether each iteration of the loop moves every access on by one element, or not at all. */
bool sdfg_loads_in_order(sdfg *g, const sdfg_stmt *loop);

/* Whether an iteration of a Map may run twice, as no load can see what it stores. One at the same
 * offset of another array could, since guards let arrays coincide. */
bool sdfg_may_repeat(sdfg *g, const sdfg_stmt *map);

#endif
