/* The ways to write a counted loop, and the values that leave one. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static float *walking(float *to, const float *from, const float *end)
{
    while (from != end) /* { dg-optimized "vectorised" } */
        *to++ = *from++ * 3;
    return to;
}

KERNEL static int at_least_once(int n, float *x)
{
    int i = 0;
    do
        x[i] += 1;
    while (++i < n); /* { dg-optimized "vectorised" } */
    return i;
}

KERNEL static void downward(size_t n, float *x)
{
    for (size_t i = n; i-- > 0;) /* { dg-optimized "threaded" } */
        x[i] *= x[i];
}

KERNEL static long strided(long n, long step, float *x)
{
    long i;
    for (i = 0; i < n; i += step) /* { dg-optimized "threaded" } */
        x[i] -= 2;
    return i;
}

KERNEL static void two_tests(unsigned rows, unsigned n, unsigned most, float *x)
{
    for (unsigned i = 0; i < rows; i++) /* { dg-optimized "threaded, vectorised" } */
        for (unsigned j = 0; j < n && j < most; j++)
            x[i * n + j] += (float)(i + j);
}

KERNEL static int searching(int n, float *x)
{
    int i = 0;
    for (; i < n && x[i] < 50; i++) /* { dg-missed "when it ends depends on 'x'" } */
        x[i] = 0;
    return i;
}

struct image {
    int width, height;
    unsigned char *pixels;
};

KERNEL static void invert(struct image *image)
{
    for (int y = 0; y < image->height; y++) /* { dg-optimized "threaded, vectorised" } */
        for (int x = 0; x < image->width; x++)
            image->pixels[y * image->width + x] ^= 0x5a;
}

PLAIN int main(void)
{
    float *x = floats(90000), *y = floats(90000);
    for (int n = 0; n < 300; n += 37) {
        printf("%d\n", (int)(walking(y, x, x + n * n) - y));
        printf("%d\n", at_least_once(n * n, y));
        downward(n * n, y);
        printf("%ld\n", strided(n * n, 1 + n % 3, y));
        two_tests(n, n, 100, y);
        SHOW(y, 90000);
        printf("%d\n", searching(n * n, y));
        invert(&(struct image){n, n, n ? (unsigned char *)y : NULL});
        SHOW(y, 90000);
        y = floats(90000);
    }
}
