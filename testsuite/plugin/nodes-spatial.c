/* Windows over images of n rows, m columns and c channels, with f filters of side k. */
/* { dg-do run } */
#include "../lib/kernels.h"

#define SIZES                                                                                      \
    const int rows = (n + 2 * pad - k) / stride + 1, columns = (m + 2 * pad - k) / stride + 1
#define OUTSIDE(row, column) ((row) < 0 || (row) >= n || (column) < 0 || (column) >= m)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

CASE()
{
    SIZES;
    FOR (o, f) /* { dg-optimized "direct" } { dg-node "tensor.conv" } */
        FOR (i, rows)
            FOR (j, columns) {
                float sum = b[o];
                FOR (l, c)
                    FOR (u, k)
                        FOR (v, k) {
                            int row = i * stride + u - pad, column = j * stride + v - pad;
                            if (!OUTSIDE(row, column))
                                sum += x[(l * n + row) * m + column] *
                                       w[((o * c + l) * k + u) * k + v];
                        }
                y[(o * rows + i) * columns + j] = sum > 0 ? sum : 0;
            }
}

CASE()
{
    SIZES;
    FOR (i, rows) /* { dg-optimized "direct" } { dg-node "tensor.conv" } */
        FOR (j, columns) {
            int top = i * stride - pad, left = j * stride - pad;
            FOR (o, f) {
                float sum = 0;
                for (int u = MOST(0, -top); u < LEAST(k, n - top); u++)
                    for (int v = MOST(0, -left); v < LEAST(k, m - left); v++)
                        FOR (l, c)
                            sum += x[((top + u) * m + left + v) * c + l] *
                                   w[((u * k + v) * c + l) * f + o];
                *y++ = sum;
            }
        }
}

CASE()
{
    FOR (o, f) /* { dg-optimized "direct.*fused" } { dg-node "tensor.conv" } */
    {
        FOR (i, n * m)
            y[o * n * m + i] = b[o];
        FOR (l, c)
            FOR (u, k)
                FOR (v, k)
                    FOR (i, n)
                        FOR (j, m)
                            if (!OUTSIDE(i + u * stride - pad, j + v * stride - pad))
                                y[(o * n + i) * m + j] +=
                                    x[(l * n + i + u * stride - pad) * m + j + v * stride - pad] *
                                    w[((o * c + l) * k + u) * k + v];
        FOR (i, n * m)
            y[o * n * m + i] = y[o * n * m + i] > 0 ? y[o * n * m + i] : 0;
    }
}

CASE()
{
    FOR (o, f) /* { dg-optimized "direct" } { dg-node "tensor.conv" } */
        FOR (l, c)
            FOR (j, m)
                FOR (v, k)
                    if (j >= v + pad)
                        y[o * m + j] += x[l * m + j - v - pad] * w[(o * c + l) * k + v];
}

CASE()
{
    FOR (o, f) /* { dg-optimized "direct" } { dg-node "tensor.conv" } */
        FOR (h, c)
            FOR (i, n)
                FOR (j, m) {
                    double sum = 0;
                    FOR (r, 2)
                        FOR (u, k)
                            FOR (v, k)
                                sum += (double)x[((h + r) * (n + k) + i + u) * (m + k) + j + v] *
                                       w[((o * 2 + r) * k + u) * k + v];
                    y[((o * c + h) * n + i) * m + j] = (float)sum;
                }
}

CASE()
{
    SIZES;
    FOR (l, c) /* { dg-optimized "depthwise" } { dg-node "tensor.conv" } */
        FOR (i, rows)
            FOR (j, columns) {
                float sum = b[l];
                FOR (u, k)
                    FOR (v, k) {
                        int row = i * stride + u - pad, column = j * stride + v - pad;
                        if (OUTSIDE(row, column))
                            continue;
                        sum += x[(l * n + row) * m + column] * w[(l * k + u) * k + v];
                    }
                y[(l * rows + i) * columns + j] = sum;
            }
}

CASE()
{
    SIZES;
    FOR (o, f) /* { dg-optimized "im2row" } { dg-node "tensor.conv" } */
        FOR (i, rows)
            FOR (j, columns) {
                float sum = 0;
                FOR (l, c)
                    FOR (u, k)
                        FOR (v, k) {
                            int row = i * stride + u - pad, column = j * stride + v - pad;
                            float pixel = OUTSIDE(row, column) ? 0 : x[(l * n + row) * m + column];
                            sum += pixel * w[((o * c + l) * k + u) * k + v];
                        }
                y[(o * rows + i) * columns + j] = sum;
            }
}

CASE()
{
    FOR (i, n) /* { dg-optimized "im2row" } { dg-node "tensor.conv" } */
        FOR (j, m)
            FOR (o, f) {
                float sum = b[o];
                FOR (u, k)
                    FOR (v, k)
                        FOR (l, c)
                            sum += x[(LEAST(i + u, n - 1) * m + LEAST(j + v, m - 1)) * c + l] *
                                   w[((o * k + u) * k + v) * c + l];
                y[(i * m + j) * f + o] = sum;
            }
}

CASE()
{
    FOR (o, f) /* { dg-optimized "gemm" } { dg-node "tensor.conv" } */
        FOR (i, n)
            FOR (j, m) {
                float sum = b[o];
                FOR (l, c)
                    sum += x[(l * n + i) * m + j] * w[o * c + l];
                y[(o * n + i) * m + j] = tanhf(sum);
            }
}

CASE()
{
    FOR (o, f) /* { dg-no-node "tensor.conv" } */
        FOR (j, m) {
            float sum = 0;
            FOR (v, k)
                sum += x[j + v] + w[o * k + v];
            y[o * m + j] = sum;
        }
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.transposed_conv" } */
        FOR (j, m)
            FOR (o, f)
                FOR (v, k)
                    y[o * (2 * m + k) + 2 * j + v] += x[l * m + j] * w[(l * f + o) * k + v];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.transposed_conv" } */
        FOR (j, m) {
            float pixel = x[i * m + j];
            FOR (u, k)
                FOR (v, k)
                    y[(i * stride + u) * (m * stride + k) + j * stride + v] += pixel * w[u * k + v];
        }
}

CASE()
{
    FOR (o, f) /* { dg-node "tensor.transposed_conv" } */
        FOR (j, m * stride) {
            float sum = 0;
            FOR (l, c)
                FOR (v, k)
                    if (j >= v && (j - v) % stride == 0)
                        sum += x[l * m + (j - v) / stride] * w[(l * f + o) * k + v];
            y[o * m * stride + j] = sum;
        }
}

CASE()
{
    FOR (j, m) /* { dg-no-node "tensor.transposed_conv" } */
        FOR (v, k)
            y[j * stride + v] += x[j] + w[v];
}

CASE()
{
    SIZES;
    FOR (l, c) /* { dg-optimized "depthwise" } { dg-node "tensor.max_pooling" } */
        FOR (i, rows)
            FOR (j, columns) {
                float most = -9;
                FOR (u, k)
                    FOR (v, k) {
                        int row = i * stride + u - pad, column = j * stride + v - pad;
                        if (!OUTSIDE(row, column) && x[(l * n + row) * m + column] > most)
                            most = x[(l * n + row) * m + column];
                    }
                y[(l * rows + i) * columns + j] = most;
            }
}

CASE()
{
    FOR (i, n / k) /* { dg-node "tensor.max_pooling" } */
        FOR (j, m / k)
            FOR (l, c) {
                float most = -9;
                FOR (u, k)
                    FOR (v, k)
                        most = fmaxf(most, x[((i * k + u) * m + j * k + v) * c + l]);
                *y++ = most;
            }
}

CASE()
{
    FOR (j, m) { /* { dg-node "tensor.max_pooling" } */
        float most = -9;
        for (int v = MOST(j - pad, 0); v < LEAST(j - pad + k, m); v++)
            most = x[v] > most ? x[v] : most;
        y[j] = most;
    }
}

CASE()
{
    FOR (l, c) { /* { dg-no-node "tensor.max_pooling" } */
        float most = -9;
        FOR (i, n)
            FOR (j, m)
                most = fmaxf(most, x[(l * n + i) * m + j]);
        y[l] = most;
    }
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.average_pooling" } */
        FOR (i, n / 2)
            FOR (j, m / 2) {
                float sum = 0;
                FOR (u, k)
                    FOR (v, k)
                        sum += x[(l * n + 2 * i + u) * m + 2 * j + v];
                *y++ = sum / (float)(k * k);
            }
}

CASE()
{
    SIZES;
    FOR (i, rows) /* { dg-node "tensor.average_pooling" } */
        FOR (j, columns)
            FOR (l, c) {
                float sum = 0;
                FOR (u, k)
                    FOR (v, k)
                        if (!OUTSIDE(i * stride + u - pad, j * stride + v - pad))
                            sum += x[((i * stride + u - pad) * m + j * stride + v - pad) * c + l];
                y[(i * columns + j) * c + l] = sum * alpha;
            }
}

CASE()
{
    FOR (v, k) /* { dg-node "tensor.average_pooling" } */
        FOR (j, m)
            y[j] += x[j + v] / (float)k;
}

CASE()
{
    FOR (j, m) { /* { dg-no-node "tensor.average_pooling" } */
        float sum = 0;
        FOR (v, k)
            sum += x[j + v] * w[v];
        y[j] = sum / (float)k;
    }
}

CASE()
{
    FOR (i, 2 * n) /* { dg-node "tensor.upsample_bilinear2d" } */
        FOR (j, 2 * m) {
            float row = (float)i * alpha, column = (float)j * alpha;
            int top = (int)row, left = (int)column;
            float down = row - (float)top, across = column - (float)left;
            y[i * 2 * m + j] =
                (1 - down) * ((1 - across) * x[top * m + left] + across * x[top * m + left + 1]) +
                down *
                    ((1 - across) * x[(top + 1) * m + left] + across * x[(top + 1) * m + left + 1]);
        }
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.upsample_bilinear2d" } */
        FOR (i, 2 * n) {
            int top = i / 2, bottom = LEAST(top + 1, n - 1);
            FOR (j, 2 * m) {
                int left = j / 2, right = LEAST(left + 1, m - 1);
                const float *above = x + (l * n + top) * m, *below = x + (l * n + bottom) * m;
                float across = (float)(j % 2) / 2,
                      high = above[left] + across * (above[right] - above[left]),
                      low = below[left] + across * (below[right] - below[left]);
                *y++ = high + (float)(i % 2) / 2 * (low - high);
            }
        }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.upsample_bilinear2d" } */
        FOR (j, m)
            FOR (l, c) {
                float u = (float)i * alpha, v = (float)j * alpha;
                int top = (int)u, left = (int)v;
                const float *corner = x + (top * m + left) * c + l;
                u -= (float)top;
                v -= (float)left;
                y[(i * m + j) * c + l] = corner[0] * (1 - u) * (1 - v) + corner[c] * (1 - u) * v +
                                         corner[m * c] * u * (1 - v) + corner[(m + 1) * c] * u * v;
            }
}

CASE()
{
    FOR (i, 2 * n) /* { dg-no-node "tensor.upsample_bilinear2d" } */
        FOR (j, 2 * m)
            y[i * 2 * m + j] = alpha * x[i / 2 * m + j / 2];
}

CASE()
{
    FOR (o, f) /* { dg-optimized "direct" } { dg-node "tensor.transposed_conv" } */
        FOR (l, c)
            FOR (i, n)
                FOR (u, k)
                    FOR (v, k)
                        FOR (j, m) {
                            int row = i * stride + u - pad, column = j * stride + v - pad;
                            if (!OUTSIDE(row, column))
                                y[(o * n + row) * m + column] +=
                                    x[(l * n + i) * m + j] * w[((l * f + o) * k + u) * k + v];
                        }
}

CASE()
{
    for (size_t o = 0; o < (size_t)f; o++) /* { dg-optimized "direct" } { dg-node "tensor.conv" } */
        for (size_t i = 0; i < (size_t)n; i++)
            FOR (j, m) {
                float sum = 0;
                FOR (l, c)
                    for (size_t u = 0; u < (size_t)k; u++)
                        for (int v = -1; v <= 1; v++)
                            if (i + u - pad < (size_t)n && (unsigned)(j + v) < (unsigned)m)
                                sum += x[((size_t)l * n + i + u - pad) * m + j + v] *
                                       w[((o * c + l) * k + u) * 3 + v + 1];
                y[(o * n + i) * m + j] = sum;
            }
}
