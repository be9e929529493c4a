/* Integer sums may be reordered, unless the loop looks at them on the way. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static int dot(int n, const signed char *a, const signed char *b)
{
    int sum = 0;
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        sum += a[i] * b[i];
    return sum;
}

KERNEL static long extremes(int n, const int *a)
{
    int low = 0, high = 0;
    for (int i = 0; i < n; i++) { /* { dg-optimized "vectorised" } */
        low = a[i] < low ? a[i] : low;
        high = a[i] > high ? a[i] : high;
    }
    return 10000L * high + low;
}

KERNEL static unsigned checksum(int n, const int *a)
{
    unsigned sum = 0, of_sums = 0;
    for (int i = 0; i < n; i++) { /* { dg-missed "carries a value" } */
        sum += a[i];
        of_sums += sum;
    }
    return of_sums;
}

PLAIN int main(void)
{
    for (int n = 0; n < 30000; n += 9973)
        printf("%d %ld %u\n", dot(n, bytes(n), bytes(n)), extremes(n, ints(n)),
               checksum(n, ints(n)));
}
