/* What compiled regions and the runtime agree on.
 *
 * A region's entry code tests the size, fills an array of 64-bit slots with the region's inputs and
 * calls sdfg_enter, which the plugin copies into every object file that has a region. That opens
 * the runtime library and hands it the region's site. Every field here is eight bytes wide, so
 * that the plugin can address the structures as arrays.
 */
#ifndef SDFG_RUNTIME_ABI_H
#define SDFG_RUNTIME_ABI_H

#include <stdint.h>

/* These names carry the version of this file: any change to a layout here renames them all. */
#define SDFG_ENTER_NAME "__sdfg_enter_v1"
#define SDFG_ROWS_NAME "__sdfg_rows_apart_v1"
#define SDFG_RUNTIME_NAME "libsdfg-rt.so.1"
#define SDFG_RUN_NAME "sdfg_run_v1"

/* The first slots, which the site's `check` fills. Inputs and results follow them. */
enum sdfg_slot {
    SDFG_SLOT_WORK,         /* estimated cycles of the CPU version on one thread */
    SDFG_SLOT_SCRATCH,      /* bytes that each thread of the CPU version needs; may be 0 */
    SDFG_SLOT_DEVICE_WORK,  /* scalar operations that the device version spreads over its grids */
    SDFG_SLOT_DEVICE_BYTES, /* bytes that the device version copies, both ways */
    SDFG_SLOT_DEVICE_GRIDS, /* kernels that the device version launches */
    SDFG_SLOT_FIRST_INPUT
};

/* The instruction sets of CPU versions, worst first. */
enum sdfg_isa {
    SDFG_ISA_GENERIC, /* whatever the user's own flags allow: runs wherever the program runs */
    SDFG_ISA_AVX2,
    SDFG_ISA_AVX512, /* F, VL, DQ and BW */
    SDFG_ISA_COUNT
};

enum sdfg_site_flag {
    SDFG_SITE_FORCED = 1,       /* ignore profitability: use every thread, however little work */
    SDFG_SITE_THREADS_ONLY = 2, /* on one thread the CPU version is no better than the original */
    SDFG_SITE_RELAXED = 4       /* no promise on exception flags and denormals */
};

/* Requests of a device version, each with its list of arguments. All maps come first, then copies
 * in, launches and copies out. A failure is remembered, and turns later requests into no-ops. */
enum sdfg_device_request {
    /* base, first, end: mirror the host addresses [first, end) on the device, touching none of
     * them. Mirrors that overlap share their memory. */
    SDFG_DEVICE_MAP,
    /* address, bytes, then any number of (count, stride) pairs: a box of host memory, inside one
     * mirror. A count below one makes it empty; strides are in bytes and may be zero or negative.
     */
    SDFG_DEVICE_COPY_IN,
    /* The same box. It reaches user memory only once the whole version has succeeded. */
    SDFG_DEVICE_COPY_OUT,
    /* kernel number K, grid x, y, z, block x, y, z, then scalars. Runs `sdfg_kernel_K` with these
     * parameters: a pointer to an int that the kernel sets when the CPU has to redo the region;
     * each map's base, as a device address; the scalars, eight bytes each. A grid with an extent
     * below one launches nothing. */
    SDFG_DEVICE_LAUNCH
};

struct sdfg_call;

/* Runs the iterations [first, end) of a parallel loop, with this thread's scratch memory. */
typedef void sdfg_task(const int64_t *captures, int64_t first, int64_t end, char *scratch);

/* A version of a region. It reads its inputs from the slots and leaves its results there. Returns
 * 0; or, with user memory untouched, the number of a guard on data that failed. */
typedef int64_t sdfg_version(int64_t *slots, struct sdfg_call *call);

/* One execution of a region. The runtime keeps its own state behind these fields. */
struct sdfg_call {
    /* Runs `task` over [0, count) in ascending chunks, and returns when all are done; `work` is
     * the estimated cycles of all of them on one thread. Exception flags and errno end up as if the
     * caller had run every chunk in order. Never called from inside a task. */
    void (*parallel)(struct sdfg_call *call, sdfg_task *task, const int64_t *captures,
                     int64_t count, int64_t work);
    void (*device)(struct sdfg_call *call, int64_t request, const int64_t *arguments,
                   int64_t count);
    int64_t threads; /* how many threads `parallel` can use in this call; at least one */
    char *scratch;   /* the calling thread's scratch memory, aligned to 64 bytes */
};

/* One region of the program, in writable static storage. */
struct sdfg_site {
    const char *runtime; /* absolute path of the runtime library that came with the plugin */
    const char *where;   /* "file:line" */
    int64_t flags;
    /* Returns 0 if the versions may run, or else the number, from 1, of the guard that failed. */
    int64_t (*check)(int64_t *slots);
    const char *guards;                /* what each guard assumes, one per line */
    sdfg_version *cpu[SDFG_ISA_COUNT]; /* any may be null */
    sdfg_version *device;              /* null if the region cannot be offloaded */
    const char *device_source;
    void *state; /* the runtime's own; starts as null */
};

/* Rows, or one array: the bytes [first, end) from each of `count` addresses. */
struct sdfg_row_group {
    const int64_t *table; /* of the addresses; null if there is only `single` */
    int64_t single;
    int64_t count, first, end;
    int64_t written;
    /* If `inner_count` is positive, the addresses are of tables themselves, and the rows are so
     * many of their entries from `inner_first`. A group that `continues` adds such entries to the
     * one before. */
    int64_t inner_first, inner_count, continues;
};

/* The type of SDFG_ROWS_NAME, which comes with the loader. Returns 1 if no written row shares a
 * byte with any other, or else 0. Overwrites the groups. */
typedef int64_t sdfg_rows_apart(struct sdfg_row_group *groups, int64_t count);

/* The type of SDFG_ENTER_NAME. Returns 1 if a version ran, and 0, with user memory untouched, if
 * the original nest has to run. */
typedef int64_t sdfg_enter(struct sdfg_site *site, int64_t *slots);

/* The type of SDFG_RUN_NAME. As sdfg_enter; `isa` is the best that this processor has. */
typedef int64_t sdfg_run(struct sdfg_site *site, int64_t *slots, int64_t isa);

#endif
