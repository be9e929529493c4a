/* Complex products keep their infinities, as the C library's do. */
/* { dg-do run } */
#include "../lib/data.h"

#include <complex.h>
#include <math.h>

KERNEL static void multiply(int n, const double complex *a, const double complex *b,
                            double complex *c)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "threaded" } */
        c[i] = a[i] * b[i];
}

KERNEL static void transform(int n, const float complex *turns, const float complex *x,
                             float complex *y)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "threaded" } */
        float complex sum = 0;
        for (int j = 0; j < n; j++)
            sum += conjf(turns[j * n + i]) * x[j] - 2 * x[j];
        y[i] = -sum;
    }
}

/* { dg-profile "complex.c:11: 1 call, avx" } */
/* { dg-profile "complex.c:18: 1 call, avx" } */
PLAIN int main(void)
{
    const double special[] = {0, -0.0, 1, -2, 1e300, -1e300, INFINITY, -INFINITY, NAN, 1e-300};
    enum { COUNT = 10000 };
    double *a = doubles(2 * COUNT), *b = doubles(2 * COUNT), *c = doubles(2 * COUNT);
    for (int i = 0; i < COUNT; i++) {
        a[2 * i] = special[i % 10], a[2 * i + 1] = special[i / 10 % 10];
        b[2 * i] = special[i / 100 % 10], b[2 * i + 1] = special[i / 1000];
    }
    multiply(COUNT, (void *)a, (void *)b, (void *)c);
    for (int i = 0; i < 2 * COUNT; i++)
        c[i] = isnan(c[i]) ? NAN : c[i];
    SHOW(c, 2 * COUNT);

    float *y = floats(400);
    transform(200, (void *)floats(80000), (void *)floats(400), (void *)y);
    SHOW(y, 400);
}
