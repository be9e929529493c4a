/* A worker that has nothing to do during a long exit handler must not end the process. */
/* { dg-do run } */
#include "../lib/data.h"

#include <pthread.h>
#include <unistd.h>

enum { N = 2000000 };
static double *x;

KERNEL static void square(int n, double *values)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "threaded" } */
        values[i] *= values[i];
}

PLAIN static void farewell(void)
{
    square(N, x);
    usleep(400000);
    SHOW(x, N);
}

PLAIN int main(void)
{
    atexit(farewell);
    x = doubles(N);
    pthread_exit(NULL);
}
