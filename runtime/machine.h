/* The processor and the kernel, reached without libc: x86-64 Linux.
 *
 * Nothing here touches errno, takes a lock or is a cancellation point, so it serves the loader,
 * which has no library, and any code that may run inside a signal handler.
 */
#ifndef SDFG_RUNTIME_MACHINE_H
#define SDFG_RUNTIME_MACHINE_H

#if !defined __x86_64__ || !defined __linux__
#error "the runtime supports x86-64 Linux only"
#endif

#include "runtime/abi.h"

#include <cpuid.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    SDFG_PAGE_BYTES = 4096,
    SDFG_LINE_BYTES = 128 /* two cache lines, since the prefetcher moves them in pairs */
};

/* Returns the result, or a negated error number. */
static inline long sdfg_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline long sdfg_syscall(long number, long a, long b, long c, long d)
{
    return sdfg_syscall6(number, a, b, c, d, 0, 0);
}

/* Zeroed pages, or null. */
static inline void *sdfg_map(size_t bytes)
{
    long address = sdfg_syscall6(SYS_mmap, 0, (long)bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return address < 0 ? NULL : (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline void sdfg_unmap(void *pages, size_t bytes)
{
    sdfg_syscall(SYS_munmap, (long)pages, (long)bytes, 0, 0);
}

static inline void sdfg_write_stderr(const char *text, size_t length)
{
    sdfg_syscall(SYS_write, 2, (long)text, (long)length, 0);
}

/* An address that is this thread's alone. In every thread but the first, the stack ends there. */
static inline uintptr_t sdfg_thread_pointer(void)
{
    uintptr_t pointer;
    __asm__("movq %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static inline uint64_t sdfg_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

static inline void sdfg_pause(void)
{
    __asm__ volatile("pause");
}

/* Floating-point state. Both units count: libm rounds and raises through either. */

enum {
    SDFG_FP_FLAGS = 0x3f, /* in MXCSR and the x87 status word; masks in the x87 control word */
    SDFG_MXCSR_MASK_SHIFT = 7
};

struct sdfg_fp_state {
    uint32_t mxcsr;
    uint16_t x87_control;
};

static inline struct sdfg_fp_state sdfg_fp_get(void)
{
    uint32_t mxcsr;
    uint16_t x87_control;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    __asm__ volatile("fnstcw %0" : "=m"(x87_control));
    return (struct sdfg_fp_state){mxcsr, x87_control};
}

static inline bool sdfg_fp_traps(void)
{
    struct sdfg_fp_state state = sdfg_fp_get();
    uint32_t masked = (state.mxcsr >> SDFG_MXCSR_MASK_SHIFT) & state.x87_control;
    return (masked & SDFG_FP_FLAGS) != SDFG_FP_FLAGS;
}

static inline uint32_t sdfg_x87_flags(void)
{
    uint16_t status;
    __asm__ volatile("fnstsw %0" : "=a"(status));
    return status & SDFG_FP_FLAGS;
}

/* Takes over another thread's state, and drops this thread's own flags. Loads are slow, and the
 * state rarely changes, so each is made only if it has to be. */
static inline void sdfg_fp_adopt(struct sdfg_fp_state state)
{
    struct sdfg_fp_state own = sdfg_fp_get();
    if (sdfg_x87_flags())
        __asm__ volatile("fnclex");
    if (own.mxcsr != state.mxcsr)
        __asm__ volatile("ldmxcsr %0" : : "m"(state.mxcsr));
    if (own.x87_control != state.x87_control)
        __asm__ volatile("fldcw %0" : : "m"(state.x87_control));
}

static inline uint32_t sdfg_fp_flags(void)
{
    return (sdfg_fp_get().mxcsr & SDFG_FP_FLAGS) | sdfg_x87_flags();
}

static inline void sdfg_fp_raise(uint32_t flags)
{
    uint32_t mxcsr = sdfg_fp_get().mxcsr;
    if (flags & ~mxcsr) {
        mxcsr |= flags;
        __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr));
    }
}

static inline bool sdfg_all_bits(uint32_t word, uint32_t bits)
{
    return (word & bits) == bits;
}

/* The best instruction set that both processor and kernel support. Slow in a virtual machine. */
static inline enum sdfg_isa sdfg_detect_isa(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6, EXTENDED_FEATURES = 7 };
    uint32_t a, b, c, d, saved;

    __cpuid(0, a, b, c, d);
    if (a < EXTENDED_FEATURES)
        return SDFG_ISA_GENERIC;
    __cpuid(1, a, b, c, d);
    if (!sdfg_all_bits(c, bit_OSXSAVE | bit_AVX | bit_FMA))
        return SDFG_ISA_GENERIC;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    __cpuid_count(EXTENDED_FEATURES, 0, a, b, c, d);
    if (!sdfg_all_bits(saved, SAVES_YMM) || !sdfg_all_bits(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return SDFG_ISA_GENERIC;
    if (!sdfg_all_bits(saved, SAVES_ZMM) ||
        !sdfg_all_bits(b, bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW))
        return SDFG_ISA_AVX2;
    return SDFG_ISA_AVX512;
}

#endif
