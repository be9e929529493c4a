/* Lanes over rows, over the candidates of a search, and over a sum of rows; at every remainder. */
/* { dg-do run } */
#include "../lib/data.h"

#define ROUTINE(name, real)                                                                        \
    KERNEL static void name(int n, int m, int stride, const real *a, const real *x, real *y)       \
    {                                                                                              \
        for (int i = 0; i < n; i++) {                                                              \
            real sum = 0;                                                                          \
            for (int j = 1; j < m; j++)                                                            \
                sum += a[i * stride + j] * x[j] - a[i * stride + j];                               \
            y[i] = sum;                                                                            \
        }                                                                                          \
    }

ROUTINE(float_rows, float)   /* { dg-optimized "vectorised" } */
ROUTINE(double_rows, double) /* { dg-optimized "vectorised" } */

KERNEL static void sums_of_rows(int count, int n, int m, const float *a, const float *x, float *y)
{
    for (int k = 0; k < count; k++) /* { dg-optimized "vectorised" } */
        for (int i = k; i < n; i++) {
            float weight = x[i] + 1;
            for (int j = 0; j < m; j++)
                y[k * m + j] += weight * a[i * m + j];
        }
}

KERNEL static void best_shifts(int count, int length, int reach, int size, const signed char *a,
                               const signed char *b, int *shifts)
{
    for (int i = 0; i < count; i++) { /* { dg-optimized "deferred, threaded, vectorised" } */
        int best = 0, least = 1 << 30;
        for (int shift = -reach; shift <= reach; shift++) {
            int start = i * length + shift, cost = 0;
            if (start < 0 || start + length > size)
                continue;
            for (int j = 0; j < length; j++)
                cost += abs(a[i * length + j] - b[start + j]);
            if (cost < least)
                least = cost, best = shift;
        }
        shifts[i] = best;
    }
}

PLAIN int main(void)
{
    enum { MOST = 70, SIZE = MOST * MOST };
    float *a = floats(SIZE), *x = floats(MOST), *y = floats(SIZE);
    double *wide_a = doubles(SIZE), *wide_x = doubles(MOST), *wide_y = doubles(MOST);
    signed char *left = bytes(SIZE), *right = bytes(SIZE);
    int *shifts = ints(MOST);
    for (int n = 0; n < MOST; n += n < 20 ? 1 : 7) {
        int m = MOST - 1 - n;
        float_rows(n, m, MOST, a, x, y);
        double_rows(n, m, m, wide_a, wide_x, wide_y);
        sums_of_rows(5, n, m, a, x, y + MOST);
        best_shifts(m, 12, n, 12 * m, left, right, shifts);
        SHOW(y, SIZE);
        SHOW(wide_y, MOST);
        SHOW(shifts, MOST);
    }
    return 0;
}
