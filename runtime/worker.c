/* The state of a seat, and who changes it: the (c)aller or the (w)orker.
 *
 *     ABSENT -c-> IDLE -c-> OFFERED -w-> RUNNING -w-> IDLE -w-> ASLEEP
 *
 * The caller also offers to a sleeper, takes back an offer, turns RUNNING into AWAITED before it
 * sleeps itself, and dismisses a worker by making it ABSENT. A worker reads the job only while
 * RUNNING or AWAITED, so one that the kernel has not scheduled delays nobody.
 *
 * A worker never ends by itself. Once a program's last thread has ended and is running the exit
 * handlers, glibc would take the worker for the last thread, and have it call exit again.
 */
#include "runtime/worker.h"

#include "runtime/scratch.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

enum state { ABSENT, IDLE, OFFERED, RUNNING, AWAITED, ASLEEP };

enum {
    /* About 100 microseconds: several times what sleeping and waking cost. */
    SPIN_TICKS = 300000,
    /* After about 10, the thread that we wait for may be waiting for our processor. */
    SPIN_TICKS_BEFORE_YIELDING = 30000,
    /* Long enough that getting scratch memory again is negligible. */
    KEEP_NANOSECONDS = 250000000
};

static uint32_t state_of(const struct sdfg_seat *seat)
{
    return atomic_load_explicit(&seat->state, memory_order_acquire);
}

static bool change(struct sdfg_seat *seat, uint32_t from, uint32_t to)
{
    return atomic_compare_exchange_strong(&seat->state, &from, to);
}

static void wake(struct sdfg_seat *seat)
{
    sdfg_syscall(SYS_futex, (long)&seat->state, FUTEX_WAKE_PRIVATE, 1, 0);
}

/* Returns when the state has changed, or `limit`, if not null, has passed. */
static void sleep_while(struct sdfg_seat *seat, uint32_t state, const struct timespec *limit)
{
    while (state_of(seat) == state)
        if (sdfg_syscall(SYS_futex, (long)&seat->state, FUTEX_WAIT_PRIVATE, state, (long)limit) ==
            -ETIMEDOUT)
            return;
}

/* Spins for a short time, and returns whether the state is still the same. */
static bool outlasts_spin(const struct sdfg_seat *seat, uint32_t state, bool yielding)
{
    for (uint64_t start = sdfg_ticks(); state_of(seat) == state;) {
        uint64_t spent = sdfg_ticks() - start;
        if (spent > SPIN_TICKS)
            return true;
        if (yielding && spent > SPIN_TICKS_BEFORE_YIELDING)
            sdfg_syscall(SYS_sched_yield, 0, 0, 0, 0);
        else
            sdfg_pause();
    }
    return false;
}

struct own_scratch {
    char *memory;
    int64_t bytes;
};

/* Waits until an offer is ours. False when the worker is dismissed. */
static bool accept_offer(struct sdfg_seat *seat, struct own_scratch *scratch)
{
    static const struct timespec patience = {.tv_nsec = KEEP_NANOSECONDS};

    for (;;) {
        if (outlasts_spin(seat, IDLE, true) && change(seat, IDLE, ASLEEP))
            sleep_while(seat, ASLEEP, &patience);
        if (state_of(seat) == ASLEEP) {
            sdfg_scratch_give(scratch->memory);
            *scratch = (struct own_scratch){0};
            sleep_while(seat, ASLEEP, NULL);
        }
        if (change(seat, OFFERED, RUNNING))
            return true;
        if (state_of(seat) == ABSENT)
            return false;
    }
}

/* A worker that gets no scratch memory leaves its home to the others. */
static struct sdfg_outcome help(const struct sdfg_job *job, int seat, struct own_scratch *scratch)
{
    if (scratch->bytes < job->scratch_bytes) {
        sdfg_scratch_give(scratch->memory);
        scratch->memory = sdfg_scratch_take(job->scratch_bytes);
        scratch->bytes = scratch->memory ? job->scratch_bytes : 0;
        if (!scratch->memory)
            return (struct sdfg_outcome){0};
    }
    sdfg_fp_adopt(job->fp);
    struct sdfg_outcome outcome = sdfg_job_work(job, seat, scratch->memory);
    outcome.fp_flags = sdfg_fp_flags();
    return outcome;
}

static void *serve(void *argument)
{
    const struct sdfg_worker *worker = argument;
    const struct sdfg_job *job = worker->job;
    struct sdfg_seat *seat = worker->seat;
    struct own_scratch scratch = {0};

    sdfg_syscall(SYS_prctl, PR_SET_NAME, (long)"sdfg-worker", 0, 0);
    while (accept_offer(seat, &scratch)) {
        seat->outcome = help(job, (int)(seat - job->seats), &scratch);
        if (atomic_exchange(&seat->state, IDLE) == AWAITED)
            wake(seat);
    }
    sdfg_scratch_give(scratch.memory);
    return NULL;
}

enum sdfg_readiness sdfg_worker_readiness(const struct sdfg_seat *seat)
{
    uint32_t state = state_of(seat);
    if (state == ABSENT)
        return SDFG_WORKER_ABSENT;
    return state == ASLEEP ? SDFG_WORKER_ASLEEP : SDFG_WORKER_AWAKE;
}

/* A loop nest is no cancellation point, but pthread_join is. */
static void join(struct sdfg_worker *worker)
{
    int cancellable;
    if (!worker->joinable)
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    pthread_join(worker->thread, NULL);
    pthread_setcancelstate(cancellable, NULL);
    worker->joinable = false;
}

bool sdfg_worker_start(struct sdfg_worker *worker)
{
    /* A fault belongs to the thread that causes it: blocked, it would bypass the user's handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t asynchronous, saved;

    sigfillset(&asynchronous);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&asynchronous, faults[i]);

    worker->seat->state = IDLE;
    /* The thread inherits the mask, so there is no moment at which it could take a signal. */
    pthread_sigmask(SIG_BLOCK, &asynchronous, &saved);
    worker->joinable = pthread_create(&worker->thread, NULL, serve, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (!worker->joinable)
        worker->seat->state = ABSENT;
    return worker->joinable;
}

void sdfg_worker_offer(struct sdfg_seat *seat)
{
    uint32_t state = IDLE;
    seat->outcome = (struct sdfg_outcome){0};
    while (!atomic_compare_exchange_weak(&seat->state, &state, OFFERED))
        if (state == ABSENT)
            return;
    if (state == ASLEEP)
        wake(seat);
}

struct sdfg_outcome sdfg_worker_collect(struct sdfg_seat *seat)
{
    if (state_of(seat) == OFFERED)
        change(seat, OFFERED, IDLE);
    /* Yielding would hand the caller's time slice to any other process. */
    if (state_of(seat) == RUNNING && outlasts_spin(seat, RUNNING, false) &&
        change(seat, RUNNING, AWAITED))
        sleep_while(seat, AWAITED, NULL);
    return seat->outcome;
}

void sdfg_worker_dismiss(struct sdfg_worker *worker)
{
    if (worker->joinable && atomic_exchange(&worker->seat->state, ABSENT) == ASLEEP)
        wake(worker->seat);
    join(worker);
}
