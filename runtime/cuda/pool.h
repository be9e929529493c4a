/* Device memory, kept between regions because allocating and freeing it waits for the device.
 * Only the memory is kept: no region relies on what an earlier one left in it. */
#ifndef SDFG_RUNTIME_CUDA_POOL_H
#define SDFG_RUNTIME_CUDA_POOL_H

#include "runtime/cuda/vendor.h"

/* Lends at least `bytes` to the running region, aligned to 256. */
const char *sdfg_gpu_pool_take(const struct sdfg_gpu *gpu, uint64_t bytes,
                               sdfg_gpu_address *address);

/* Takes back all that was lent. Nothing on the device may still be using it. */
void sdfg_gpu_pool_reclaim(const struct sdfg_gpu *gpu);

#endif
