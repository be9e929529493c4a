/* A matrix product on the GPU, into part of a larger matrix. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void product(int m, int n, int k, int stride, double *a, double *b, double *c)
{
    for (int i = 0; i < m; i++) /* { dg-optimized "gemm.*offloadable" } */
        for (int p = 0; p < k; p++)
            for (int j = 0; j < n; j++)
                c[i * stride + j] += a[i * k + p] * b[p * n + j];
}

/* In: 8 * (37 * 29 + 29 * 41 + 37 * 41) bytes. Out: 8 * 37 * 41. */
/* { dg-profile "gemm.c:7: 1 call, cuda, .* 1 launch, .*\\(30232 in, 12136 out\\)" } */
PLAIN int main(void)
{
    double *c = doubles(37 * 50);
    product(37, 41, 29, 50, doubles(37 * 29), doubles(29 * 41), c);
    SHOW(c, 37 * 50);
}
