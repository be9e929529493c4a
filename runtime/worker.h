/* A worker thread, and the handshake by which it gets work. Only the pool's owner calls these. */
#ifndef SDFG_RUNTIME_WORKER_H
#define SDFG_RUNTIME_WORKER_H

#include "runtime/job.h"

#include <pthread.h>

/* Starts as all zeros, with a seat of all zeros. */
struct sdfg_worker {
    const struct sdfg_job *job; /* the same structure for every loop */
    struct sdfg_seat *seat;
    pthread_t thread;
    bool joinable;
};

enum sdfg_readiness { SDFG_WORKER_ABSENT, SDFG_WORKER_ASLEEP, SDFG_WORKER_AWAKE };

enum sdfg_readiness sdfg_worker_readiness(const struct sdfg_seat *seat);

/* Gives an absent worker a thread, if one can be had. Not for signal handlers; clobbers errno. */
bool sdfg_worker_start(struct sdfg_worker *worker);

/* Invites the worker to the job. It may come late or never. */
void sdfg_worker_offer(struct sdfg_seat *seat);

/* Withdraws the offer or, if it was taken up, waits for the worker to finish. */
struct sdfg_outcome sdfg_worker_collect(struct sdfg_seat *seat);

/* Ends the thread, if there is one, and waits for that. Not for signal handlers. */
void sdfg_worker_dismiss(struct sdfg_worker *worker);

#endif
