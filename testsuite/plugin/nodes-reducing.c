/* Sums, extremes, and the idioms that are made of them. */
/* { dg-do run } */
#include "../lib/kernels.h"

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.sum" } */
        float sum = 0;
        FOR (j, m)
            sum += x[i * m + j];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.sum" } */
        FOR (j, m)
            y[j] += x[i * m + j];
}

CASE()
{
    double sum = 0;
    for (const float *end = x + (long)n * m; x < end; x++) /* { dg-node "tensor.sum" } */
        sum += *x;
    *y = (float)sum;
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.sum" } */
        float sum = 0;
        FOR (j, m)
            sum = sum * alpha + x[i * m + j];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.min" } */
        float least = 9;
        FOR (j, m)
            if (x[i * m + j] < least)
                least = x[i * m + j];
        y[i] = least;
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.min" } */
        FOR (j, m)
            y[j] = fminf(y[j], x[i * m + j]);
}

CASE()
{
    int least = 9;
    FOR (i, n * m) /* { dg-node "tensor.min" } */
        least = at[i] < least ? at[i] : least;
    *bins = least;
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.min" } */
        float least = 9;
        FOR (j, m)
            if (x[i * m + j] < least)
                least = w[i * m + j];
        y[i] = least;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.max" } */
        float most = x[i * m];
        for (int j = 1; j < m; j++)
            most = most > x[i * m + j] ? most : x[i * m + j];
        y[i] = most;
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.max" } */
        FOR (j, m)
            if (x[i * m + j] > y[j])
                y[j] = x[i * m + j];
}

CASE()
{
    float most = -9;
    FOR (i, n * m) /* { dg-node "tensor.max" } */
        most = fmaxf(most, x[i]);
    *y = most;
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.max" } */
        float most = 0;
        FOR (j, m)
            most = most > x[i * m + j] ? x[i * m + j] : most;
        y[i] = most;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.mean" } */
        float sum = 0;
        FOR (j, m)
            sum += x[i * m + j];
        y[i] = sum / (float)m;
    }
}

CASE()
{
    FOR (j, m) { /* { dg-node "tensor.mean" } */
        double sum = 0;
        FOR (i, n)
            sum += x[i * m + j];
        y[j] = (float)(sum * (1.0 / (n + 1)));
    }
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.mean" } */
        FOR (j, m)
            y[j] += x[i * m + j] / (float)n;
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.mean" } */
        y[i] = 0;
        FOR (j, m)
            y[i] += x[i * m + j];
        y[i] /= (float)m;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.mean" } */
        float sum = 0;
        FOR (j, m)
            sum += x[i * m + j];
        y[i] = sum / b[i];
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.std" } */
        float mean = 0, squares = 0;
        FOR (j, m)
            mean += x[i * m + j];
        mean /= (float)m;
        FOR (j, m)
            squares += (x[i * m + j] - mean) * (x[i * m + j] - mean);
        y[i] = sqrtf(squares / (float)m);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.std" } */
        double sum = 0, squares = 0;
        FOR (j, m) {
            sum += x[i * m + j];
            squares += x[i * m + j] * x[i * m + j];
        }
        y[i] = (float)sqrt(squares / m - sum / m * (sum / m));
    }
}

CASE()
{
    FOR (j, m) { /* { dg-node "tensor.std" } */
        t[j] = y[j] = 0;
        FOR (i, n)
            t[j] += x[i * m + j];
        t[j] /= (float)n;
        FOR (i, n)
            y[j] += powf(x[i * m + j] - t[j], 2);
        y[j] = sqrtf(y[j] / (float)n);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.std" } */
        float squares = 0;
        FOR (j, m)
            squares += x[i * m + j] * x[i * m + j];
        y[i] = sqrtf(squares / (float)m);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.softmax" } */
        float most = -9, sum = 0;
        FOR (j, m)
            most = x[i * m + j] > most ? x[i * m + j] : most;
        FOR (j, m)
            sum += y[i * m + j] = expf(x[i * m + j] - most);
        FOR (j, m)
            y[i * m + j] /= sum;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.softmax" } */
        double sum = 0;
        FOR (j, m)
            sum += exp(x[j]);
        double scale = 1 / sum;
        FOR (j, m)
            *y++ = (float)(exp(*x++) * scale);
    }
}

CASE()
{
    FOR (l, c) { /* { dg-node "tensor.softmax" } */
        FOR (i, n)
            FOR (j, m)
                y[i * m + j] = expf(x[i * m + j]);
        FOR (i, n) {
            t[i] = 0;
            FOR (j, m)
                t[i] += y[i * m + j];
        }
        FOR (i, n)
            FOR (j, m)
                y[i * m + j] /= t[i];
        y += n * m;
        x += n * m;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.softmax" } */
        float sum = 0;
        FOR (j, m)
            sum += x[i * m + j];
        FOR (j, m)
            y[i * m + j] = expf(x[i * m + j]) / sum;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.layer_norm" } */
        float mean = 0, squares = 0;
        FOR (j, m)
            mean += x[i * m + j];
        mean /= (float)m;
        FOR (j, m) {
            float d = x[i * m + j] - mean;
            squares += d * d;
        }
        float scale = 1 / sqrtf(squares / (float)m + 1e-5f);
        FOR (j, m)
            y[i * m + j] = (x[i * m + j] - mean) * scale * w[j] + b[j];
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.layer_norm" } */
        double sum = 0, squares = 0;
        FOR (j, m) {
            sum += x[j];
            squares += x[j] * x[j];
        }
        double mean = sum / m, deviation = sqrt(squares / m - mean * mean + 1e-5);
        FOR (j, m)
            *y++ = (float)((*x++ - mean) / deviation);
    }
}

CASE()
{
    FOR (l, c) { /* { dg-node "tensor.layer_norm" } */
        FOR (i, n) {
            float sum = 0;
            FOR (j, m)
                sum += x[i * m + j];
            t[i] = sum / (float)m;
        }
        FOR (i, n)
            FOR (j, m)
                y[i * m + j] = x[i * m + j] - t[i];
        FOR (i, n) {
            float sum = 0;
            FOR (j, m)
                sum += y[i * m + j] * y[i * m + j];
            FOR (j, m)
                y[i * m + j] /= sqrtf(sum / (float)m + 1);
        }
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.layer_norm" } */
        float mean = 0;
        FOR (j, m)
            mean += x[i * m + j];
        FOR (j, m)
            y[i * m + j] = (x[i * m + j] - mean / (float)m) / sqrtf(b[i] + 2);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.rms_norm" } */
        float squares = 0;
        FOR (j, m)
            squares += x[i * m + j] * x[i * m + j];
        float scale = 1 / sqrtf(squares / (float)m + 1e-5f);
        FOR (j, m)
            y[i * m + j] = w[j] * (scale * x[i * m + j]);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.rms_norm" } */
        double squares = 0;
        FOR (j, m)
            squares += pow(x[j], 2);
        FOR (j, m)
            *y++ = (float)(*x++ / sqrt(squares * (1.0 / m)));
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "tensor.rms_norm" } */
        t[i] = 0;
        FOR (j, m)
            t[i] += y[i * m + j] * y[i * m + j];
        t[i] = powf(t[i] / (float)m, -0.5f);
        FOR (j, m)
            y[i * m + j] *= t[i];
    }
}

CASE()
{
    FOR (i, n) { /* { dg-no-node "tensor.rms_norm" } */
        float squares = 0;
        FOR (j, m)
            squares += x[i * m + j] * x[i * m + j];
        FOR (j, m)
            y[i * m + j] = x[i * m + j] / sqrtf(squares);
    }
}

CASE()
{
    FOR (l, c) /* { dg-node "tensor.batch_norm" } */
        FOR (j, m)
            y[l * m + j] = (x[l * m + j] - b[l]) / sqrtf(t[l] + 2) * w[l] + b[c + l];
}

CASE()
{
    FOR (l, c) { /* { dg-node "tensor.batch_norm" } */
        float mean = 0, squares = 0;
        FOR (i, n)
            FOR (j, m)
                mean += x[(i * c + l) * m + j];
        mean /= (float)(n * m);
        FOR (i, n)
            FOR (j, m) {
                float d = x[(i * c + l) * m + j] - mean;
                squares += d * d;
            }
        float scale = w[l] / sqrtf(squares / (float)(n * m) + 1e-5f);
        FOR (i, n)
            FOR (j, m)
                y[(i * c + l) * m + j] = (x[(i * c + l) * m + j] - mean) * scale;
    }
}

CASE()
{
    FOR (j, m) { /* { dg-node "tensor.batch_norm" } */
        float sum = 0, squares = 0;
        FOR (i, n) {
            sum += x[i * m + j];
            squares += x[i * m + j] * x[i * m + j];
        }
        float mean = sum / (float)n;
        FOR (i, n)
            y[i * m + j] = (x[i * m + j] - mean) / sqrtf(squares / (float)n - mean * mean + 1);
    }
}

CASE()
{
    FOR (l, c) /* { dg-no-node "tensor.batch_norm" } */
        FOR (j, m)
            y[l * m + j] = (x[l * m + j] - w[l * m + j]) / sqrtf(b[l] + 2);
}

CASE()
{
    FOR (i, n * m) /* { dg-node "core.atomic_scalar_op" } */
        bins[at[i] & 3]++;
}

CASE()
{
    FOR (i, n) /* { dg-node "core.atomic_scalar_op" } */
        FOR (j, m)
            bins[j * 4 + (at[i * m + j] & 3)] += at[j];
}

CASE()
{
    FOR (i, m) { /* { dg-node "core.atomic_scalar_op" } */
        int *bin = &bins[(int)(x[i] * 4) & 7];
        *bin = *bin > at[i] ? *bin : at[i];
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-no-node "core.atomic_scalar_op" } */
        y[at[i] & 3] += x[i];
}

/* The passes of an idiom may be nests of their own. */
CASE()
{
    FOR (i, n) /* { dg-optimized "fused" } { dg-node "tensor.softmax" } */
        FOR (j, m)
            y[i * m + j] = expf(x[i * m + j]);
    FOR (i, n) {
        t[i] = 0;
        FOR (j, m)
            t[i] += y[i * m + j];
    }
    FOR (i, n)
        FOR (j, m)
            y[i * m + j] /= t[i];
}

CASE()
{
    float most = x[0], sum = 0;
    FOR (j, n * m)
        if (x[j] > most)
            most = x[j];
    FOR (j, n * m) /* { dg-node "tensor.softmax" } */
        sum += y[j] = expf(x[j] - most);
    FOR (j, n * m)
        y[j] /= sum;
}
