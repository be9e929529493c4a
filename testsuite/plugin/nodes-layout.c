/* The nodes that only move elements. */
/* { dg-do run } */
#include "../lib/kernels.h"

CASE()
{
    FOR (i, n * m) /* { dg-node "stdlib.memcpy" } */
        y[i] = x[i];
}

CASE()
{
    for (int left = n * m; left > 0; left--) /* { dg-node "stdlib.memcpy" } */
        *y++ = *x++;
}

CASE()
{
    for (long i = m - 1; i >= 0; i--) /* { dg-node "stdlib.memcpy" } */
        y[i + pad] = x[i];
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.memcpy" } */
        memcpy(y + i * m, x + at[i] * m, sizeof *y * m);
        y[i * m] += 1;
    }
}

CASE()
{
    FOR (i, m) /* { dg-no-node "stdlib.memcpy" } */
        y[i] = x[2 * i];
}

CASE()
{
    FOR (i, m) /* { dg-node "stdlib.memmove" } */
        y[i] = y[i + 1];
}

CASE()
{
    for (int i = m; i > 0; i--) /* { dg-node "stdlib.memmove" } */
        y[i + 1] = y[i - 1];
}

CASE()
{
    for (float *end = y + m; y < end; y++) /* { dg-node "stdlib.memmove" } */
        *y = y[3];
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.memmove" } */
        memmove(y + i * (m + 1), y + i * (m + 1) + 1, sizeof *y * m);
    }
}

CASE()
{
    FOR (i, m) /* { dg-no-node "stdlib.memmove" } */
        y[i + 1] = y[i];
}

CASE()
{
    FOR (i, n * m) /* { dg-node "stdlib.memset" } */
        y[i] = 0;
}

CASE()
{
    for (int i = m; i-- > 0;) /* { dg-node "stdlib.memset" } */
        bins[i] = -1;
}

CASE()
{
    for (char *byte = (char *)y, *end = byte + m; byte < end;) /* { dg-node "stdlib.memset" } */
        *byte++ = (char)k;
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.memset" } */
        memset(y + i * m, 0, sizeof *y * m);
        y[i * m] = x[i];
    }
}

CASE()
{
    FOR (i, m) /* { dg-no-node "stdlib.memset" } */
        y[i] = 1;
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.copy" } */
        FOR (j, m)
            y[i * m + j] = x[i * (m + pad) + j];
}

CASE()
{
    FOR (i, m) /* { dg-node "tensor.copy" } */
        y[i] = x[2 * i];
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.copy" } */
        const float *from = x + i * m;
        FOR (j, m)
            *y++ = from[j];
    }
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.copy" } */
        FOR (j, m)
            y[i * m + j] = x[j * n + i];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.transpose" } */
        FOR (j, m)
            y[j * n + i] = x[i * m + j];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.transpose" } */
        FOR (j, m)
            FOR (l, c)
                *y++ = x[(l * n + i) * m + j];
}

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.transpose" } */
        y[i] = x[i % n * m + i / n];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.transpose" } */
        FOR (l, c)
            FOR (j, m)
                y[(l * n + i) * m + j] = x[(i * c + l) * m + j];
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.transpose" } */
        FOR (j, m)
            y[i * m + j] = x[i * (m + 1) + j];
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.reshape" } */
        FOR (i, n)
            FOR (j, m)
                *y++ = x[(l * n + i) * (m + pad) + j];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.reshape" } */
        FOR (j, m) {
            int flat = i * m + j;
            y[i * m + j] = x[flat / f * (f + 1) + flat % f];
        }
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.reshape" } */
        FOR (i, n)
            FOR (j, m)
                y[l * (n * m + pad) + i * m + j] = x[(l * n + i) * m + j];
}

CASE()
{
    FOR (l, c) /* { dg-no-node "tensor.reshape" } */
        FOR (i, n)
            FOR (j, m)
                y[(l * n + i) * m + j] = x[(l * m + j) * n + i];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.broadcast" } */
        FOR (j, m)
            y[i * m + j] = b[j];
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.broadcast" } */
        float value = b[i];
        FOR (j, m)
            *y++ = value;
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.broadcast" } */
        y[i] = b[i / m];
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.broadcast" } */
        FOR (j, m)
            y[i * m + j] = b[i + j];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.concat" } */
        FOR (j, m + f)
            y[i * (m + f) + j] = j < m ? x[i * m + j] : w[i * f + j - m];
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.concat" } */
        FOR (j, m)
            y[i * (m + f) + j] = x[i * m + j];
        FOR (j, f)
            y[i * (m + f) + m + j] = w[i * f + j];
    }
}

CASE()
{
    FOR (i, n + m) { /* { dg-node "tensor.concat" } */
        if (i >= n)
            y[i] = w[i - n];
        else
            y[i] = x[i];
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.concat" } */
        FOR (j, m)
            y[i * m + j] = x[i * m + j];
        FOR (j, f)
            t[i * f + j] = w[i * f + j];
    }
}

CASE()
{
    FOR (i, m + 2 * pad) /* { dg-node "tensor.const_padding" } */
        y[i] = i < pad || i >= m + pad ? alpha : x[i - pad];
}

CASE()
{
    FOR (i, n + 2) /* { dg-node "tensor.const_padding" } */
        FOR (j, m + 2) {
            if (i > 0 && i <= n && j > 0 && j <= m)
                y[i * (m + 2) + j] = x[(i - 1) * m + j - 1];
            else
                y[i * (m + 2) + j] = 0;
        }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.const_padding" } */
        FOR (j, m + 2 * pad)
            y[i * (m + 2 * pad) + j] = alpha;
        FOR (j, m)
            y[i * (m + 2 * pad) + pad + j] = x[i * m + j];
    }
}

CASE()
{
    FOR (i, m + 2) /* { dg-no-node "tensor.const_padding" } */
        y[i] = x[i < 1 ? 0 : i > m ? m - 1 : i - 1];
}

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.conditional_copy" } */
        if (at[i])
            y[i] = x[i];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.conditional_copy" } */
        FOR (j, m)
            y[i * m + j] = at[j] > 1 ? x[i * m + j] : w[i * m + j];
}

CASE()
{
    FOR (i, m) { /* { dg-node "tensor.conditional_copy" } */
        if (b[i] < alpha)
            continue;
        y[i] = x[i];
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-no-node "tensor.conditional_copy" } */
        if (at[i])
            y[i] = x[i] + 1;
}

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.index" } */
        y[i] = x[at[i] & 3];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.index" } */
        FOR (j, m)
            y[i * m + j] = x[i * m + at[j]];
}

CASE()
{
    for (const int *end = at + m; at < end;) /* { dg-node "tensor.index" } */
        *y++ = x[2 * (unsigned char)*at++];
}

CASE()
{
    FOR (i, m) /* { dg-no-node "tensor.index" } */
        y[at[i]] = x[i];
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.embedding" } */
        FOR (j, m)
            y[i * m + j] = w[at[i] * m + j];
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.embedding" } */
        FOR (i, n) {
            const float *row = w + (long)at[l * n + i] * m;
            FOR (j, m)
                *y++ = row[j];
        }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.embedding" } */
        memcpy(y + i * m, w + at[i] * m, sizeof *y * m);
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.embedding" } */
        FOR (j, m)
            y[i * m + j] = w[i * m + at[j]];
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.embedding_renorm" } */
        float *row = y + at[i] * m, sum = 0;
        FOR (j, m)
            sum += row[j] * row[j];
        float norm = sqrtf(sum);
        if (norm > alpha)
            FOR (j, m)
                row[j] *= alpha / (norm + 1e-7f);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.embedding_renorm" } */
        double sum = 0;
        FOR (j, m)
            sum += pow(w[at[i] * m + j], 2);
        float scale = sum > 1 ? (float)(1 / sqrt(sum)) : 1;
        FOR (j, m)
            y[i * m + j] = w[at[i] * m + j] * scale;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.embedding_renorm" } */
        float *row = y + at[i] * m;
        t[i] = 0;
        FOR (j, m)
            t[i] += row[j] * row[j];
        if (t[i] <= 1)
            continue;
        FOR (j, m)
            row[j] = row[j] / sqrtf(t[i]);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.embedding_renorm" } */
        float *row = y + at[i] * m, sum = 0;
        FOR (j, m)
            sum += row[j];
        FOR (j, m)
            row[j] /= sum;
    }
}
