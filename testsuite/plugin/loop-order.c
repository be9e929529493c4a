/* Interchange and tiling, and a dependence that forbids both. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void by_columns(int n, double *a, double *b)
{
    for (int j = 0; j < n; j++) /* { dg-optimized "interchanged" } */
        for (int i = 0; i < n; i++)
            a[i * n + j] = 2 * b[i * n + j] + 1;
}

KERNEL static void column_sums(int n, double *a, double *x, double *y)
{
    for (int j = 0; j < n; j++) /* { dg-optimized "interchanged, tiled, threaded, vectorised" } */
        for (int i = 0; i < n; i++)
            y[j] += a[i * n + j] * x[i];
}

KERNEL static void transpose(int n, double *a, double *b)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "tiled" } */
        for (int j = 0; j < n; j++)
            a[i * n + j] = b[j * n + i];
}

KERNEL static void diagonal(int n, double *a)
{
    for (int j = 1; j < n; j++) /* { dg-bogus "interchanged|tiled" } */
        for (int i = 0; i < n - 1; i++)
            a[i * n + j] = a[(i + 1) * n + j - 1] + 1;
}

/* Strips would each load the first element again, after one of them has changed it. */
KERNEL static void transpose_and_shift(int n, double *a, double *b)
{
    for (int i = 0; i < n; i++) { /* { dg-bogus "tiled" } */
        double first = a[i * n];
        for (int j = 0; j < n; j++)
            a[i * n + j] = b[j * n + i] + first;
    }
}

/* The outer loop fills exactly one vector, which leaves only the inner one to spread further. */
KERNEL static void one_vector(double *a, double *x)
{
    for (int i = 0; i < 4; i++) {
        double scale = 1 / (x[i] * x[i] + 2);
        for (int j = 0; j < 3; j++)
            a[j * 4 + i] *= scale;
    }
}

PLAIN int main(void)
{
    double *small = doubles(12);
    one_vector(small, doubles(4));
    SHOW(small, 12);
    for (int n = 1; n < 1200; n += 549) {
        double *a = doubles(n * n), *b = doubles(n * n), *y = doubles(n);
        by_columns(n, a, b);
        column_sums(n, a, b, y);
        transpose(n, b, a);
        diagonal(n, a);
        transpose_and_shift(n, b, a);
        SHOW(a, n * n);
        SHOW(b, n * n);
        SHOW(y, n);
    }
}
