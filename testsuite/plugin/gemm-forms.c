/* Matrix products with other bodies, starts and endings, and nests that only look like one. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void layer(int m, int n, int k, float *in, float *weights, float *bias, float *out)
{
    for (int i = 0; i < m; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++) {
            float sum = bias ? bias[j] : 0;
            for (int p = 0; p < k; p++)
                sum += in[i * k + p] * weights[j * k + p];
            out[i * n + j] = sum > 0 ? sum : 0;
        }
}

KERNEL static void scaled(int n, double alpha, double beta, double a[n][n], double b[n][n],
                          double c[n][n])
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++)
            c[i][j] *= beta;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += alpha * a[i][k] * b[k][j];
    }
}

KERNEL static void distances(size_t n, size_t d, float *x, float *out)
{
    for (size_t i = 0; i < n; i++) /* { dg-optimized "gemm" } */
        for (size_t j = 0; j < n; j++) {
            out[i * n + j] = 0;
            for (size_t k = 0; k < d; k++) {
                float gap = x[i * d + k] - x[j * d + k];
                out[i * n + j] += gap * gap;
            }
        }
}

KERNEL static void quantised(int n, signed char *a, signed char *b, int *c)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

KERNEL static void averaged(int n, double *a, double *c)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "gemm" } */
        for (int j = i; j < n; j++) {
            c[i * n + j] = 0;
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[k * n + i] * a[k * n + j];
            c[i * n + j] /= n;
            c[j * n + i] = c[i * n + j];
        }
}

KERNEL static void in_place(int n, double *a, double *b)
{
    for (int i = 0; i < n; i++) /* { dg-bogus "gemm" } */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a[i * n + j] += 0.01 * a[i * n + k] * b[k * n + j];
}

PLAIN int main(void)
{
    enum { N = 77, CELLS = N * N };
    float *x = floats(CELLS), *w = floats(CELLS), *y = floats(CELLS);
    double *a = doubles(CELLS), *b = doubles(CELLS), *c = doubles(CELLS);
    int *sums = ints(CELLS);
    for (int k = N; k >= 0; k -= N) {
        layer(N, N - 2, k, x, w, floats(N), y);
        SHOW(y, CELLS);
        layer(N, N - 2, k, x, w, NULL, y);
        SHOW(y, CELLS);
        distances(N, k, x, y);
        SHOW(y, CELLS);
    }
    scaled(N, 1.5, 0.25, (void *)a, (void *)b, (void *)c);
    SHOW(c, CELLS);
    scaled(N, 0.01, 0.25, (void *)a, (void *)b, (void *)a);
    in_place(N, a, b);
    SHOW(a, CELLS);
    averaged(N, b, c);
    SHOW(c, CELLS);
    quantised(N, bytes(CELLS), bytes(CELLS), sums);
    SHOW(sums, CELLS);
}
