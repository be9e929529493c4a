/* Whether two subscripts can meet, asked of isl. */
#ifndef SDFG_PASSES_OVERLAP_H
#define SDFG_PASSES_OVERLAP_H

#include "passes/analysis/dimensions.h"

/* A solver with a quota of operations for its whole life. Past that, everything may meet. */
struct isl_ctx *sdfg_open_solver(void);
void sdfg_close_solver(struct isl_ctx *solver);

/* The sum of a sym in an earlier iteration and a sym in a later one is at least 0. */
typedef struct {
    const sdfg_sym *sides[2];
} sdfg_inequality;

enum { SDFG_MAX_INEQUALITIES = 4 };

/* Describes the runs of two statements that a question is about. Returns how many it has written.
 */
typedef int sdfg_situation(void *context, const sdfg_stmt *earlier, const sdfg_stmt *later,
                           sdfg_inequality *all);

/* Whether the indices of the pair can meet in one execution of the scope. Given a `counter`: at
 * different values of it, and in the situation if there is one. */
bool sdfg_may_meet(struct isl_ctx *solver, const sdfg_scope *scope, const sdfg_pair *pair,
                   sdfg_var *counter, sdfg_situation *situation, void *context);

#endif
