/* One region spans a loop and the nest of a function that it calls. */
/* { dg-do run } */
#include "../lib/data.h"

/* { dg-options "-fPIC" } */
static double gain = 3;

__attribute__((noinline)) static double dot(int n, const double *x, const double *y, int stride)
{
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += x[k] * y[k * stride];
    return sum;
}

KERNEL static void product(int n, double *a, double *b, double *c)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++)
            c[i * n + j] = dot(n, a + i * n, b + j, n);
}

__attribute__((noinline)) static void blur_row(int n, char mode, const double *in, double *out)
{
    if (mode == 'n')
        return;
    for (int j = 1; j < n; j++)
        out[j] = gain * (in[j - 1] + in[j]);
}

KERNEL static void blur(int n, char mode, double *in, double *out)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "threaded, vectorised" } */
        blur_row(n, mode, in + i * n, out + i * n);
}

/* Another library may supply this one. */
double twice(double x)
{
    return 2 * x;
}

KERNEL static void interposable(int n, double *x)
{
    for (int i = 0; i < n; i++) /* { dg-missed "it calls 'twice'" } */
        x[i] = twice(x[i]);
}

/* { dg-profile "helpers.c:18: 1 call, avx" } */
PLAIN int main(void)
{
    enum { N = 150, CELLS = N * N };
    double *a = doubles(CELLS), *c = doubles(CELLS);
    product(N, a, doubles(CELLS), c);
    SHOW(c, CELLS);
    gain = 5;
    blur(N, 'y', a, c);
    blur(N, 'n', c, a);
    interposable(CELLS, c);
    SHOW(a, CELLS);
    SHOW(c, CELLS);
}
