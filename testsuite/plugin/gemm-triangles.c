/* Matrix products over one side of a diagonal. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

KERNEL static void lower(int n, int k, double beta, double *a, double *b, double *c)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "gemm" } */
        for (int j = 0; j <= i; j++)
            c[i * n + j] *= beta;
        for (int p = 0; p < k; p++)
            for (int j = 0; j <= i; j++)
                c[i * n + j] += a[i * k + p] * b[j * k + p];
    }
}

KERNEL static void mirrored(int m, int n, int k, double *a, double *b, double *c)
{
    for (int i = 0; i < m; i++) /* { dg-optimized "gemm" } */
        for (int j = i + 1; j < n; j++) {
            double sum = 0;
            for (int p = 0; p < k; p++)
                sum += a[i * k + p] * b[j * k + p];
            c[j * n + i] = c[i * n + j] = sum / k;
        }
}

/* The same in a table of rows. */
KERNEL static void distances(int n, int k, float *x, float **distance)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j <= i; j++) {
            float sum = 0;
            for (int p = 0; p < k; p++)
                sum += fabsf(x[i * k + p] - x[j * k + p]);
            distance[i][j] = sum;
        }
}

KERNEL static void by_columns(int n, int k, int skip, double *a, double *b, double *c)
{
    for (int p = 0; p < k; p++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++)
            for (int i = 2; i < j - skip; i++)
                c[i * n + j] += a[i * k + p] / b[j * k + p];
}

KERNEL static void moving_steps(int n, double *a, double *b, double *c)
{
    for (int i = 0; i < n; i++) /* { dg-bogus "gemm" } */
        for (int j = 0; j < n; j++)
            for (int p = 0; p < i; p++)
                c[i * n + j] += a[i * n + p] * b[p * n + j];
}

/* { dg-profile "gemm-triangles.c:9: 2 calls, avx[^(]*, [0-9.]+ ms" } */
/* { dg-profile "gemm-triangles.c:20: 3 calls, avx[^(]*, [0-9.]+ ms" } */
/* { dg-profile "gemm-triangles.c:32: 1 call, avx" } */
/* { dg-profile "gemm-triangles.c:43: 2 calls, avx[^(]*, [0-9.]+ ms" } */
PLAIN int main(void)
{
    enum { N = 541, K = 135, CELLS = N * N };
    double *a = doubles(CELLS), *b = doubles(CELLS), *c = doubles(CELLS);
    float *cells = floats(CELLS), *rows[N];
    for (int i = 0; i < N; i++)
        rows[i] = cells + (size_t)i * N;
    distances(N, K, floats(CELLS), rows);
    SHOW(cells, CELLS);
    lower(N, K, 0.5, a, b, c);
    by_columns(N, K, 7, a, b, c);
    by_columns(N, K, -1, a, b, c);
    moving_steps(99, a, b, c);
    SHOW(c, CELLS);
    mirrored(N - 200, N - 200, K, a, b, c);
    mirrored(100, N, K, a, b, c);
    SHOW(c, CELLS);

    /* Infinity times zero is invalid, but these meet only just outside each triangle. */
    a[20 * K + 1] = INFINITY;
    b[21 * K + 1] = 0;
    lower(N, K, 0.5, a, b, c);
    SHOW(c, CELLS);
    b[21 * K + 1] = 1;
    b[20 * K + 1] = 0;
    mirrored(N, N, K, a, b, c);
    SHOW(c, CELLS);
}
