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

KERNEL static void checked(int n, int width, const int *tokens, const float *table, float *out)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "threaded, vectorised" } */
        if (tokens[i] < 0)
            exit(0);
        for (int j = 0; j < width; j++)
            out[i * width + j] = 3 * table[tokens[i] * width + j];
    }
}

KERNEL static void decoded(int count, int h, int w, const float *x, float *y)
{
    for (int t = 0; t < count * h * w; t++) /* { dg-optimized "threaded" } */
        y[(t / (h * w) * w + t % w) * h + t / w % h] = x[t] + t % w;
}

KERNEL static void ragged(int n, int w, const float *x, float *y)
{
    for (int t = 0; t < n; t++) /* { dg-optimized "threaded, vectorised" } */
        y[t] = x[t % w] * x[t / w];
}

KERNEL static void until_zero(int rows, int n, const int *x, int *y)
{
    for (int i = 0; i < rows; i++) /* { dg-optimized "threaded" } */
        for (int j = 0; j < n && x[i * n + j]; j++)
            y[i * n + j] += x[i * n + j];
}

KERNEL static void bin(int n, int bins, const float *x, int *counts, int *fixed)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "histogram, threaded" } */
        int at = x[i] * 2 * bins;
        if (at >= 0 && at < bins)
            counts[at]++;
        if (at >= 0 && at < 10)
            fixed[at] += 2;
    }
}

static float *result;

PLAIN static void show_result(void)
{
    SHOW(result, 30000 * 33);
}

/* { dg-profile "indirect.c:56: 1 call, avx" } */
/* { dg-profile "indirect.c:63: 1 call, avx" } */
/* { dg-profile "indirect.c:34: 2 calls, avx.*'exit' is not called" } */
/* { dg-profile "indirect.c:44: 1 call, avx" } */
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
    decoded(7, 30, 101, floats(7 * 30 * 101), out);
    ragged(N, 301, floats(301), out + N);
    SHOW(out, N * 33);
    checked(N, 33, tokens, floats(1000 * 33), out);
    SHOW(out, N * 33);
    follow(N, 20, tokens, columns, tokens + N);
    follow(N, 20, tokens, columns, tokens + 1);
    SHOW(tokens, 2 * N);

    int *sums = ints(ENTRIES + 110);
    until_zero(9000, 30, ints(ENTRIES), sums);
    bin(N * 33, 100, floats(N * 33), sums + ENTRIES, sums + ENTRIES + 100);
    SHOW(sums, ENTRIES + 110);

    /* The program ends part-way, with exactly the earlier rows written. */
    tokens[N / 2] = -1;
    result = out;
    atexit(show_result);
    checked(N, 33, tokens, floats(1000 * 33), out);
    return 1;
}
