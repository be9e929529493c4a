/* Arrays that live for one iteration do not tie the iterations together; others do. */
/* { dg-do run } */
#include "../lib/data.h"

static const int mirror[3] = {2, 1, 0};
static const float weight[3] = {0.25f, 0.5f};

KERNEL static void mix(int n, const int *skip, float (*pixels)[3])
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "threaded" } */
        float old[3];
        for (int c = 0; c < 3; c++)
            old[c] = pixels[i][c];
        if (skip[i] > 500)
            continue;
        for (int c = 0; c < 3; c++)
            pixels[i][c] = old[mirror[c]] * weight[c] + old[c];
    }
}

KERNEL static void delay(int rows, int n, float *x)
{
    for (int r = 0; r < rows; r++) { /* { dg-optimized "threaded" } */
        float history[4];
        for (int k = 0; k < 4; k++)
            history[k] = 0;
        for (int i = 0; i < n; i++) {
            float oldest = history[3];
            for (int k = 3; k > 0; k--)
                history[k] = history[k - 1];
            history[0] = x[r * n + i];
            x[r * n + i] += oldest;
        }
    }
}

KERNEL static float first_large(int n, const float *x, float *y)
{
    for (int i = 0; i < n; i++) { /* { dg-missed "left alone" } */
        float pair[2];
        for (int k = 0; k < 2; k++)
            pair[k] = x[2 * i + k];
        if (pair[0] > 0.999f)
            return pair[i % 2];
        y[i] = pair[1];
    }
    return 0;
}

/* { dg-profile "local-arrays.c:10: 1 call, avx" } */
/* { dg-profile "local-arrays.c:23: 1 call, avx" } */
PLAIN int main(void)
{
    float *x = floats(30000), *y = floats(15000);
    mix(10000, ints(10000), (void *)x);
    delay(100, 300, x);
    printf("%a\n", first_large(15000, x, y));
    SHOW(x, 30000);
    SHOW(y, 15000);
}
