/* Choosing what runs when a region is entered: the GPU, a CPU version, or the original. */
#include "runtime/run.h"

#include "runtime/pool.h"
#include "runtime/profile.h"
#include "runtime/scratch.h"
#include "runtime/settings.h"
#include "runtime/site.h"

#include <pthread.h>
#include <stddef.h>

static struct sdfg_settings settings;

/* The loader opens the library only outside signal handlers, so this is the place for all that
 * allocates or locks. */
__attribute__((constructor)) static void start(void)
{
    settings = sdfg_settings_read();
    sdfg_pool_init();
    if (settings.profile)
        pthread_atfork(NULL, NULL, sdfg_profile_clear);
}

/* Runs after the program's own exit handlers and destructors, which may still enter regions. */
__attribute__((destructor)) static void finish(void)
{
    sdfg_profile_print();
}

/* How many threads, up to `limit`, repay their cost. */
static int threads_for(int64_t work, int64_t limit, bool forced)
{
    int64_t threads = forced ? limit : work / SDFG_WORK_PER_THREAD;
    if (threads > limit)
        threads = limit;
    return threads > 1 ? (int)threads : 1;
}

/* A call that owns the pool. */
struct pooled_call {
    struct sdfg_call call;
    int64_t scratch_bytes;
    bool forced;
    int most_threads;
};

static void parallel_on_pool(struct sdfg_call *call, sdfg_task *task, const int64_t *captures,
                             int64_t count, int64_t work)
{
    struct pooled_call *pooled = (struct pooled_call *)call;
    int threads = threads_for(work, count < call->threads ? count : call->threads, pooled->forced);
    if (threads == 1) {
        sdfg_parallel_alone(call, task, captures, count, work);
        return;
    }
    threads = sdfg_pool_run(&(struct sdfg_loop){.task = task,
                                                .captures = captures,
                                                .count = count,
                                                .work = work,
                                                .scratch_bytes = pooled->scratch_bytes,
                                                .scratch = call->scratch,
                                                .threads = threads,
                                                .forced = pooled->forced});
    if (threads > pooled->most_threads)
        pooled->most_threads = threads;
}

/* Runs a CPU version, or returns why not. With more than one thread, the caller owns the pool. */
static inline const char *run_on_cpu(const struct sdfg_site *site, int64_t *slots, int64_t isa,
                                     int threads, struct sdfg_visit *visit)
{
    struct pooled_call pooled = {
        .call = {.parallel = threads > 1 ? parallel_on_pool : sdfg_parallel_alone,
                 .threads = threads},
        .scratch_bytes = slots[SDFG_SLOT_SCRATCH],
        .forced = sdfg_site_is_forced(site),
        .most_threads = 1,
    };

    isa = sdfg_site_best_isa(site, isa);
    if (isa < 0)
        return "no version for this processor";
    if (threads == 1 && sdfg_site_needs_threads(site))
        return "no faster on one thread";
    if (pooled.scratch_bytes && !(pooled.call.scratch = sdfg_scratch_take(pooled.scratch_bytes)))
        return "no memory for scratch";
    visit->failed_guard = site->cpu[isa](slots, &pooled.call);
    if (pooled.scratch_bytes)
        sdfg_scratch_give(pooled.call.scratch);
    visit->ran = visit->failed_guard ? SDFG_RAN_ORIGINAL : (enum sdfg_ran)isa;
    visit->threads = pooled.most_threads;
    return NULL;
}

/* Why the device is not even to be asked, or null. */
static const char *device_obstacle(const struct sdfg_site *site, int64_t work)
{
    if (settings.target == SDFG_TARGET_CPU)
        return "SDFG_TARGET is cpu";
    if (settings.target == SDFG_TARGET_HIP)
        return "there is no HIP back end yet";
    if (!site->device)
        return "the region has no device version";
    /* A launch takes longer than a hand-over to another thread. */
    if (settings.target == SDFG_TARGET_AUTO && threads_for(work, 2, sdfg_site_is_forced(site)) == 1)
        return "too little work";
    return NULL;
}

/* Owning the pool also admits a region to the device, whose driver locks and allocates. */
static void run_best_version(struct sdfg_site *site, int64_t *slots, int64_t isa,
                             struct sdfg_visit *visit)
{
    int64_t work = slots[SDFG_SLOT_WORK];
    bool forced = sdfg_site_is_forced(site);
    int threads = threads_for(work, settings.threads, forced);

    visit->device.refusal = device_obstacle(site, work);
    bool ask_device = !visit->device.refusal;
    if ((threads == 1 && !ask_device) || !sdfg_pool_acquire(work, forced)) {
        if (ask_device)
            visit->device.refusal = "entered from a signal handler or beside another region";
        visit->obstacle = run_on_cpu(site, slots, isa, 1, visit);
        return;
    }
    if (ask_device &&
        sdfg_device_run(site, slots, settings.target == SDFG_TARGET_CUDA, threads, &visit->device))
        visit->ran = SDFG_RAN_CUDA;
    else
        visit->obstacle = run_on_cpu(site, slots, isa, threads, visit);
    sdfg_pool_release();
}

int64_t sdfg_run_region(struct sdfg_site *site, int64_t *slots, int64_t isa)
{
    struct sdfg_visit visit = {.ran = SDFG_RAN_ORIGINAL};
    int64_t started = settings.profile ? sdfg_profile_nanoseconds() : 0;

    if (settings.target == SDFG_TARGET_ORIGINAL)
        visit.obstacle = "SDFG_TARGET is original";
    else if (settings.threads == 1 && !site->device && sdfg_site_needs_threads(site))
        visit.obstacle = "no faster on one thread";
    else if (!(visit.failed_guard = site->check(slots)))
        run_best_version(site, slots, isa, &visit);
    if (settings.profile)
        sdfg_profile_record(site, &visit, sdfg_profile_nanoseconds() - started);
    return visit.ran != SDFG_RAN_ORIGINAL;
}
