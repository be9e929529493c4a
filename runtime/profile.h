/* SDFG_PROFILE: what each region did, printed at exit. */
#ifndef SDFG_RUNTIME_PROFILE_H
#define SDFG_RUNTIME_PROFILE_H

#include "runtime/device.h"

/* What ran. The CPU versions come first, numbered by their enum sdfg_isa. */
enum sdfg_ran { SDFG_RAN_CUDA = SDFG_ISA_COUNT, SDFG_RAN_ORIGINAL, SDFG_RAN_COUNT };

/* One entry into a region. */
struct sdfg_visit {
    enum sdfg_ran ran;
    int threads;          /* the most that any of its loops was dealt to */
    int64_t failed_guard; /* from 1, or 0 */
    const char *obstacle; /* static text: why the original ran, if no guard failed */
    struct sdfg_device_report device;
};

int64_t sdfg_profile_nanoseconds(void);

/* Takes no lock and keeps errno. The site need not outlive the call. */
void sdfg_profile_record(const struct sdfg_site *site, const struct sdfg_visit *visit,
                         int64_t nanoseconds);

/* Forgets all visits. Only while the process has one thread. */
void sdfg_profile_clear(void);

/* One line for each region on stderr, in the order of their first visits. */
void sdfg_profile_print(void);

#endif
