/* Away from the edges, windows need no clamps, wraps or tests. */
/* { dg-do run } */
#include "../lib/data.h"

static int clamp(int v, int low, int high)
{
    return v < low ? low : v > high ? high : v;
}

KERNEL static void clamped(int n, int channels, int r, const float *x, float *y)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "split, threaded, vectorised" } */
        for (int c = 0; c < channels; c++) {
            float sum = 0;
            for (int k = -r; k <= r; k++)
                sum += x[clamp(i + k, 0, n - 1) * channels + c];
            y[i * channels + c] = sum;
        }
}

KERNEL static void periodic(int n, int channels, int r, const float *x, float *y)
{
    n *= channels;
    for (int i = 0; i < n; i++) /* { dg-optimized "split, threaded, vectorised" } */
        y[i] = x[(i + n - 1) % n] - x[i] + x[(i + r) % n];
}

KERNEL static void reflected(int n, int step, int r, const float *x, float *y)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "split, threaded, vectorised" } */
        float sum = 0;
        for (int k = -r; k <= r; k++) {
            int at = i + k < 0 ? -(i + k) : i + k;
            if (at < n)
                sum += x[at] * step;
        }
        y[i] = sum;
    }
}

KERNEL static void clipped(int n, int step, int r, const float *x, float *y)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "split, threaded, vectorised" } */
        float sum = step;
        for (int k = i - r < 0 ? 0 : i - r; k < (i + r < n ? i + r : n); k++)
            sum += x[k];
        y[i] = sum;
    }
}

/* { dg-profile "interior.c:12: [0-9]+ calls, avx" } */
/* { dg-profile "interior.c:24: [0-9]+ calls, avx" } */
/* { dg-profile "interior.c:30: [0-9]+ calls, avx" } */
/* { dg-profile "interior.c:43: [0-9]+ calls, avx" } */
PLAIN int main(void)
{
    void (*const kernels[])(int, int, int, const float *, float *) = {clamped, periodic, reflected,
                                                                      clipped};
    const int sizes[][2] = {{9001, 4}, {9001, 0}, {101, 2}, {100, 2}, {1000, 600}, {3, 2}, {0, 1}};
    float *x = floats(27003), *y = floats(27003);
    for (int i = 0; i < 4 * 7; i++) {
        kernels[i / 7](sizes[i % 7][0], 3, sizes[i % 7][1], x, y);
        SHOW(y, 27003);
    }
}
