/* An ordinary program: it smooths a picture, then multiplies the result by itself. */
#include <stdio.h>
#include <stdlib.h>

static void smooth(int n, const double *in, double *out)
{
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            out[y * n + x] = 0.25 * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] +
                                     in[(y + 1) * n + x]);
}

static void multiply(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1200;
    double *a = calloc((size_t)n * n, sizeof *a), *b = calloc((size_t)n * n, sizeof *b);
    for (int i = 0; i < n * n; i++)
        a[i] = i % 251 / 250.0;

    for (int step = 0; step < 50; step++) {
        smooth(n, a, b);
        smooth(n, b, a);
    }
    multiply(n, a, a, b);

    for (int i = 0; i < n; i++)
        printf("%a\n", b[i * n + (i * 7) % n]);
    free(a);
    free(b);
    return 0;
}
