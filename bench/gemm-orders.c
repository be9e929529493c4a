/* A textbook product in its six loop orders. It is compiled with and without the plugin, with
 * ORDERS naming the table. */
#include "bench/gemm-orders.h"

#define PRODUCT(x, y, z)                                                                           \
    static void x##y##z(int n, const double *a, const double *b, double *c)                        \
    {                                                                                              \
        for (int x = 0; (x) < n; (x)++)                                                            \
            for (int y = 0; (y) < n; (y)++)                                                        \
                for (int z = 0; (z) < n; (z)++)                                                    \
                    c[i * n + j] += a[i * n + k] * b[k * n + j];                                   \
    }

PRODUCT(i, j, k)
PRODUCT(i, k, j)
PRODUCT(j, i, k)
PRODUCT(j, k, i)
PRODUCT(k, i, j)
PRODUCT(k, j, i)

#ifndef ORDERS
#define ORDERS plain_orders
#endif

product *const ORDERS[ORDER_COUNT] = {ijk, ikj, jik, jki, kij, kji};
