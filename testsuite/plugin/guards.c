/* A guard that fails sends the call to the original, and the profile names it. */
/* { dg-do run } */
#include "../lib/data.h"

#include <assert.h>

KERNEL static void add(int n, double *to, double *from)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        to[i] += from[i];
}

KERNEL static void rows(int n, int stride, double *a)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "threaded" } */
        for (int j = 0; j < n; j++) {
            assert(j < 1000);
            a[i * stride + j] = a[i * stride + j] / 2 + i;
        }
}

/* { dg-profile "3 calls, avx.*, original .*failed 1 time: '(to|from)' and '(to|from)' do not" } */
/* { dg-profile "guards.c:15: 2 calls, .*1 time: the rows of 'a' do not overlap" } */
PLAIN int main(void)
{
    double *a = doubles(40000);
    add(20000, a, a + 20000);
    add(20000, a, a);
    add(20000, a + 1, a);
    add(3, a + 1, a);
    rows(200, 200, a);
    rows(200, 199, a);
    SHOW(a, 40000);
}
