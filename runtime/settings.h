/* What the environment asks for. It is read once, when the library is opened. */
#ifndef SDFG_RUNTIME_SETTINGS_H
#define SDFG_RUNTIME_SETTINGS_H

#include <stdbool.h>

enum sdfg_target {
    SDFG_TARGET_AUTO,
    SDFG_TARGET_CPU,
    SDFG_TARGET_CUDA,
    SDFG_TARGET_HIP,
    SDFG_TARGET_ORIGINAL,
    SDFG_TARGET_COUNT
};

enum { SDFG_MAX_THREADS = 1024 };

struct sdfg_settings {
    enum sdfg_target target;
    int threads; /* from 1 to SDFG_MAX_THREADS, the caller included */
    bool profile;
};

/* A bad value gets one line on stderr, and counts as unset. */
struct sdfg_settings sdfg_settings_read(void);

#endif
