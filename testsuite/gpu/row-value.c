/* A value that a row loads before it is overwritten must not be loaded again by each thread. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void normalise(int n, double *a)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "offloadable" } */
        double first = a[i * n];
        for (int j = 0; j < n; j++)
            a[i * n + j] -= first;
    }
}

/* { dg-profile "1 call, cuda" } */
PLAIN int main(void)
{
    double *a = doubles(20 * 20);
    normalise(20, a);
    SHOW(a, 20 * 20);
}
