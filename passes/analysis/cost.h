/* Estimates of run time, in quarters of a cycle: about one simple instruction on today's cores. */
#ifndef SDFG_PASSES_COST_H
#define SDFG_PASSES_COST_H

#include "passes/analysis/bounds.h"

enum { SDFG_TICKS_PER_CYCLE = 4 };

/* Metadata of a loop that has fewer iterations than the value says. */
#define SDFG_KEY_REMAINDER "remainder"
/* Of a loop whose iterations each stand for as many of the source's as the value says. */
#define SDFG_KEY_STEP "step"
/* Of a statement that does something in so few of its runs that they do not count. */
#define SDFG_KEY_RARE "rare"
/* Of a loop whose iterations share out the work that its body seems to do in each. */
#define SDFG_KEY_SHARED "shared"
/* Of a Map whose iterations are chunks of the loop in it. */
#define SDFG_KEY_CHUNKS "chunks"
/* Of the loop over the borders around an interior, which are typically empty. */
#define SDFG_KEY_BORDER "border"

/* For comparing two forms of the same code: a loop of unknown length counts as a typical one. */
double sdfg_ticks(sdfg *g, const sdfg_stmt *stmt);
double sdfg_iteration_ticks(sdfg *g, const sdfg_stmt *loop);
double sdfg_typical_trips(sdfg *g, const sdfg_stmt *loop);

/* What it costs an access, beyond its instruction, that `counter` moves it. */
int sdfg_stride_ticks(sdfg *g, const sdfg_memlet *memlet, sdfg_var *counter);

/* The ticks of one run of `stmt`, which is in the scope, as a sym that is fixed there. */
const sdfg_sym *sdfg_work(const sdfg_scope *scope, const sdfg_stmt *stmt);
/* The same, less what the versions spend on splitting short loops and on packing. */
const sdfg_sym *sdfg_work_to_gain_on(const sdfg_scope *scope, const sdfg_stmt *stmt);

/* The cycles of one run of `stmt` on one thread, with matrix products at their expanded speed, as a
 * sym that is fixed there. */
const sdfg_sym *sdfg_cycles(sdfg *g, const sdfg_stmt *stmt);

#endif
