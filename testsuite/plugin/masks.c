/* Lanes that a branch skips raise nothing, and those that it takes raise what they did. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

KERNEL static void finite_only(int n, float *x, float *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        y[i] = isfinite(x[i]) ? x[i] * x[i] - x[i] : 0;
}

KERNEL static void reciprocals(int n, float *x, float *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        if (isgreater(x[i], 0))
            y[i] = 1 / x[i];
}

KERNEL static void roots(int n, float *x, float *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        y[i] = isunordered(sqrtf(x[i]), 1) ? 7 : 8;
}

KERNEL static void interior(int n, float *x, float *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        if (i > 0 && i < n - 1)
            y[i] = x[i - 1] + x[i + 1];
}

PLAIN int main(void)
{
    enum { N = 20003 };
    float *x = floats(N), *y = floats(N);
    interior(N, x, y);
    SHOW(y, N);
    x[5] = NAN, x[77] = -INFINITY, x[300] = 0;
    finite_only(N, x, y);
    SHOW(y, N);
    reciprocals(N, x, y);
    SHOW(y, N);
    roots(N, x, y);
    SHOW(y, N);
    for (int i = 0; i < N; i++)
        x[i] = fabsf(x[i]);
    roots(N, x, y);
    SHOW(y, N);
}
