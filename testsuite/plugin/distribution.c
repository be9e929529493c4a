/* A nest that writes several arrays is split where that frees its loops. */
/* { dg-do run } */
#include "../lib/data.h"

KERNEL static void backward(int batch, int outs, int ins, int relu, float *grad, float *x, float *w,
                            float *dw, float *dx)
{
    for (int s = 0; s < batch; s++) /* { dg-optimized "gemm" } */
        for (int o = 0; o < outs; o++) {
            float g = grad[s * outs + o];
            if (relu && g < 0)
                g = 0;
            for (int i = 0; i < ins; i++) {
                dw[o * ins + i] += g * x[s * ins + i];
                if (dx)
                    dx[s * ins + i] += g * w[o * ins + i];
            }
        }
}

KERNEL static void feedback(int n, float *a, float *s, float *q)
{
    for (int i = 0; i < n; i++) /* { dg-optimized "wavefront" } */
        for (int j = 0; j < n; j++) {
            s[j] += q[i] * a[i * n + j];
            q[i] += s[j] * 0.001f;
        }
}

KERNEL static void normal_equations(int n, const float *a, const float *x, float *t, float *y)
{
    for (int i = 0; i < n; i++) { /* { dg-optimized "tiled, threaded, vectorised" } */
        for (int j = 0; j < n; j++)
            t[i] += a[i * n + j] * x[j];
        for (int j = 0; j < n; j++)
            y[j] += a[i * n + j] * t[i];
    }
}

/* The first loop reads what the second wrote for the row before. */
KERNEL static void projections(int n, const float *a, float *t, float *y)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            t[i] += a[i * n + j] * y[j];
        for (int j = 0; j < n; j++)
            y[j] -= a[i * n + j] * t[i] / n;
    }
}

/* { dg-profile "3 calls, avx.*\\(2\\), original \\(1\\)" } */
PLAIN int main(void)
{
    enum { N = 70, CELLS = N * N };
    float *grad = floats(CELLS), *x = floats(CELLS), *w = floats(CELLS);
    float *dw = floats(CELLS), *dx = floats(CELLS);
    backward(N, N - 1, N - 2, 1, grad, x, w, dw, dx);
    backward(N, N - 1, N - 2, 0, grad, x, w, dw, NULL);
    backward(N, N - 1, N - 2, 1, grad, x, w, dw, x);
    feedback(N, w, dw, dx);
    normal_equations(N, grad, w, x, dx);
    projections(N, grad, x, dx);
    SHOW(dw, CELLS);
    SHOW(dx, CELLS);
    SHOW(x, CELLS);
}
