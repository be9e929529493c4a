#include "runtime/pool.h"

#include "runtime/handler.h"
#include "runtime/settings.h"
#include "runtime/worker.h"

#include <unistd.h>

/* Cycles of work that pay for rousing one worker: several times what the caller spends on it.
 * Loops that are too small save up, so a time loop soon has every thread, and a lone call none. */
enum { WAKE_WORK = 50000, START_WORK = 400000 };

static struct sdfg_job job;
static struct sdfg_seat seats[SDFG_MAX_THREADS];

static struct {
    alignas(SDFG_LINE_BYTES) atomic_bool owned;
    atomic_int users; /* living threads that have been the owner */
    bool usable;
    /* Set in users only, to the signal mask with which the thread was last outside a handler. */
    pthread_key_t user_key;
    pid_t process;

    /* The owner's. */
    bool doubted; /* the last test for a signal handler said maybe */
    _Atomic int64_t doubted_work;
    int64_t savings;
    int last_seat;                                /* the highest that ever had a worker */
    struct sdfg_worker workers[SDFG_MAX_THREADS]; /* by seat; the caller sits in seat 0 */
} pool;

static bool take_ownership(void)
{
    return !atomic_load_explicit(&pool.owned, memory_order_relaxed) &&
           !atomic_exchange_explicit(&pool.owned, true, memory_order_acquire);
}

void sdfg_pool_release(void)
{
    atomic_store_explicit(&pool.owned, false, memory_order_release);
}

/* The last thread to end runs the exit handlers, and that must be one of the program's, with its
 * own signal mask and thread-local data. So the last user sees the workers out. If the pool has an
 * owner, that is a new user, which takes the duty over. */
static void user_exits(void *mask)
{
    (void)mask;
    /* A child made by _Fork or clone runs no fork handlers, and has nobody to wait for. */
    if (--pool.users > 0 || getpid() != pool.process || !take_ownership())
        return;
    for (int seat = 1; seat <= pool.last_seat; seat++)
        sdfg_worker_dismiss(&pool.workers[seat]);
    sdfg_pool_release();
}

/* The child has one thread, and the pool is in whatever state the others left it. */
static void forget_other_threads(void)
{
    for (int seat = 0; seat <= pool.last_seat; seat++) {
        pool.workers[seat].joinable = false;
        seats[seat].state = 0;
    }
    for (int seat = 0; seat < job.threads; seat++)
        seats[seat].home = 0;
    pool.users = pthread_getspecific(pool.user_key) != NULL;
    pool.process = getpid();
    sdfg_pool_release();
}

void sdfg_pool_init(void)
{
    job.seats = seats;
    pool.process = getpid();
    pool.usable = pthread_key_create(&pool.user_key, user_exits) == 0 &&
                  pthread_atfork(NULL, NULL, forget_other_threads) == 0;
}

/* Checks that the owner is outside signal handlers, and makes it a user. Entering a handler changes
 * the mask, so the full test is needed only then. A handler that slips through meets no lock, since
 * starting a thread has a full test of its own. */
static bool admit(int64_t work, bool forced)
{
    const uint64_t never_blocked = 1 << (SIGKILL - 1); /* keeps the key's value from being null */
    void *mask = (void *)(sdfg_blocked_signals() | never_blocked);
    void *known = pthread_getspecific(pool.user_key);

    if (mask == known)
        return true;
    if (pool.doubted && !forced && !sdfg_handler_retest_due(&pool.doubted_work, work))
        return false;
    pool.doubted = sdfg_maybe_in_handler();
    if (pool.doubted)
        return false;

    int saved = errno;
    bool admitted = pthread_setspecific(pool.user_key, mask) == 0;
    errno = saved;
    pool.users += admitted && !known;
    return admitted;
}

bool sdfg_pool_acquire(int64_t work, bool forced)
{
    if (!pool.usable || !take_ownership())
        return false;
    if (admit(work, forced))
        return true;
    sdfg_pool_release();
    return false;
}

static bool start_worker(int seat)
{
    struct sdfg_worker *worker = &pool.workers[seat];
    if (seat > pool.last_seat) {
        *worker = (struct sdfg_worker){.job = &job, .seat = &seats[seat]};
        pool.last_seat = seat;
    }
    return sdfg_worker_start(worker);
}

/* How many seats, from the first, have a thread that is awake or that the loop can pay for. */
static int muster(const struct sdfg_loop *loop)
{
    const int64_t plenty = (int64_t)START_WORK * SDFG_MAX_THREADS;
    int64_t funds = loop->forced || loop->work > plenty ? plenty : pool.savings + loop->work;
    bool may_start = false;

    pool.savings = 0;
    for (int seat = 1; seat < loop->threads; seat++) {
        enum sdfg_readiness readiness = sdfg_worker_readiness(&seats[seat]);
        if (readiness == SDFG_WORKER_AWAKE)
            continue;
        int64_t price = readiness == SDFG_WORKER_ASLEEP ? WAKE_WORK : START_WORK;
        if (funds < price) {
            pool.savings = funds;
            return seat;
        }
        funds -= price;
        if (readiness == SDFG_WORKER_ASLEEP)
            continue;
        may_start = may_start || !sdfg_maybe_in_handler();
        if (!may_start || !start_worker(seat))
            return seat;
    }
    return loop->threads;
}

/* Runs the loop on `threads` seats. Clobbers errno. */
static struct sdfg_outcome share(const struct sdfg_loop *loop, int threads)
{
    job.task = loop->task;
    job.captures = loop->captures;
    job.count = loop->count;
    job.scratch_bytes = loop->scratch_bytes;
    job.threads = threads;
    job.fp = sdfg_fp_get();
    sdfg_job_cut(&job, loop->forced ? INT64_MAX : loop->work);

    /* Dealing first lets the cache misses of all seats overlap. */
    for (int seat = 0; seat < threads; seat++)
        sdfg_job_deal(&job, seat);
    for (int seat = 1; seat < threads; seat++)
        sdfg_worker_offer(&seats[seat]);
    struct sdfg_outcome outcome = sdfg_job_work(&job, 0, loop->scratch);
    for (int seat = 1; seat < threads; seat++)
        sdfg_outcome_merge(&outcome, sdfg_worker_collect(&seats[seat]));
    return outcome;
}

int sdfg_pool_run(const struct sdfg_loop *loop)
{
    int saved = errno;
    int threads = muster(loop);

    if (threads == 1) {
        errno = saved;
        loop->task(loop->captures, 0, loop->count, loop->scratch);
        return threads;
    }
    struct sdfg_outcome outcome = share(loop, threads);
    sdfg_fp_raise(outcome.fp_flags);
    errno = outcome.error ? outcome.error : saved;
    return threads;
}
