#include "runtime/settings.h"

#include "runtime/cpus.h"
#include "runtime/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The value of a variable, or null if it is unset or empty. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* Bypasses stdio, whose streams belong to the program. */
static void reject(const char *name, const char *value, const char *valid)
{
    enum { LINE_BYTES = 256, SHOWN_BYTES = 64 };
    char line[LINE_BYTES];
    size_t shown = strcspn(value, "\n");
    int length = snprintf(line, sizeof line, "sdfg: ignoring %s=%.*s: expected %s\n", name,
                          shown < SHOWN_BYTES ? (int)shown : SHOWN_BYTES, value, valid);
    sdfg_write_stderr(line, (size_t)length);
}

/* The index of the variable's value among `choices`. The first is the default. */
static int read_choice(const char *name, const char *const *choices, int count, const char *valid)
{
    const char *value = variable(name);
    if (!value)
        return 0;
    for (int i = 0; i < count; i++)
        if (strcmp(value, choices[i]) == 0)
            return i;
    reject(name, value, valid);
    return 0;
}

/* A number of threads, or 0. Of a list, as OpenMP has for nested teams, the first entry counts. */
static int read_threads(const char *name, bool may_be_list)
{
    _Static_assert(SDFG_MAX_THREADS == 1024, "the message names the limit");
    const char *value = variable(name);
    if (!value)
        return 0;

    char *end;
    long threads = strtol(value, &end, 10);
    end += strspn(end, " \t");
    if (threads >= 1 && threads <= SDFG_MAX_THREADS && (!*end || (may_be_list && *end == ',')))
        return (int)threads;
    reject(name, value, "a number from 1 to 1024");
    return 0;
}

static int choose_threads(void)
{
    int threads = read_threads("SDFG_THREADS", false);
    if (!threads)
        threads = read_threads("OMP_NUM_THREADS", true);
    if (!threads)
        threads = sdfg_cpus_available();
    return threads < SDFG_MAX_THREADS ? threads : SDFG_MAX_THREADS;
}

struct sdfg_settings sdfg_settings_read(void)
{
    static const char *const targets[SDFG_TARGET_COUNT] = {
        [SDFG_TARGET_AUTO] = "auto",         [SDFG_TARGET_CPU] = "cpu",
        [SDFG_TARGET_CUDA] = "cuda",         [SDFG_TARGET_HIP] = "hip",
        [SDFG_TARGET_ORIGINAL] = "original",
    };
    static const char *const switches[] = {"0", "1"};
    struct sdfg_settings settings;

    settings.target =
        read_choice("SDFG_TARGET", targets, SDFG_TARGET_COUNT, "auto, cpu, cuda, hip or original");
    settings.threads = choose_threads();
    settings.profile = read_choice("SDFG_PROFILE", switches, 2, "0 or 1");
    return settings;
}
