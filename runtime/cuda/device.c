/* The way to the GPU, cheapest refusal first: is it worth it, may this thread use it, is it free;
 * then start it, compile the kernels and run them, each step on an isolated thread. */
#include "runtime/device.h"

#include "runtime/cuda/cost.h"
#include "runtime/cuda/isolate.h"
#include "runtime/cuda/requests.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

static const char cpu_is_faster[] = "the CPU is expected to be faster";

static const char *_Atomic unusable; /* why this process will never use the GPU, or null */
static atomic_bool claimed;          /* its holder owns all other state of this folder */
static _Atomic pid_t owner;          /* the process that opened the driver, or 0 */
static bool started;
static struct sdfg_gpu gpu;

struct attempt {
    struct sdfg_site *site;
    int64_t *slots;
    int64_t threads;
    bool demanded;
    struct sdfg_kernels *kernels;
    struct sdfg_device_report *report;
};

static const char *start_job(void *unused)
{
    (void)unused;
    owner = getpid();
    unusable = sdfg_gpu_open(&gpu);
    started = !unusable;
    if (started)
        sdfg_gpu_calibrate(&gpu);
    return unusable;
}

static const char *compile_job(void *argument)
{
    const struct attempt *attempt = argument;
    return sdfg_kernels_compile(&gpu, attempt->site);
}

static const char *execute_job(void *argument)
{
    const struct attempt *attempt = argument;
    const char *refusal = sdfg_gpu_execute(&gpu, attempt->kernels, attempt->site->device,
                                           attempt->slots, attempt->report);
    if (refusal == sdfg_gpu_faulted)
        unusable = refusal;
    attempt->kernels->penalty = refusal ? sdfg_gpu_penalty(attempt->slots) : 0;
    return refusal;
}

static int64_t saving(const struct attempt *attempt)
{
    return sdfg_gpu_saving(attempt->slots, attempt->threads);
}

/* Brings a site that has no kernels yet to the point where it has. */
static const char *prepare(struct attempt *attempt)
{
    if (!attempt->demanded && !sdfg_gpu_afford_start(saving(attempt), started))
        return "the GPU has not yet earned its start-up time";
    const char *refusal = started ? NULL : sdfg_gpu_isolate(start_job, NULL);
    if (refusal)
        return refusal;
    /* The device that was found may be slower than the one that was assumed. */
    if (!attempt->demanded && saving(attempt) <= 0)
        return cpu_is_faster;
    return sdfg_gpu_isolate_compiler(compile_job, attempt);
}

static const char *run_claimed(struct attempt *attempt)
{
    const char *refusal = unusable;
    if (!refusal && !sdfg_kernels_find(attempt->site))
        refusal = prepare(attempt);
    if (refusal)
        return refusal;

    struct sdfg_kernels *kernels = attempt->kernels = sdfg_kernels_find(attempt->site);
    if (kernels->refusal)
        return kernels->refusal;
    if (!attempt->demanded && kernels->penalty > 0) {
        kernels->penalty -= saving(attempt);
        return "the region recently failed on the GPU";
    }
    return sdfg_gpu_isolate(execute_job, attempt);
}

static const char *claim_and_run(struct attempt *attempt)
{
    if (owner && owner != getpid()) {
        unusable = "a forked child cannot use its parent's GPU";
        return unusable;
    }
    const char *refusal = sdfg_gpu_caller_obstacle(attempt->site->flags & SDFG_SITE_RELAXED);
    if (refusal)
        return refusal;
    if (atomic_exchange(&claimed, true))
        return "the GPU is busy with another thread's region";
    refusal = run_claimed(attempt);
    claimed = false;
    return refusal;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the version writes its results. */
bool sdfg_device_run(struct sdfg_site *site, int64_t *slots, bool demanded, int64_t threads,
                     struct sdfg_device_report *report)
{
    const char *refusal = unusable;
    if (!site->device || !site->device_source)
        refusal = "the region has no GPU version";
    else if (!refusal && !demanded && sdfg_gpu_saving(slots, threads) <= 0)
        refusal = cpu_is_faster;
    *report = (struct sdfg_device_report){.refusal = refusal};
    if (refusal)
        return false;

    int saved_errno = errno;
    struct attempt attempt = {site, slots, threads, demanded, NULL, report};
    report->refusal = claim_and_run(&attempt);
    errno = saved_errno;
    return !report->refusal;
}
