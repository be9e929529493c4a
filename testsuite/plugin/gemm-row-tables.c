/* Matrix products whose operands and results are tables of rows. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void textbook(int m, int n, int k, double **a, double **b, double **c)
{
    for (int i = 0; i < m; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++) {
            c[i][j] = 0;
            for (int p = 0; p < k; p++)
                c[i][j] += a[i][p] * b[p][j];
        }
}

KERNEL static void transposed(int m, int n, int k, double **a, double **b, double **c)
{
    for (int i = 0; i < m; i++) /* { dg-optimized "gemm" } */
        for (int j = 0; j < n; j++) {
            double sum = c[j][i];
            for (int p = 0; p < k; p++)
                sum += (a[p][i] - b[j][p]) * (a[p][i] - b[j][p]);
            c[j][i] = sum / 3 - c[j][i];
        }
}

KERNEL static void batches(int count, int n, double ***a, double *b, double ***c)
{
    for (int t = 0; t < count; t++) /* { dg-optimized "gemm" } */
        for (int p = 0; p < n; p++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    c[t][i][j] += a[t][i][p] * b[p * n + j];
}

KERNEL static void in_place(int n, double **a, double **b)
{
    for (int i = 0; i < n; i++) /* { dg-bogus "gemm" } */
        for (int j = 0; j < n; j++)
            for (int p = 0; p < n; p++)
                a[i][j] += 0.01 * a[i][p] * b[p][j];
}

enum { N = 151 };

/* Its rows are out of order, and no entry past the last can be read. */
PLAIN static double **table(double *cells)
{
    char *pages = aligned_alloc(4096, 2 * 4096);
    double **rows = (double **)(pages + 4096) - N;
    mprotect(pages + 4096, 4096, PROT_NONE);
    for (size_t i = 0; i < N; i++)
        rows[i] = cells + i * 77 % N * N;
    return rows;
}

/* { dg-profile "gemm-row-tables.c:7: 2 calls, avx.*\\(1\\), original \\(1\\).*no written row" } */
/* { dg-profile "gemm-row-tables.c:17: 2 calls, avx.*\\(1\\), original \\(1\\).*no written row" } */
/* { dg-profile "gemm-row-tables.c:28: 2 calls, avx.*\\(1\\), original \\(1\\).*no written row" } */
PLAIN int main(void)
{
    enum { CELLS = N * N };
    double *cells = doubles(4 * (size_t)CELLS), **tables[4];
    for (size_t i = 0; i < 4; i++)
        tables[i] = table(cells + i * CELLS);
    for (int shared = 0; shared < 2; shared++) {
        textbook(N, N - 2, N, tables[0], tables[1], tables[2]);
        transposed(N - 4, N, N, tables[0], tables[1], tables[3]);
        SHOW(cells, 4 * CELLS);
        batches(2, N, tables, doubles(CELLS), tables + 2);
        SHOW(cells, 4 * CELLS);
        tables[2][9] = tables[3][9] = tables[0][20];
    }
    in_place(N, tables[0], tables[1]);
    SHOW(cells, 4 * CELLS);
}
