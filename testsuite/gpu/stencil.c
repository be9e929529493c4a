/* A stencil on the GPU. Its arrays move once, however many steps there are. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void diffuse(int steps, int n, float rate, float u[n][n], float v[n][n])
{
    for (int t = 0; t < steps; t++) { /* { dg-optimized "offloadable" } */
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++)
                v[j][i] = u[j][i] + rate * (u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i]);
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n - 1; i++)
                u[j][i] = v[j][i] / (float)(t + 2);
    }
}

/* In: both interiors, 4 * 38 * 38 bytes each, and four edges. Out: both interiors. */
/* { dg-profile "stencil.c:7: 1 call, cuda, .* 6 launches, .*\\(12160 in, 11552 out\\)" } */
PLAIN int main(void)
{
    float *u = floats(40 * 40), *v = floats(40 * 40);
    diffuse(3, 40, 0.1f, (void *)u, (void *)v);
    SHOW(u, 40 * 40);
    SHOW(v, 40 * 40);
}
