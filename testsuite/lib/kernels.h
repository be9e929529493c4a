/* Many small kernels with one set of parameters. Each runs on several sets of sizes, and the
 * program prints what it leaves in the arrays. */
#ifndef SDFG_TEST_KERNELS_H
#define SDFG_TEST_KERNELS_H

#include "data.h"

#include <math.h>
#include <string.h>

#define MAYBE __attribute__((unused))

/* x, w and b are read, and y and t written. `at` has numbers in [0, 4). */
#define PARAMETERS                                                                                 \
    MAYBE int n, MAYBE int m, MAYBE int c, MAYBE int f, MAYBE int k, MAYBE int stride,             \
        MAYBE int pad, MAYBE float alpha, MAYBE const float *x, MAYBE const float *w,              \
        MAYBE const float *b, MAYBE const int *at, MAYBE float *y, MAYBE float *t, MAYBE int *bins

typedef void kernel(PARAMETERS);

static struct {
    kernel *run;
    int line;
} kernels[256];
static int kernel_count;

#define NAMED(name, number)                                                                        \
    static kernel name##number;                                                                    \
    __attribute__((constructor)) static void add_##number(void)                                    \
    {                                                                                              \
        kernels[kernel_count].run = name##number;                                                  \
        kernels[kernel_count++].line = number;                                                     \
    }                                                                                              \
    KERNEL static void name##number(PARAMETERS)
#define NUMBERED(number) NAMED(line, number)
/* Stands in place of a function's head. */
#define CASE() NUMBERED(__LINE__)

#define FOR(i, count) for (int i = 0; i < (count); i++)

/* Three ways to apply an expression in `a` and `v` to all elements of x and w. */
#define FLAT(expression)                                                                           \
    CASE()                                                                                         \
    {                                                                                              \
        FOR (i, n * m) {                                                                           \
            MAYBE float a = x[i], v = w[i];                                                        \
            y[i] = expression;                                                                     \
        }                                                                                          \
    }
#define ROWS(expression)                                                                           \
    CASE()                                                                                         \
    {                                                                                              \
        for (long i = n - 1; i >= 0; i--)                                                          \
            FOR (j, m) {                                                                           \
                MAYBE float a = x[i * (m + pad) + j], v = w[i * m + j];                            \
                y[i * m + j] = expression;                                                         \
            }                                                                                      \
    }
#define WALK(expression)                                                                           \
    CASE()                                                                                         \
    {                                                                                              \
        for (const float *end = x + (long)n * m; x < end;) {                                       \
            MAYBE float a = *x++, v = *w++;                                                        \
            *y++ = expression;                                                                     \
        }                                                                                          \
    }

PLAIN int main(void)
{
    enum { COUNT = 1 << 18 };
    static const int sizes[][7] = {{21, 37, 5, 19, 3, 1, 1}, {14, 45, 3, 33, 5, 2, 2},
                                   {9, 11, 9, 2, 2, 3, 0},   {12, 40, 4, 8, 1, 1, 0},
                                   {2, 2, 3, 5, 5, 1, 3},    {1, 1, 1, 1, 1, 1, 0},
                                   {4, 6, 0, 4, 3, 1, 1},    {0, 5, 2, 3, 2, 1, 1}};
    float *x = floats(COUNT), *w = floats(COUNT), *b = floats(COUNT), *y = floats(COUNT),
          *t = floats(COUNT);
    int *at = ints(COUNT), *bins = ints(COUNT);
    for (int i = 0; i < COUNT; i++)
        at[i] &= 3;
    for (int i = 0; i < kernel_count; i++) {
        memcpy(y, b, sizeof *y * COUNT);
        memcpy(t, w, sizeof *t * COUNT);
        for (size_t j = 0; j < sizeof sizes / sizeof *sizes; j++) {
            const int *s = sizes[j];
            kernels[i].run(s[0], s[1], s[2], s[3], s[4], s[5], s[6], 0.25f, x, w, b, at,
                           y + j * (COUNT / 8), t, bins);
        }
        /* The sign of a NaN may differ. */
        for (int j = 0; j < COUNT; j++)
            y[j] = isnan(y[j]) ? NAN : y[j];
        printf("line %d: ", kernels[i].line);
        SHOW(y, COUNT);
        SHOW(bins, 64);
    }
    return 0;
}

#endif
