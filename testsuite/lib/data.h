/* Inputs and outputs for test programs. Nothing here is optimised, so nothing here gets a remark.
 */
#ifndef SDFG_TEST_DATA_H
#define SDFG_TEST_DATA_H

#include <errno.h>
#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Its arguments stay unknown, and its loops stay apart from its callers'. */
#define KERNEL __attribute__((noipa))
#define PLAIN __attribute__((noipa, optimize("O0"), unused))

PLAIN static double next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / (double)(UINT64_C(1) << 52) - 1;
}

/* So many values between -scale and scale. */
#define RANDOM_ARRAY(type, name, scale)                                                            \
    PLAIN static __typeof__(type) *name(size_t count)                                              \
    {                                                                                              \
        __typeof__(type) *values = malloc(count * sizeof *values + 1);                             \
        for (size_t i = 0; i < count; i++)                                                         \
            values[i] = (type)(next_random() * (scale));                                           \
        return values;                                                                             \
    }

RANDOM_ARRAY(double, doubles, 1)
RANDOM_ARRAY(float, floats, 1)
RANDOM_ARRAY(int, ints, 1000)
RANDOM_ARRAY(signed char, bytes, 127)

/* Prints a hash of the memory, with errno and the exception flags since the last call. */
PLAIN static void show(const char *label, const void *memory, size_t size)
{
    int error = errno, flags = fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)memory)[i]) * 0x100000001b3u;
    printf("%s: %016llx, errno %d, flags %#x\n", label, (unsigned long long)hash, error, flags);
    feclearexcept(FE_ALL_EXCEPT);
    errno = 0;
}

#define SHOW(array, count) show(#array, array, sizeof *(array) * (size_t)(count))

#endif
