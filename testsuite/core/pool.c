/* The runtime under ThreadSanitizer, with regions written by hand: several callers at once, and
 * threads or scratch memory that cannot be had. */
#include "runtime/run.h"
#include "testsuite/lib/unit.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 3001, SWEEPS = 3, CALLERS = 4, CALLS = 150, SCRATCH_BYTES = 512 };

static atomic_bool no_threads, no_scratch_for_workers, no_scratch;
static atomic_int refusals, helped;
static _Thread_local bool is_caller;

__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
char *__real_sdfg_scratch_take(int64_t bytes), *__wrap_sdfg_scratch_take(int64_t bytes);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    refusals += no_threads;
    return no_threads ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

char *__wrap_sdfg_scratch_take(int64_t bytes)
{
    bool refused = no_scratch || (no_scratch_for_workers && !is_caller);
    refusals += refused;
    return refused ? NULL : __real_sdfg_scratch_take(bytes);
}

typedef union {
    int64_t word;
    int64_t *cells;
} slot;

/* Each sweep reads what other threads wrote in the one before. */
static void task(const int64_t *captures, int64_t first, int64_t end, char *scratch)
{
    const int64_t *from = (slot){captures[0]}.cells;
    int64_t *to = (slot){captures[1]}.cells, *own = (void *)scratch;
    helped += !is_caller;
    for (int64_t i = first; i < end; i++) {
        own[i % 8] = from[COUNT - 1 - i];
        to[i] = own[i % 8] + 1;
    }
    if (first == 0)
        errno = EDOM;
}

static int64_t version(int64_t *slots, struct sdfg_call *call)
{
    int64_t *arrays = slots + SDFG_SLOT_FIRST_INPUT;
    for (int sweep = 0; sweep < 2 * SWEEPS; sweep++)
        call->parallel(call, task, (int64_t[]){arrays[sweep % 2], arrays[!(sweep % 2)]}, COUNT,
                       slots[SDFG_SLOT_WORK]);
    return 0;
}

static int64_t check(int64_t *slots)
{
    slots[SDFG_SLOT_WORK] = 1 << 24;
    slots[SDFG_SLOT_SCRATCH] = SCRATCH_BYTES;
    return 0;
}

static struct sdfg_site site = {
    .where = "pool.c:1", .flags = SDFG_SITE_FORCED, .check = check, .guards = "", .cpu = {version}};

/* Whether it ran as expected, and left the right values and errno. */
static bool enter(bool runs)
{
    int64_t a[COUNT], b[COUNT], slots[SDFG_SLOT_FIRST_INPUT + 2] = {0};
    for (int i = 0; i < COUNT; i++)
        a[i] = i;
    slots[SDFG_SLOT_FIRST_INPUT] = (slot){.cells = a}.word;
    slots[SDFG_SLOT_FIRST_INPUT + 1] = (slot){.cells = b}.word;
    errno = 0;
    bool ok = sdfg_run_region(&site, slots, SDFG_ISA_GENERIC) == runs && errno == (runs ? EDOM : 0);
    for (int i = 0; i < COUNT; i++)
        ok &= a[i] == i + (runs ? 2 * SWEEPS : 0);
    return ok;
}

static void *call_often(void *ok)
{
    is_caller = true;
    *(bool *)ok = true;
    for (int i = 0; i < CALLS; i++) {
        *(bool *)ok &= enter(true);
        /* Long enough for the workers to fall asleep. */
        if (i % 50 == 0)
            usleep(2000);
    }
    return NULL;
}

static bool holds_without(atomic_bool *resource, bool runs)
{
    bool ok = true;
    refusals = helped = 0;
    *resource = true;
    for (int i = 0; i < 20 || (!refusals && i < 100000); i++)
        ok &= enter(runs);
    *resource = false;
    return ok && refusals && !helped;
}

int main(void)
{
    is_caller = true;
    report(holds_without(&no_threads, true), "a region completes if no thread can be started");
    report(holds_without(&no_scratch_for_workers, true),
           "a region completes if its workers get no scratch memory");
    report(holds_without(&no_scratch, false), "the original runs if there is no scratch memory");

    pthread_t callers[CALLERS];
    bool each[CALLERS], ok = true;
    for (int i = 0; i < CALLERS; i++)
        ok &= pthread_create(&callers[i], NULL, call_often, &each[i]) == 0;
    for (int i = 0; ok && i < CALLERS; i++)
        ok = pthread_join(callers[i], NULL) == 0 && each[i];
    report(ok, "several callers share the pool");
    for (int i = 0; !helped && i < 100000; i++)
        ok &= enter(true);
    report(ok && helped, "workers take part");
    return 0;
}
