/* A scan of the indices shows that gathers keep clear of what the nest writes. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void multiply(int n, const int *starts, const int *columns, const double *values,
                            const double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "threaded" } */
        y[i] = 0;
        for (int e = starts[i]; e < starts[i + 1]; e++)
            y[i] += values[e] * x[columns[e]];
    }
}

KERNEL static void embed(int n, int width, const int *tokens, const float *table, float *out)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "threaded, vectorised" } */
        for (int j = 0; j < width; j++)
            out[i * width + j] = 2 * table[tokens[i] * width + j];
}

KERNEL static void follow(int n, int rounds, const int *next, const int *from, int *to)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "threaded" } */
        int total = from[next[i]];
        for (int k = 0; k < rounds; k++)
            total = (total * 7 + k) % 1000;
        to[i] = total < 0 ? -total : total;
    }
}

/* { dg-profile "indirect.c:8: 3 calls, .*avx.*do not overlap" } */
/* { dg-profile "indirect.c:17: 1 call, avx" } */
PLAIN int main(void)
{
    enum { N = 30000, ENTRIES = 9 * N };
    int *starts = ints(N + 1), *columns = ints(ENTRIES);
    double *values = doubles(ENTRIES), *x = doubles(2 * N);
    for (int i = 0; i <= N; i++)
        starts[i] = 8 * i + abs(starts[i]) % 9;
    for (int e = 0; e < ENTRIES; e++)
        columns[e] = abs(columns[e] * 29);
    multiply(N, starts, columns, values, x, x + N);
    SHOW(x, 2 * N);
    /* Rows that jump back, and then one entry that reaches into the result. */
    starts[100] = 0, starts[N] = 5;
    multiply(N, starts, columns, values, x, x + N);
    SHOW(x, 2 * N);
    columns[8 * (N - 50)] = N + 3;
    multiply(N, starts, columns, values, x, x + N);
    SHOW(x, 2 * N);

    int *tokens = ints(2 * N);
    float *out = floats(N * 33);
    for (int i = 0; i < 2 * N; i++)
        tokens[i] = abs(tokens[i]);
    embed(N, 33, tokens, floats(1000 * 33), out);
    SHOW(out, N * 33);
    follow(N, 20, tokens, columns, tokens + N);
    follow(N, 20, tokens, columns, tokens + 1);
    SHOW(tokens, 2 * N);
}
