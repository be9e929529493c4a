/* Wavefronts, and loops with one iteration that the others depend on. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

KERNEL static void sweep(int n, int m, double *a)
{
    for (int i = 1; i < n - 1; i++) { /* { dg-optimized "wavefront, threaded, vectorised" } */
        a[i * m] = a[(i - 1) * m + 1];
        for (int j = 1; j < m - 1; j++)
            a[i * m + j] = (a[(i - 1) * m + j + 1] + a[i * m + j - 1] + a[(i + 1) * m + j - 1]) / 3;
    }
}

KERNEL static void common_run(int n, int m, const signed char *s, const signed char *t, int *table)
{
    for (int i = 1; i < n; i++) /* { dg-optimized "wavefront, threaded" } */
        for (int j = 1; j < m; j++) {
            int up = table[(i - 1) * m + j], left = table[i * m + j - 1];
            table[i * m + j] = s[i] == t[j] ? table[(i - 1) * m + j - 1] + 1
                               : up > left  ? up
                                            : left;
        }
}

KERNEL static void factor(int n, double *a)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "wavefront, threaded, vectorised" } */
        for (int j = 0; j < i; j++) {
            double sum = a[i * n + j];
            for (int k = 0; k < j; k++)
                sum -= a[i * n + k] * a[j * n + k];
            a[i * n + j] = sum / a[j * n + j];
        }
        double sum = a[i * n + i] + n;
        for (int k = 0; k < i; k++)
            sum -= a[i * n + k] * a[i * n + k];
        a[i * n + i] = sqrt(sum);
    }
}

KERNEL static void from_the_far_end(int n, double *a)
{
    for (int i = 1; i < n; i++) /* { dg-bogus "wavefront" } */
        for (int j = 1; j < n; j++)
            a[i * n + j] = (a[(i - 1) * n + n - j] + a[i * n + j - 1]) / 2;
}

KERNEL static void shortest_paths(int n, int *d)
{
    for (int k = 0; k < n; k++) /* { dg-optimized "peeled, threaded, vectorised" } */
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                int via = (d[i * n + k] + d[k * n + j]) / 2;
                d[i * n + j] = via < d[i * n + j] ? via : d[i * n + j];
            }
}

KERNEL static void normalise(int n, int k, float *x)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "peeled, threaded, vectorised" } */
        x[i] = x[i] / x[k] + 2;
}

/* Nearly all tiles are empty, and must cost nothing. */
KERNEL static void band(int n, int width, double *a)
{
    for (int i = 1; i < n; i++) /* { dg-optimized "wavefront" } */
        for (int j = i; j < i + width; j++)
            a[j] = (a[j] + a[j - 1]) / 2.01;
}

/* { dg-profile "recurrences.c:9: 1 call, avx" } */
/* { dg-profile "recurrences.c:29: 1 call, avx" } */
/* { dg-profile "recurrences.c:52: 1 call, avx" } */
/* { dg-profile "recurrences.c:62: 4 calls, avx" } */
PLAIN int main(void)
{
    double *a = doubles(301 * 703);
    sweep(301, 703, a);
    SHOW(a, 301 * 703);
    from_the_far_end(400, a);
    SHOW(a, 400 * 400);
    factor(203, a);
    SHOW(a, 203 * 203);

    int *table = ints(301 * 703);
    common_run(301, 703, bytes(301), bytes(703), table);
    SHOW(table, 301 * 703);
    shortest_paths(150, table);
    SHOW(table, 150 * 150);

    double *line = doubles(4000009);
    band(4000000, 9, line);
    SHOW(line, 4000009);

    float *x = floats(20002);
    for (int k = -1; k <= 20000; k += 6667)
        normalise(20000, k, x + 1);
    SHOW(x, 20002);
}
