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

KERNEL static void eliminate(int n, float **a)
{
    for (int k = 0; k < n; k++) /* { dg-optimized "threaded, vectorised" } */
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k] + n;
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
}

KERNEL static void cube(int n, float ***in, float ***out)
{
    for (int i = 1; i < n - 1; i++) /* { dg-optimized "threaded, vectorised" } */
        for (int j = 1; j < n - 1; j++)
            for (int k = 0; k < n; k++)
                out[i][j][k] =
                    in[i - 1][j][k] + in[i + 1][j][k] + in[i][j - 1][k] + in[i][j + 1][k];
}

/* No entry that the nest skips can be read: the corners of `in` are on pages that are gone. */
PLAIN static void run_cube(void)
{
    enum { N = 50, PAGE = 4096 / sizeof(float *) };
    float *cells = floats(2 * N * N * N), **in[N], **out[N];
    float **pages = aligned_alloc(4096, 2 * 4096);
    for (int i = 0; i < N; i++) {
        in[i] = i ? malloc(N * sizeof **in) : pages + PAGE - 1;
        out[i] = malloc(N * sizeof **out);
        for (int j = 0; j < N; j++) {
            in[i][j] = cells + (j * N + i) * N;
            out[i][j] = cells + ((N + i) * N + j) * N;
        }
    }
    mprotect(pages, 4096, PROT_NONE);
    for (int mode = 0; mode < 3; mode++) {
        cube(N, in, out);
        SHOW(cells, 2 * N * N * N);
        out[N - 2][N - 2] = mode ? in[0][1] : out[1][1];
    }
}

/* { dg-profile "row-tables.c:31: 1 call, avx" } */
/* { dg-profile "row-tables.c:41: 3 calls, avx.*2 times: no written row" } */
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
    eliminate(300, out + 20);
    SHOW(cells, 2 * N * N);
    run_cube();
}
