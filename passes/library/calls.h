/* The nodes that calls are lifted to. */
#ifndef SDFG_PASSES_CALLS_H
#define SDFG_PASSES_CALLS_H

#include "passes/library/expand.h"

/* A pass, on a structured body. It leaves only calls of the maths library, of constant functions
 * and of BLAS, and frees; it refuses a region with any other. */
const char *sdfg_expand_calls(sdfg *g);

/* A step of recovering loops, once tests of pointers are settled. Removes the frees, if each block
 * from the heap is freed in the iteration that took it. Returns NULL, or why not. */
const char *sdfg_remove_frees(sdfg *g);
/* Metadata of an alloca that was a call: the function's name. */
#define SDFG_KEY_HEAP "heap"

extern const sdfg_expander sdfg_memcpy_loop, sdfg_memmove_loop, sdfg_memset_loop;
/* These assume what a guard can check. */
extern const sdfg_expander sdfg_memmove_forwards, sdfg_malloc_in_scratch, sdfg_calloc_in_scratch;
/* For a call of BLAS: the loops that define the routine, or the same call as a blas.call. */
extern const sdfg_expander sdfg_blas_loops, sdfg_blas_call;

/* Copies one element, at the same offset from both. `to` reads a ptr. `from` reads one too, or else
 * is an integer whose low byte is the filling. */
void sdfg_append_transfer(sdfg *g, sdfg_stmt *out, const sdfg_node *to, const sdfg_node *from,
                          sdfg_scalar element, const sdfg_sym *offset);

/* The sym of an integer input of an expansion. */
const sdfg_sym *sdfg_input_sym(const sdfg_expansion *x, const sdfg_node *input);
/* Appends a Trap for when the condition fails. */
void sdfg_require(const sdfg_expansion *x, const sdfg_sym *condition, const char *reason);

#endif
