/* Vectors around calls of the maths library keep its results, its errno and its flags. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

KERNEL static void extremes(int n, const float *a, const float *b, float *least, float *most)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "vectorised" } */
        least[i] = fminf(a[i], b[i]);
        most[i] = fmaxf(a[i], b[i]);
    }
}

KERNEL static void rounded(int n, const float *a, float *out)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        out[i] = (a[i] - floorf(a[i] * 7)) / (a[i] * a[i] + 2);
}

/* One call that can give either error: the last iteration that fails decides. */
KERNEL static void logarithms(int n, const float *a, const float *b, float *out)
{
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            out[i] = logf(a[i]) / (b[i] + 1);
}

/* Two calls with different errors, which lanes would reorder. */
KERNEL static void both_errors(int n, const float *a, const float *b, float *out)
{
    for (int i = 0; i < n; i++) /* { dg-bogus "vectorised" } */
        out[i] = sqrtf(a[i]) / (expf(b[i]) + 1);
}

PLAIN static void show_numbers(float *values, int n)
{
    for (int i = 0; i < n; i++)
        values[i] = isnan(values[i]) ? NAN : values[i];
    SHOW(values, n);
}

PLAIN int main(void)
{
    enum { N = 4096 };
    static const float special[] = {0.0f, -0.0f, NAN, INFINITY, -INFINITY, 1, -1};
    enum { KINDS = sizeof special / sizeof *special };
    float *a = floats(N), *b = floats(N), *out = floats(N), *more = floats(N);
    rounded(N, a, out);
    SHOW(out, N);
    for (int i = 0; i < KINDS * KINDS; i++) {
        a[3 * i] = special[i / KINDS];
        b[3 * i] = special[i % KINDS];
    }
    extremes(N, a, b, out, more);
    show_numbers(out, N);
    show_numbers(more, N);
    for (int last = 0; last < 2; last++) {
        for (int i = 0; i < N; i++)
            a[i] = b[i] = 1;
        a[N - 2 - last] = 0;
        a[N - 3 + last] = -1;
        a[N - 1] = b[N - 1] = -1;
        logarithms(N, a, b, out);
        show_numbers(out, N);
        a[N - 1] = 1;
        b[N - 2 - last] = 1000;
        both_errors(N, a, b, out);
        show_numbers(out, N);
    }
    return 0;
}
