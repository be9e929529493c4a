/* Running a region's device version on a GPU. */
#ifndef SDFG_RUNTIME_DEVICE_H
#define SDFG_RUNTIME_DEVICE_H

#include "runtime/abi.h"

#include <stdbool.h>

/* What one attempt did, for the profile. */
struct sdfg_device_report {
    const char *refusal; /* static text: why the GPU was not used, or null if it was */
    int64_t launches, bytes_in, bytes_out;
};

/* Runs the site's device version, whose check has passed. Unless `demanded`, it does so only when
 * the GPU is expected to beat `threads` CPU threads, transfers and start-up counted; saying no
 * then takes a few cycles. On false, user memory is untouched. Either way errno, the signal mask
 * and the floating-point environment are as they were. */
bool sdfg_device_run(struct sdfg_site *site, int64_t *slots, bool demanded, int64_t threads,
                     struct sdfg_device_report *report);

#endif
