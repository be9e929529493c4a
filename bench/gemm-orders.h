#ifndef SDFG_BENCH_GEMM_ORDERS_H
#define SDFG_BENCH_GEMM_ORDERS_H

enum { ORDER_COUNT = 6, FASTEST_PLAIN_ORDER = 1 };

/* c += a * b */
typedef void product(int n, const double *a, const double *b, double *c);

extern product *const plain_orders[ORDER_COUNT], *const sdfg_orders[ORDER_COUNT];

#endif
