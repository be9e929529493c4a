/* Keeping vendor code away from the program's threads.
 *
 * Drivers and compilers need deep stacks, start threads of their own and leave state behind in the
 * thread that calls them. So they run on a short-lived thread with every signal blocked, while the
 * program's thread waits with its mask, floating-point environment and CUDA context untouched.
 */
#ifndef SDFG_RUNTIME_CUDA_ISOLATE_H
#define SDFG_RUNTIME_CUDA_ISOLATE_H

#include <stdbool.h>

typedef const char *sdfg_gpu_job(void *argument);

/* Why the calling thread must not use the GPU now, or null. Safe in a signal handler. */
const char *sdfg_gpu_caller_obstacle(bool relaxed);

/* Runs `job` on a thread of its own and returns its result, or else why it never started. */
const char *sdfg_gpu_isolate(sdfg_gpu_job *job, void *argument);

/* The same for a job that calls NVRTC, which replaces signal handlers while it compiles. */
const char *sdfg_gpu_isolate_compiler(sdfg_gpu_job *job, void *argument);

#endif
