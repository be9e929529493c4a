/* Sums, scatters and searches keep their order while the work that feeds them runs in parallel. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

KERNEL static double relax(int n, int m, const double *u, double *v)
{
    double norm = 0;
    for (int i = 1; i < n - 1; i++) /* { dg-optimized "deferred, vectorised" } */
        for (int j = 1; j < m - 1; j++) {
            int c = i * m + j;
            v[c] = (u[c - 1] + u[c + 1] + u[c - m] + u[c + m]) / 4.1;
            norm += (v[c] - u[c]) * (v[c] - u[c]);
        }
    return norm;
}

KERNEL static int gather_nearest(int n, int k, const float *x, const float *centres, float *sums)
{
    int far = 0;
    for (int i = 0; i < n; i++) { /* { dg-optimized "deferred, threaded, vectorised" } */
        int nearest = 0;
        float least = 9;
        for (int c = 0; c < k; c++)
            if (fabsf(x[i] - centres[c]) < least)
                least = fabsf(x[i] - centres[c]), nearest = c;
        if (least > 0.05f)
            far++;
        else
            sums[nearest] += x[i];
    }
    return far;
}

KERNEL static double likelihood(int n, const double *x)
{
    double total = 0;
    for (int i = 0; i < n; i++) /* { dg-optimized "deferred, threaded" } */
        total += x[i] > -0.999 ? log(x[i] + 0.99) : 0;
    return total;
}

KERNEL static int last_largest(int n, const float *x, float *largest)
{
    int at = -1;
    float best = -9;
    for (int i = 0; i < n; i++) /* { dg-optimized "skimmed, vectorised" } */
        if (x[i] >= best)
            best = x[i], at = i;
    *largest = best;
    return at;
}

KERNEL static double widest_gap(int n, const double *x, const double *y)
{
    double gap = 0;
    for (int i = 0; i < n; i++) /* { dg-optimized "skimmed, vectorised" } */
        if (fabs(x[i] - y[i]) > gap)
            gap = fabs(x[i] - y[i]);
    return gap;
}

KERNEL static double decaying_peak(int n, const double *x)
{
    double peak = 0;
    for (int i = 0; i < n; i++) /* { dg-bogus "skimmed" } */
        peak = x[i] > peak ? x[i] : peak * 0.99;
    return peak;
}

KERNEL static void count(int rows, int n, const unsigned char *x, unsigned *bins, short *levels)
{
    for (int i = 0; i < rows; i++) /* { dg-optimized "histogram, threaded" } */
        for (int j = 0; j < n; j++) {
            bins[x[i * n + j]]++;
            levels[x[i * n + j] >> 5] -= j;
        }
}

/* { dg-profile "ordered.c:48: 2 calls, avx" } */
PLAIN int main(void)
{
    double *u = doubles(400 * 501), *v = doubles(400 * 501);
    printf("%a\n", relax(400, 501, u, v));
    printf("%a\n", relax(400, 501, v, v));
    SHOW(v, 400 * 501);
    printf("%a %a\n", widest_gap(99999, u, v), decaying_peak(99999, u));
    printf("%d\n", isnan(likelihood(99999, u)));
    SHOW(u, 1);

    float *x = floats(50000), *sums = floats(13), largest;
    printf("%d\n", gather_nearest(50000, 13, x, floats(13), sums));
    SHOW(sums, 13);
    x[777] = x[40001] = 2, x[30000] = NAN;
    printf("%d\n", last_largest(50000, x, &largest));
    SHOW(&largest, 1);
    for (int i = 0; i < 50000; i++)
        x[i] = i % 7001 ? -1 : i % 2 ? -0.0f : 0.0f;
    printf("%d\n", last_largest(50000, x, &largest));
    SHOW(&largest, 1);

    int *bins = ints(256), *levels = ints(4);
    count(700, 999, (void *)bytes(700 * 999), (void *)bins, (void *)levels);
    SHOW(bins, 256);
    SHOW(levels, 4);
}
