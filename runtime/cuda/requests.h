/* One run of a device version: the requests of abi.h, as a transaction on user memory. */
#ifndef SDFG_RUNTIME_CUDA_REQUESTS_H
#define SDFG_RUNTIME_CUDA_REQUESTS_H

#include "runtime/cuda/kernels.h"
#include "runtime/device.h"

/* The refusal after which the device is of no more use: faults stick to the context. */
extern const char sdfg_gpu_faulted[];

/* Runs `version` and counts its requests in `report`. Changes user memory only on success. */
const char *sdfg_gpu_execute(const struct sdfg_gpu *gpu, struct sdfg_kernels *kernels,
                             sdfg_version *version, int64_t *slots,
                             struct sdfg_device_report *report);

#endif
