/* Arrays, structures and calls that only move memory do not keep a nest from being lifted. */
/* { dg-do run } */
#include "../lib/data.h"

#include <string.h>

struct point {
    char tag;
    double x, y, z;
};

__attribute__((noinline)) static struct point between(struct point a, struct point b, double t)
{
    a.x += t * (b.x - a.x);
    a.y += t * (b.y - a.y);
    a.z += t * (b.z - a.z);
    return a;
}

KERNEL static void smooth(int n, const struct point *in, struct point *out)
{
    for (int i = 0; i < n - 2; i++) /* { dg-optimized "threaded" } */
        out[i] = between(between(in[i], in[i + 1], 0.5), in[i + 2], 0.25);
}

__attribute__((noinline)) static void sort(int count, float *values)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            float larger = values[j - 1];
            values[j - 1] = values[j];
            values[j] = larger;
        }
}

KERNEL static void medians(int n, int width, const float *x, float *y)
{
    for (int i = 0; i + width <= n; i++) { /* { dg-optimized "threaded" } */
        float window[width];
        memcpy(window, x + i, width * sizeof *x);
        sort(width, window);
        y[i] = window[width / 2];
    }
}

KERNEL static void pad_rows(size_t rows, size_t n, int byte, const int *in, int *out)
{
    for (size_t i = 0; i < rows; i++) { /* { dg-optimized "threaded, vectorised" } */
        memset(out + 2 * i * n, byte, n * sizeof *out);
        for (size_t j = 0; j < n; j++)
            out[(2 * i + 1) * n + j] = in[i * n + j] * 3;
    }
}

KERNEL static void shift_rows(int rows, int n, int by, double *x)
{
    for (int i = 0; i < rows; i++) { /* { dg-optimized "threaded" } */
        memmove(x + i * n + 2 + by, x + i * n + 2, (n - 4) * sizeof *x);
        for (int j = 0; j < n; j++)
            x[i * n + j] *= 2;
    }
}

KERNEL static void drop_first(int rows, int n, double *x)
{
    for (int i = 0; i < rows; i++) { /* { dg-optimized "threaded" } */
        double first = x[i * n];
        memmove(x + i * n, x + i * n + 1, (n - 1) * sizeof *x);
        x[i * n + n - 1] = first * first;
    }
}

/* The array is still alive after the nest, and only a pointer says so. */
KERNEL static void show_first_large(int rows, int n, const double *x, double *y)
{
    for (int i = 0; i < rows; i++) {
        double pair[2] = {x[i], x[i + 1]};
        const double *larger = pair + (pair[1] > pair[0]);
        for (int j = 0; j < n; j++)
            y[i * n + j] += *larger;
        if (*larger > 0.9) {
            SHOW(larger, 1);
            return;
        }
    }
}

/* { dg-profile "temporaries.c:66: 1 call, avx" } */
/* { dg-profile "temporaries.c:22: 1 call, avx" } */
/* { dg-profile "temporaries.c:38: 1 call, avx" } */
/* { dg-profile "temporaries.c:48: 1 call, avx" } */
/* { dg-profile "temporaries.c:57: .*memmove need not copy backwards" } */
PLAIN int main(void)
{
    struct point *out = calloc(9000, sizeof *out);
    smooth(9000, (void *)doubles(36000), out);
    for (int i = 0; i < 9000; i += 500)
        printf("%d %a %a %a\n", out[i].tag, out[i].x, out[i].y, out[i].z);

    float *y = floats(20000);
    medians(20000, 7, floats(20000), y);
    SHOW(y, 20000);

    int *padded = ints(2 * 300 * 101);
    pad_rows(300, 101, 0x1a5, ints(300 * 101), padded);
    SHOW(padded, 2 * 300 * 101);

    double *x = doubles(200 * 300);
    drop_first(200, 300, x);
    show_first_large(20, 3000, (double[21]){0, 0.5, 0.1, 0.95}, x);
    shift_rows(200, 300, 2, x);
    SHOW(x, 200 * 300);
}
