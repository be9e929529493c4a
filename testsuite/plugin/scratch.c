/* An array that iterations only reuse is private to each, and ends with the last one's contents. */
/* { dg-do run } */
#include "../lib/data.h"

#include <string.h>

KERNEL static void tridiagonal(int systems, int n, const double *d, double *x, double *work)
{
    for (int s = 0; s < systems; s++) { /* { dg-optimized "privatised, threaded" } */
        work[0] = d[s * n];
        for (int i = 1; i < n; i++)
            work[i] = d[s * n + i] - 0.25 * work[i - 1];
        x[s * n + n - 1] = work[n - 1];
        for (int i = n - 2; i >= 0; i--)
            x[s * n + i] = work[i] - 0.25 * x[s * n + i + 1];
    }
}

KERNEL static void growing(int n, const float *a, float *y, float *row)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "privatised, threaded" } */
        for (int j = 0; j <= i; j++)
            row[j] = a[i] * a[j];
        for (int j = 0; j <= i; j++)
            y[i] += row[i - j];
    }
}

KERNEL static void shrinking(int n, const float *a, float *y, float *row)
{
    for (int i = 0; i < n; i++) { /* { dg-bogus "privatised" } */
        for (int j = 0; j < n - i; j++)
            row[j] = a[i] * a[j];
        for (int j = 0; j < n - i; j++)
            y[i] += row[j];
    }
}

KERNEL static void sometimes(int n, const float *a, float *y, float *row)
{
    for (int i = 0; i < n; i++) { /* { dg-bogus "privatised" } */
        for (int j = 0; j < n; j++)
            if (a[j] > a[i])
                row[j] = a[i] * a[j];
        for (int j = 0; j < n; j++)
            y[i] += row[j];
    }
}

KERNEL static void ahead(int n, const float *a, float *y, float *row)
{
    for (int i = 0; i < n; i++) /* { dg-bogus "privatised" } */
        for (int j = 0; j < n - 1; j++) {
            row[j] = a[i] * a[j];
            y[i] += row[j + 1];
        }
}

KERNEL static void modes(int n, int width, const signed char *x, int *mode, int *counts)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "privatised, threaded" } */
        memset(counts, 0, 16 * sizeof *counts);
        for (int j = 0; j < width; j++)
            counts[x[i + j] & 15]++;
        mode[i] = counts[x[i] & 15];
    }
}

/* { dg-profile "scratch.c:9: 1 call, avx" } */
/* { dg-profile "scratch.c:21: 2 calls, avx.*'row' and 'y' do not overlap" } */
/* { dg-profile "scratch.c:61: 1 call, avx" } */
PLAIN int main(void)
{
    double *x = doubles(300 * 201), *work = doubles(201);
    tridiagonal(300, 201, doubles(300 * 201), x, work);
    SHOW(x, 300 * 201);
    SHOW(work, 201);

    void (*const kernels[])(int, const float *, float *, float *) = {growing, shrinking, sometimes,
                                                                     ahead};
    float *a = floats(500), *y = floats(1000);
    for (int i = 0; i < 8; i++) {
        kernels[i / 2](500, a, y, y + (i % 2 ? 400 : 500));
        SHOW(y, 1000);
    }

    int *mode = ints(5000), *counts = ints(16);
    modes(5000, 30, bytes(5030), mode, counts);
    SHOW(mode, 5000);
    SHOW(counts, 16);
}
