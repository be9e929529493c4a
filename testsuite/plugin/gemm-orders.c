/* A textbook matrix product in each of its six loop orders. */
/* { dg-do run } */
#include "../lib/data.h"

#define PRODUCT(name, x, y, z)                                                                     \
    KERNEL static void name(const int *size, double *a, double *b, double *c)                      \
    {                                                                                              \
        int i_end = size[0], j_end = size[1], k_end = size[2];                                     \
        for (int x = 0; x < x##_end; x++)                                                          \
            for (int y = 0; y < y##_end; y++)                                                      \
                for (int z = 0; z < z##_end; z++)                                                  \
                    c[i * j_end + j] += a[i * k_end + k] * b[k * j_end + j];                       \
    }

PRODUCT(ijk, i, j, k) /* { dg-optimized "gemm" } */
PRODUCT(ikj, i, k, j) /* { dg-optimized "gemm" } */
PRODUCT(jik, j, i, k) /* { dg-optimized "gemm" } */
PRODUCT(jki, j, k, i) /* { dg-optimized "gemm" } */
PRODUCT(kij, k, i, j) /* { dg-optimized "gemm" } */
PRODUCT(kji, k, j, i) /* { dg-optimized "gemm" } */

/* { dg-profile "gemm-orders.c:20: 3 calls, avx[0-9]+ x2 threads" } */
PLAIN int main(void)
{
    void (*orders[])(const int *, double *, double *, double *) = {ijk, ikj, jik, jki, kij, kji};
    /* Past each block size; then too thin to be worth packing, and down to nothing. */
    static const int sizes[][3] = {{61, 67, 53},  {1300, 9, 130}, {7, 600, 257}, {1, 1, 5000},
                                   {200, 200, 1}, {1, 300, 300},  {300, 1, 300}, {0, 9, 9},
                                   {9, 9, 0},     {2, 3, 4}};
    for (int s = 0; s < 10; s++) {
        const int *size = sizes[s];
        double *a = doubles(size[0] * size[2]), *b = doubles(size[2] * size[1]);
        double *c = doubles(size[0] * size[1]);
        for (int order = 0; order < 6; order++) {
            orders[order](size, a, b, c);
            SHOW(c, size[0] * size[1]);
        }
    }
}
