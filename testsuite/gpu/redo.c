/* Where the processor would raise an exception or round otherwise, the CPU does the work. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void reciprocal_of_square(int n, double *x)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "offloadable" } */
        x[i] = 1 / (x[i] * x[i]);
}

KERNEL static void truncated(int n, double *x, int *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "offloadable" } */
        y[i] = (int)x[i];
}

/* { dg-profile "redo.c:7: 3 calls, .*cuda \\(1\\), .* 2 launches" } */
/* { dg-profile "redo.c:13: 1 call, avx.*redo the region" } */
PLAIN int main(void)
{
    double *x = doubles(1000);
    int *y = ints(1000);
    reciprocal_of_square(1000, x);
    SHOW(x, 1000);
    x[500] = 1e200;
    truncated(1000, x, y);
    SHOW(y, 1000);
    reciprocal_of_square(1000, x);
    SHOW(x, 1000);
    x[500] = 1;
    fesetround(FE_UPWARD);
    reciprocal_of_square(1000, x);
    SHOW(x, 1000);
}
