/* Telling whether this thread may be inside a signal handler, where dlopen, malloc and
 * pthread_create can deadlock. Needs no libc.
 *
 * A handler can be running only for a signal that the program has given an action since exec, and
 * that is either blocked now or has SA_NODEFER. Most programs have no such signal. If there is one,
 * the stack decides: the kernel leaves a frame there for as long as the handler runs.
 *
 * Doubt counts as yes. The test misses only a handler that hides its traces, by unblocking its own
 * signal or by switching to another stack.
 */
#ifndef SDFG_RUNTIME_HANDLER_H
#define SDFG_RUNTIME_HANDLER_H

#include "runtime/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <ucontext.h>

enum {
    SDFG_SIGNAL_COUNT = 64,
    SDFG_STACK_SEARCH_BYTES = 1 << 20,  /* a deeper stack leaves the doubt standing */
    SDFG_SIGNAL_FRAME_BYTES = 16 << 10, /* a frame's saved registers begin within this distance */
    SDFG_HANDLER_RETEST_WORK = 4000000  /* cycles of work that hide the cost of one more test */
};

/* Bit N - 1 stands for signal N. */
static inline uint64_t sdfg_blocked_signals(void)
{
    uint64_t blocked = 0;
    sdfg_syscall(SYS_rt_sigprocmask, SIG_BLOCK, 0, (long)&blocked, sizeof blocked);
    return blocked;
}

/* The kernel reads the mask before it rejects the invalid operation. */
static inline bool sdfg_is_readable(const void *address)
{
    return sdfg_syscall(SYS_rt_sigprocmask, -1, (long)address, 0, sizeof(uint64_t)) != -EFAULT;
}

/* A signal frame is the return address `restorer`, then a context that points just past itself. */
__attribute__((no_sanitize("address", "thread"))) static inline bool
sdfg_stack_may_hold_signal_frame(uintptr_t restorer)
{
    const size_t link = 1 + offsetof(ucontext_t, uc_mcontext.fpregs) / sizeof(uintptr_t);
    const uintptr_t *bottom = __builtin_frame_address(0);

    for (size_t i = 0; i < SDFG_STACK_SEARCH_BYTES / sizeof *bottom; i++) {
        uintptr_t address = (uintptr_t)&bottom[i];
        if (address == sdfg_thread_pointer())
            return false;
        if (address % SDFG_PAGE_BYTES == 0 && !sdfg_is_readable(&bottom[i]))
            return false;
        if (i >= link && bottom[i - link] == restorer &&
            bottom[i] - address < SDFG_SIGNAL_FRAME_BYTES)
            return true;
    }
    return true;
}

/* Takes one system call for each signal: some microseconds. */
static inline bool sdfg_maybe_in_handler(void)
{
    uint64_t blocked = sdfg_blocked_signals();
    uintptr_t searched = 0;

    for (int number = 1; number <= SDFG_SIGNAL_COUNT; number++, blocked >>= 1) {
        struct {
            uintptr_t handler, flags, restorer, mask;
        } action = {0};
        sdfg_syscall(SYS_rt_sigaction, number, 0, (long)&action, sizeof action.mask);
        /* The restorer outlives a handler that has been reset, so it is the better witness. */
        bool suspect = action.restorer && ((blocked & 1) || (action.flags & SA_NODEFER));
        if (!suspect || action.restorer == searched)
            continue;
        if (sdfg_stack_may_hold_signal_frame(action.restorer))
            return true;
        searched = action.restorer;
    }
    return false;
}

/* After a yes, asking on every entry would slow small regions down. Adds `work` to the cycles that
 * have `passed` since, and says whether to ask again. */
static inline bool sdfg_handler_retest_due(_Atomic int64_t *passed, int64_t work)
{
    int64_t before = atomic_load_explicit(passed, memory_order_relaxed);
    bool due = work >= SDFG_HANDLER_RETEST_WORK - before;
    atomic_store_explicit(passed, due || work < 0 ? 0 : before + work, memory_order_relaxed);
    return due;
}

#endif
