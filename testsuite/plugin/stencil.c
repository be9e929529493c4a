/* A stencil inside a time loop that swaps its arrays. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static double *diffuse(int steps, int rows, int columns, double *u, double *next)
{
    for (int t = 0; t < steps; t++) {      /* { dg-missed "inner loops need guards" } */
        for (int j = 1; j < rows - 1; j++) /* { dg-optimized "threaded, vectorised" } */
            for (int i = 1; i < columns - 1; i++) {
                int c = j * columns + i;
                next[c] = 0.25 * (u[c - 1] + u[c + 1] + u[c - columns] + u[c + columns]);
            }
        double *old = u;
        u = next;
        next = old;
    }
    return u;
}

KERNEL static void relax(int rows, int columns, double *u)
{
    for (int j = 1; j < rows - 1; j++) /* { dg-optimized "wavefront" } */
        for (int i = 1; i < columns - 1; i++)
            u[j * columns + i] = 0.5 * (u[j * columns + i - 1] + u[(j - 1) * columns + i]);
}

/* { dg-profile "stencil.c:8: 5 calls, avx[0-9]+ x2 threads" } */
PLAIN int main(void)
{
    double *u = diffuse(5, 601, 503, doubles(601 * 503), doubles(601 * 503));
    SHOW(u, 601 * 503);
    relax(601, 503, u);
    SHOW(u, 601 * 503);
}
