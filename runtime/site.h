/* Questions about a site that the loader and the library answer alike. */
#ifndef SDFG_RUNTIME_SITE_H
#define SDFG_RUNTIME_SITE_H

#include "runtime/abi.h"

#include <stdbool.h>

/* The best of the site's CPU versions that runs on `isa`, or -1. */
static inline int64_t sdfg_site_best_isa(const struct sdfg_site *site, int64_t isa)
{
    while (isa >= 0 && !site->cpu[isa])
        isa--;
    return isa;
}

static inline bool sdfg_site_is_forced(const struct sdfg_site *site)
{
    return site->flags & SDFG_SITE_FORCED;
}

/* Whether the original is to run when there is only one thread. */
static inline bool sdfg_site_needs_threads(const struct sdfg_site *site)
{
    return (site->flags & SDFG_SITE_THREADS_ONLY) && !sdfg_site_is_forced(site);
}

/* The `parallel` of a call that has one thread. */
static inline void sdfg_parallel_alone(struct sdfg_call *call, sdfg_task *task,
                                       const int64_t *captures, int64_t count, int64_t work)
{
    (void)work;
    if (count > 0)
        task(captures, 0, count, call->scratch);
}

#endif
