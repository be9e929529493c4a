/* The process's worker threads. One region at a time owns them, and nobody ever waits for them. */
#ifndef SDFG_RUNTIME_POOL_H
#define SDFG_RUNTIME_POOL_H

#include "runtime/abi.h"

#include <stdbool.h>

/* Cycles that repay one more thread when it is awake. Two threads break even at twice this. */
enum { SDFG_WORK_PER_THREAD = 8000 };

struct sdfg_loop {
    sdfg_task *task;
    const int64_t *captures;
    int64_t count;
    int64_t work;
    int64_t scratch_bytes;
    char *scratch; /* the caller's */
    int threads;   /* at most this many, the caller included: from 2 to `count` */
    bool forced;   /* wake and start workers whatever it costs */
};

/* Call once, before the rest. Starts no thread. */
void sdfg_pool_init(void);

/* Makes this thread the owner, for a region of `work` cycles. Fails, without taking a lock, if
 * there is an owner already or this thread may be inside a signal handler. Keeps errno. */
bool sdfg_pool_acquire(int64_t work, bool forced);

void sdfg_pool_release(void);

/* For the owner: runs the loop as sdfg_call's `parallel` promises. Returns how many threads it was
 * dealt to, which is fewer than asked while workers are not worth waking or cannot be started. */
int sdfg_pool_run(const struct sdfg_loop *loop);

#endif
