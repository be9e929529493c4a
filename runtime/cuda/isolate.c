#include "runtime/cuda/isolate.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

enum {
    /* NVRTC recurses deeply, yet glibc reuses a stack only if it is under 40 MiB. */
    STACK_BYTES = 32 << 20,
    /* Far longer than a loaded machine takes to start a thread. */
    START_SECONDS = 1
};

/* NVRTC restores these with signal(), which loses their flags and masks, and on the way it ignores
 * some of them, which discards a pending one. */
static const int compiler_signals[] = {SIGINT, SIGTERM, SIGXFSZ};
enum { COMPILER_SIGNALS = sizeof compiler_signals / sizeof *compiler_signals };

static const char loader_is_locked[] = "a library is being loaded";

static const char *floating_point_obstacle(bool relaxed)
{
#if defined(__x86_64__)
    enum { TRAP_MASKS = 0x1f80, ROUNDING_AND_FLUSHING = 0xe040 };
    uint64_t control = __builtin_ia32_stmxcsr();
    bool traps = (control & TRAP_MASKS) != TRAP_MASKS;
#elif defined(__aarch64__)
    enum { TRAP_ENABLES = 0x9f00, ROUNDING_AND_FLUSHING = 0x1c00003 };
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    bool traps = (control & TRAP_ENABLES) != 0;
#else
    /* With no way to read the environment, assume the worst. */
    enum { ROUNDING_AND_FLUSHING = 1 };
    uint64_t control = ROUNDING_AND_FLUSHING;
    bool traps = true;
#endif
    if (traps)
        return "floating-point traps are unmasked";
    if (!relaxed && (control & ROUNDING_AND_FLUSHING))
        return "the rounding mode or flush-to-zero is not the default";
    return NULL;
}

/* The kernel keeps no record of running handlers, but a handler normally runs with its own signal
 * blocked, or on the alternate stack. */
static bool may_be_in_handler(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK))
        return true;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigismember(&blocked, number) == 1 && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

const char *sdfg_gpu_caller_obstacle(bool relaxed)
{
    const char *obstacle = floating_point_obstacle(relaxed);
    if (!obstacle && may_be_in_handler())
        return "the region may be running in a signal handler";
    return obstacle;
}

/* The job on offer. Whoever clears `offered` decides its fate: the new thread runs it, or the
 * caller withdraws it. Static, because a thread whose job was withdrawn outlives its caller. */
static struct {
    sdfg_gpu_job *job;
    void *argument;
    const char *result;
    atomic_bool offered, thread_alive;
} current;

static void *take_job(void *unused)
{
    /* Vendor code needs the dynamic loader's lock, which a caller inside a constructor of a library
     * under dlopen holds. Wait for that lock here, where the caller can still give up. */
    Dl_info info;
    dladdr(&current, &info);
    if (atomic_exchange(&current.offered, false))
        current.result = current.job(current.argument);
    current.thread_alive = false;
    return unused;
}

static void block_signals(sigset_t *previous)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, previous);
}

static bool start_thread(pthread_t *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    sigset_t mask;
    block_signals(&mask);
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, take_job, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static const char *await_thread(pthread_t thread)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += START_SECONDS;
    if (pthread_timedjoin_np(thread, NULL, &deadline) == 0)
        return current.result;
    if (atomic_exchange(&current.offered, false)) {
        pthread_detach(thread);
        return loader_is_locked;
    }
    pthread_join(thread, NULL);
    return current.result;
}

const char *sdfg_gpu_isolate(sdfg_gpu_job *job, void *argument)
{
    if (atomic_exchange(&current.thread_alive, true))
        return loader_is_locked;
    current.job = job;
    current.argument = argument;
    current.offered = true;

    pthread_t thread;
    if (!start_thread(&thread)) {
        current.thread_alive = false;
        return "no thread is available for the GPU driver";
    }
    /* The original nest is no cancellation point. */
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const char *result = await_thread(thread);
    pthread_setcancelstate(cancellation, NULL);
    return result;
}

const char *sdfg_gpu_isolate_compiler(sdfg_gpu_job *job, void *argument)
{
    sigset_t mask;
    sigset_t pending;
    block_signals(&mask);
    sigpending(&pending);

    const char *result = NULL;
    struct sigaction actions[COMPILER_SIGNALS];
    for (int i = 0; i < COMPILER_SIGNALS; i++) {
        sigaction(compiler_signals[i], NULL, &actions[i]);
        if (sigismember(&pending, compiler_signals[i]))
            result = "compiling kernels could discard a pending signal";
    }
    if (!result) {
        result = sdfg_gpu_isolate(job, argument);
        for (int i = 0; i < COMPILER_SIGNALS; i++)
            sigaction(compiler_signals[i], &actions[i], NULL);
    }
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return result;
}
