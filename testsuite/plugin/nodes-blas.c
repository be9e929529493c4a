/* Sums of products. */
/* { dg-do run } */
#include "../lib/kernels.h"

CASE()
{
    float sum = 0;
    FOR (i, m) /* { dg-node "blas.dot" } */
        sum += x[i] * w[i];
    *y = sum;
}

CASE()
{
    FOR (i, n) { /* { dg-node "blas.dot" } */
        double sum = 0;
        FOR (j, m)
            sum += (double)x[i * m + j] * w[i * m + j];
        y[i] = (float)sum;
    }
}

CASE()
{
    for (const int *end = at + m; at < end; at++) /* { dg-node "blas.dot" } */
        *bins += at[0] * at[m];
}

CASE()
{
    float sum = 0;
    FOR (i, m) /* { dg-no-node "blas.dot" } */
        sum += x[i] + w[i];
    *y = sum;
}

CASE()
{
    FOR (i, n) { /* { dg-node "blas.gemv" } */
        float sum = b[i];
        FOR (j, m)
            sum += w[i * m + j] * x[j];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "blas.gemv" } */
        FOR (j, m)
            y[j] += alpha * x[i] * w[i * m + j];
}

CASE()
{
    FOR (i, n) { /* { dg-node "blas.gemv" } */
        int sum = 0;
        FOR (j, i)
            sum -= at[i * n + j] * at[j];
        bins[i] = sum;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "blas.gemv" } */
        float sum = 0;
        FOR (j, m)
            sum += w[i * m + j] * x[i * m + j];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.matmul" } */
        FOR (j, m) {
            float sum = 0;
            FOR (l, f)
                sum += x[i * f + l] * w[l * m + j];
            y[i * m + j] = sum;
        }
}

CASE()
{
    FOR (l, f) /* { dg-node "tensor.matmul" } */
        FOR (i, n) {
            float a = x[l * n + i];
            FOR (j, m)
                y[i * m + j] += a * w[j * f + l];
        }
}

CASE()
{
    FOR (s, c) /* { dg-node "tensor.matmul" } */
        FOR (i, n) {
            const float *row = x + (s * n + i) * f;
            FOR (j, m) {
                float sum = b[j];
                FOR (l, f)
                    sum += row[l] * w[j * f + l];
                *y++ = sum;
            }
        }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.matmul" } */
        FOR (j, m)
            y[i * m + j] *= alpha - 0.25f;
        FOR (l, f)
            FOR (j, m)
                y[i * m + j] += x[i * f + l] * w[l * m + j];
    }
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.matmul" } */
        FOR (j, m) {
            float sum = 0;
            FOR (l, f)
                sum += x[i * f + l] * w[i * f + l] + b[j];
            y[i * m + j] = sum;
        }
}

CASE()
{
    FOR (s, c) /* { dg-node "blas.batched_gemm" } */
        FOR (i, n)
            FOR (j, m) {
                float sum = 0;
                FOR (l, f)
                    sum += x[(s * n + i) * f + l] * w[(s * f + l) * m + j];
                y[(s * n + i) * m + j] = sum;
            }
}

CASE()
{
    FOR (i, n) /* { dg-node "blas.batched_gemm" } */
        FOR (s, c)
            FOR (l, f)
                FOR (j, m)
                    y[(i * c + s) * m + j] += x[(i * c + s) * f + l] * w[(l * c + s) * m + j];
}

CASE()
{
    FOR (s, c) { /* { dg-node "blas.batched_gemm" } */
        FOR (j, m)
            FOR (i, n)
                FOR (l, f)
                    y[j * n + i] -= x[l * n + i] * w[j * f + l];
        x += n * f;
        w += m * f;
        y += n * m;
    }
}

CASE()
{
    FOR (s, c) /* { dg-no-node "blas.batched_gemm" } */
        FOR (i, n)
            FOR (j, m) {
                float sum = 0;
                FOR (l, f)
                    sum += x[(s * n + i) * f + l] * w[l * m + j];
                y[(s * n + i) * m + j] = sum;
            }
}

CASE()
{
    FOR (i, n) /* { dg-node "blas.einsum" } */
        FOR (j, m) {
            float sum = 0;
            FOR (s, c)
                FOR (l, f)
                    sum += x[(i * c + s) * f + l] * w[(s * f + l) * m + j];
            y[i * m + j] = sum;
        }
}

CASE()
{
    FOR (s, c) /* { dg-node "blas.einsum" } */
        FOR (i, n)
            FOR (l, f)
                FOR (j, m)
                    y[i * m + j] += x[(s * n + i) * f + l] * w[(l * c + s) * m + j];
}

CASE()
{
    FOR (i, n) /* { dg-node "blas.einsum" } */
        FOR (s, c)
            FOR (j, f)
                FOR (r, k)
                    FOR (l, m)
                        y[((i * f + j) * c + s) * k + r] +=
                            x[(i * c + s) * m + l] * w[(j * k + r) * m + l];
}

CASE()
{
    FOR (i, n) { /* { dg-node "blas.einsum" } */
        float sum = 0;
        FOR (j, m)
            FOR (l, f)
                sum += x[i * m + j] * w[j * f + l] * b[i * f + l];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, n) /* { dg-no-node "blas.einsum" } */
        FOR (j, m) {
            float sum = 1;
            FOR (s, c)
                FOR (l, f)
                    sum *= x[(i * c + s) * f + l] + w[(s * f + l) * m + j];
            y[i * m + j] = sum;
        }
}

/* Nests that follow one another share a region where that fuses them. */
CASE()
{
    FOR (i, n * m) /* { dg-optimized "gemm, fused" } */
        y[i] = alpha;
    FOR (i, n) /* { dg-node "tensor.matmul" } */
        FOR (l, f)
            FOR (j, m)
                y[i * m + j] += x[i * f + l] * w[l * m + j];
    FOR (i, n) /* { dg-node "tensor.bias_add" } */
        FOR (j, m)
            y[i * m + j] += b[j];
    FOR (i, n * m) /* { dg-node "tensor.relu" } */
        y[i] = y[i] > 0 ? y[i] : 0;
}

CASE()
{
    FOR (i, n * m) /* { dg-bogus "fused" } */
        y[i] = x[i] + 1;
    FOR (i, n * m)
        t[i] = y[n * m - 1 - i] * 2;
    FOR (i, n * m)
        y[i] = t[i + 1] + y[i];
}
