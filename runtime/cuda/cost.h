/* Whether a region is worth running on the GPU. Times are nanoseconds, estimated from counted work
 * and never from a clock, in integers so that no floating-point flag is raised. */
#ifndef SDFG_RUNTIME_CUDA_COST_H
#define SDFG_RUNTIME_CUDA_COST_H

#include "runtime/cuda/vendor.h"

/* The time by which a running GPU with compiled kernels would beat `threads` CPU threads. Zero or
 * negative if it would not. Any thread may call this. */
int64_t sdfg_gpu_saving(const int64_t *slots, int64_t threads);

/* Replaces the assumed speed of the device by an estimate for the one that was found. */
void sdfg_gpu_calibrate(const struct sdfg_gpu *gpu);

/* Adds `saving` to the time that the GPU would have saved so far. If that covers compiling one
 * region's kernels, and starting the device unless `started`, spends it and returns true. */
bool sdfg_gpu_afford_start(int64_t saving, bool started);

/* The savings that a region forgoes after a failed run, before it tries the GPU again. */
int64_t sdfg_gpu_penalty(const int64_t *slots);

#endif
