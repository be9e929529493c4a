/* For test programs that judge themselves. */
#ifndef SDFG_TEST_UNIT_H
#define SDFG_TEST_UNIT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static inline bool report(bool ok, const char *what)
{
    printf("%s: %s\n", ok ? "PASS" : "FAIL", what);
    fflush(stdout);
    return ok;
}

static inline bool says(const char *message, const char *part)
{
    return message && strstr(message, part);
}

/* From low to high, both included; the same series in every run. */
static inline int64_t pick(int64_t low, int64_t high)
{
    static uint64_t state = 20270104;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)((state >> 24) % (uint64_t)(high - low + 1));
}

#endif
