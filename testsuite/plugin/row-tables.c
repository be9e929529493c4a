/* Tables of separately allocated rows, in any order; and rows that are shared after all. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void smooth(int n, float **in, float **out, const float *bias)
{
    for (int i = 1; i < n - 1; i++) /* { dg-optimized "threaded, vectorised" } */
        for (int j = 0; j < n; j++)
            out[i][j] = in[i - 1][j] + in[i + 1][j] + bias[j];
}

KERNEL static void running(int n, float **a)
{
    for (int i = 1; i < n; i++) /* { dg-optimized "vectorised" } */
        for (int j = 0; j < n; j++)
            a[i][j] += a[i - 1][j];
}

/* Split in two, the nest must still see that `a` depends on its own previous row. */
KERNEL static void two_outputs(int n, float **a, float *sums, const float *x)
{
    for (int i = 1; i < n; i++) /* { dg-optimized "threaded" } */
        for (int j = 0; j < n; j++) {
            a[i][j] -= a[i - 1][j];
            sums[i] += x[j];
        }
}

/* { dg-profile "row-tables.c:7: 6 calls, avx.*\\(3\\), original \\(3\\).*3 times: no written row" } */
PLAIN int main(void)
{
    enum { N = 1201 };
    static float *in[N], *out[N];
    float *cells = floats(2 * N * N), *bias = floats(N);
    for (int mode = 0; mode < 6; mode++) {
        for (int i = 0; i < N; i++) {
            int place = mode == 0 ? i : mode == 1 ? N - 1 - i : i * 77 % N;
            in[i] = cells + 2 * place * N;
            out[i] = in[i] + N;
        }
        if (mode == 3)
            out[700] = out[5];
        if (mode == 4)
            out[9] -= 1;
        smooth(N, in, out, mode == 5 ? out[600] : bias);
        running(N, out);
        two_outputs(N, in, floats(N), bias);
        SHOW(cells, 2 * N * N);
    }
}
