/* The compiled kernels of each site, kept for the life of the process. */
#ifndef SDFG_RUNTIME_CUDA_KERNELS_H
#define SDFG_RUNTIME_CUDA_KERNELS_H

#include "runtime/abi.h"
#include "runtime/cuda/vendor.h"

struct sdfg_kernels {
    struct sdfg_kernels *next;
    const char *refusal; /* why there is no module, or null */
    sdfg_gpu_module module;
    sdfg_gpu_kernel *by_number; /* null where not yet looked up */
    int64_t count;
    int64_t penalty; /* what is left of sdfg_gpu_penalty since the last failed run */
    bool relaxed;
    char source[];
};

/* The outcome of compiling this site, or null if there is none yet. Allocates nothing. */
struct sdfg_kernels *sdfg_kernels_find(const struct sdfg_site *site);

/* Compiles and loads the site's source. A failure is remembered, unless memory was short. */
const char *sdfg_kernels_compile(const struct sdfg_gpu *gpu, const struct sdfg_site *site);

/* Looks up `sdfg_kernel_NUMBER`. */
const char *sdfg_kernels_get(const struct sdfg_gpu *gpu, struct sdfg_kernels *kernels,
                             int64_t number, sdfg_gpu_kernel *kernel);

#endif
