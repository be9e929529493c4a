/* The vendor's driver and compiler, declared here so that the build needs none of their headers.
 *
 * Throughout this folder, a function that returns `const char *` returns null on success and
 * otherwise static text that says why the GPU cannot be used. Only the thread that has claimed the
 * device (see device.c) calls into the other files, so their state needs no lock.
 */
#ifndef SDFG_RUNTIME_CUDA_VENDOR_H
#define SDFG_RUNTIME_CUDA_VENDOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned sdfg_gpu_status;
typedef unsigned long long sdfg_gpu_address;
typedef struct sdfg_gpu_context_handle *sdfg_gpu_context;
typedef struct sdfg_gpu_stream_handle *sdfg_gpu_stream;
typedef struct sdfg_gpu_module_handle *sdfg_gpu_module;
typedef struct sdfg_gpu_kernel_handle *sdfg_gpu_kernel;
typedef struct sdfg_gpu_program_handle *sdfg_gpu_program;

enum {
    SDFG_GPU_OUT_OF_MEMORY = 2,
    SDFG_GPU_STREAM_NON_BLOCKING = 1,
    SDFG_GPU_MEMORY_HOST = 1,
    SDFG_GPU_MEMORY_DEVICE = 2,
    SDFG_GPU_ATTRIBUTE_MAX_PITCH = 11,
    SDFG_GPU_ATTRIBUTE_PROCESSORS = 16,
    SDFG_GPU_ATTRIBUTE_MAJOR = 75,
    SDFG_GPU_ATTRIBUTE_MINOR = 76,
    SDFG_GPU_ATTRIBUTE_DOUBLE_SLOWDOWN = 87
};

/* The keys of a launch's `extra` list. */
#define SDFG_GPU_LAUNCH_END ((void *)0)
#define SDFG_GPU_LAUNCH_BUFFER ((void *)1)
#define SDFG_GPU_LAUNCH_BUFFER_SIZE ((void *)2)

/* One side of a two-dimensional copy. */
struct sdfg_gpu_side {
    size_t x, y;
    unsigned memory;
    void *host;
    sdfg_gpu_address device;
    void *array;
    size_t pitch;
};

typedef struct {
    struct sdfg_gpu_side from, to;
    size_t width, height;
} sdfg_gpu_rows;

struct sdfg_gpu {
#define SDFG_DRIVER_CALL(name, symbol, parameters) sdfg_gpu_status(*name) parameters;
#define SDFG_COMPILER_CALL(name, symbol, parameters) sdfg_gpu_status(*name) parameters;
#include "runtime/cuda/vendor.def"

    sdfg_gpu_context context; /* the primary one, shared with the program's own CUDA code */
    sdfg_gpu_stream stream;
    int architecture;    /* the newest that the compiler knows and the device runs: 90 for 9.0 */
    bool native;         /* whether that is the device's own, so that it takes a binary */
    int max_pitch;       /* of a two-dimensional copy, in bytes */
    int processors;      /* streaming multiprocessors */
    int double_slowdown; /* `float` throughput over `double` throughput */
};

/* Loads the driver and a compiler that suits it, and starts the first visible device. */
const char *sdfg_gpu_open(struct sdfg_gpu *gpu);

/* Whether the user asked for the vendor's diagnostics on stderr. */
bool sdfg_gpu_logging(void);

/* Null if `status` is success, and otherwise `reason`, which is logged with the status. */
const char *sdfg_gpu_check(sdfg_gpu_status status, const char *reason);

#endif
