/* Every constant here is an estimate from vendors' figures: none has been measured on a GPU. */
#include "runtime/cuda/cost.h"

#include "runtime/abi.h"

#include <stdatomic.h>

enum {
    /* A server core under vector load. */
    CPU_CYCLES_PER_NS = 3,
    /* Starting a thread, clearing and fetching the redo flag, and one wait for the device. */
    CALL_NS = 100 * 1000,
    /* One launch in a stream of small dependent kernels. */
    LAUNCH_NS = 5 * 1000,
    /* One core copying through staging; the link itself is several times faster. */
    BYTES_PER_NS = 8,
    /* A quarter of the peak of 128 lanes at 1.5 GHz, since exact kernels do not fuse. */
    FLOAT_OPERATIONS_PER_PROCESSOR_NS = 48,
    /* The slots do not say which type a region uses, so it counts as `double`. This is about the
     * peak of the two such lanes that consumer cards have. */
    LEAST_OPERATIONS_PER_PROCESSOR_NS = 4,
    /* Until the device is known: a data-centre card, by the two rules above. */
    ASSUMED_OPERATIONS_PER_NS = 2500,
    /* Starting the driver and a context takes 0.1 to 1 s. */
    START_NS = 500 * 1000 * 1000,
    /* NVRTC takes 25 ms for a small module and 400 ms for an unrolled one. */
    COMPILE_NS = 150 * 1000 * 1000,
    /* A region that always fails then wastes a sixteenth of what it hoped to save. */
    PENALTY_FACTOR = 16
};

/* Counts beyond this mean "a very long time"; the bound keeps all sums and products in range. */
static const int64_t max_ns = INT64_C(1) << 56;

static _Atomic int64_t operations_per_ns = ASSUMED_OPERATIONS_PER_NS;
static int64_t forgone_ns;

static int64_t bounded(int64_t value, int64_t limit)
{
    return value < 0 || value > limit ? limit : value;
}

static int64_t device_ns(const int64_t *slots)
{
    int64_t operations = bounded(slots[SDFG_SLOT_DEVICE_WORK], INT64_MAX);
    int64_t bytes = bounded(slots[SDFG_SLOT_DEVICE_BYTES], max_ns);
    int64_t launches = bounded(slots[SDFG_SLOT_DEVICE_GRIDS], max_ns / LAUNCH_NS);
    return CALL_NS + bounded(operations / operations_per_ns, max_ns) + bytes / BYTES_PER_NS +
           launches * LAUNCH_NS;
}

int64_t sdfg_gpu_saving(const int64_t *slots, int64_t threads)
{
    if (threads < 1)
        threads = 1;
    if (slots[SDFG_SLOT_WORK] <= threads * CALL_NS * CPU_CYCLES_PER_NS)
        return 0;
    int64_t cpu_ns = slots[SDFG_SLOT_WORK] / (threads * CPU_CYCLES_PER_NS);
    return bounded(cpu_ns, max_ns) - device_ns(slots);
}

void sdfg_gpu_calibrate(const struct sdfg_gpu *gpu)
{
    if (gpu->processors < 1 || gpu->double_slowdown < 1)
        return;
    int64_t rate = FLOAT_OPERATIONS_PER_PROCESSOR_NS / gpu->double_slowdown;
    if (rate < LEAST_OPERATIONS_PER_PROCESSOR_NS)
        rate = LEAST_OPERATIONS_PER_PROCESSOR_NS;
    operations_per_ns = rate * gpu->processors;
}

bool sdfg_gpu_afford_start(int64_t saving, bool started)
{
    int64_t price = COMPILE_NS + (started ? 0 : START_NS);
    forgone_ns += saving;
    if (forgone_ns < price)
        return false;
    forgone_ns = 0;
    return true;
}

int64_t sdfg_gpu_penalty(const int64_t *slots)
{
    return device_ns(slots) * PENALTY_FACTOR;
}
