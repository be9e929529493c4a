/* One parallel loop, and how threads share out its iterations.
 *
 * The iterations are cut into equal pieces, and each thread's seat gets a run of them: its home.
 * A loop of the same length gives a seat the same home every time, so data stays in one cache.
 * A thread eats its home from the front, then the others' from the back:
 *
 *     seat 0: [0 0 0 0 0 0 1 1]    seat 1: [1 1 1 1 1 1 1 1]      when seat 0 has the heavy end
 *
 * A home needs no owner: the caller, in seat 0, takes whatever is left.
 */
#ifndef SDFG_RUNTIME_JOB_H
#define SDFG_RUNTIME_JOB_H

#include "runtime/machine.h"

#include <stdalign.h>
#include <stdatomic.h>

/* What a thread's chunks did besides writing memory. */
struct sdfg_outcome {
    uint32_t fp_flags;
    int error;            /* errno from the latest chunk that set it, or 0 */
    uint32_t error_piece; /* where that chunk began */
};

/* All that passes between the caller and one thread, in one cache line. */
struct sdfg_seat {
    alignas(SDFG_LINE_BYTES) _Atomic uint64_t home; /* pieces left: first | end << 32 */
    _Atomic uint32_t state;                         /* see worker.c */
    struct sdfg_outcome outcome;
};

struct sdfg_job {
    alignas(SDFG_LINE_BYTES) sdfg_task *task;
    const int64_t *captures;
    int64_t count;
    int64_t scratch_bytes;
    struct sdfg_seat *seats;
    int threads;
    uint32_t pieces;
    struct sdfg_fp_state fp;
};

/* Sets `pieces`, given `count` and `threads`, which must not exceed it. */
void sdfg_job_cut(struct sdfg_job *job, int64_t work);

/* Fills a seat's home. The job must be complete, and stay as it is until all threads have left. */
void sdfg_job_deal(const struct sdfg_job *job, int seat);

/* Runs chunks for as long as it finds any. Seat 0 finds all that no other thread has taken.
 * Clobbers errno. */
struct sdfg_outcome sdfg_job_work(const struct sdfg_job *job, int seat, char *scratch);

/* Adds `other`, as if the chunks of both had run in order on one thread. */
void sdfg_outcome_merge(struct sdfg_outcome *outcome, struct sdfg_outcome other);

#endif
