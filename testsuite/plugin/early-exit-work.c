/* The loops inside one that may end early still count as long, and so get threads. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static int eliminate(int n, double *a)
{
    for (int k = 0; k < n; k++) { /* { dg-optimized "threaded" } */
        if (a[k * n + k] == 0)
            return k;
        for (int i = k + 1; i < n; i++) {
            a[i * n + k] /= a[k * n + k];
            for (int j = k + 1; j < n; j++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j];
        }
    }
    return n;
}

/* { dg-profile "early-exit-work.c:[78]: 1 call, avx[0-9]+ x2 threads" } */
PLAIN int main(void)
{
    enum { N = 700, CELLS = N * N };
    double *a = doubles(CELLS);
    printf("%d\n", eliminate(N, a));
    SHOW(a, CELLS);
}
