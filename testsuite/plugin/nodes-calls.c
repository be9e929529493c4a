/* The nodes that calls, tables and pragmas are lifted to. */
/* { dg-do run } */
/* { dg-options "-fexceptions" } */
/* { dg-additional-sources "../lib/elsewhere.c" } */
#include "../lib/elsewhere.h"
#include "../lib/kernels.h"

#include <assert.h>

static const float weights[4] = {0.5f, 0.25f, -1, 2};
static const struct {
    short low, high;
} limits[2] = {{1, 5}, {2, 7}};
static float *kept;

CASE()
{
    FOR (i, n * m) /* { dg-node "core.call" } { dg-optimized "threaded" } */
        y[i] = constant_elsewhere(x[i], k);
}

CASE()
{
    FOR (i, n) /* { dg-node "core.call" } { dg-missed "it calls 'counted_elsewhere' on" } */
        y[i] = counted_elsewhere(x[i]);
}

CASE()
{
    FOR (i, n) { /* { dg-node "core.call" } */
        FOR (j, m)
            y[i * m + j] = x[j] * 2;
        counted_elsewhere(y[i]);
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-no-node "core.call" } */
        y[i] = sinf(x[i]);
}

CASE()
{
    FOR (i, n) /* { dg-missed "which may throw" } */
        y[i] = throwing_elsewhere(x[i]);
}

CASE()
{
    FOR (i, n * m) /* { dg-node "core.load_const" } */
        y[i] = x[i] * weights[at[i] & 3];
}

CASE()
{
    FOR (i, m) { /* { dg-node "core.load_const" } */
        float sum = 0;
        FOR (j, 4)
            sum += weights[j] * x[i + j];
        y[i] = sum;
    }
}

CASE()
{
    FOR (i, m) /* { dg-node "core.load_const" } */
        y[i] = (float)limits[i % 2].high;
}

CASE()
{
    FOR (i, m) /* { dg-no-node "core.load_const" } */
        y[i] = w[at[i] & 3];
}

CASE()
{

#pragma GCC ivdep  /* NOLINT: clang does not know it */
    FOR (i, n * m) /* { dg-node "core.metadata" } */
        y[i] = x[i] + 1;
}

CASE()
{

#pragma GCC unroll 4
    FOR (i, m) /* { dg-node "core.metadata" } */
        y[i] = expf(x[i]);
}

CASE()
{
    FOR (i, n) { /* { dg-node "core.metadata" } */

#pragma GCC ivdep /* NOLINT: clang does not know it */
        FOR (j, m)
            y[i * (m + 1) + j + 1] = y[i * (m + 1) + j + 1] * 2;
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-no-node "core.metadata" } */
        y[i] = x[i] + 1;
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.malloc" } { dg-optimized "fused" } */
        float *row = malloc(sizeof *row * m);
        FOR (j, m)
            row[j] = x[i * m + j] * 2;
        FOR (j, m)
            y[i * m + j] = row[j] + w[j];
        free(row);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.malloc" } { dg-optimized "threaded" } */
        float *row = malloc(sizeof *row * (m + 1));
        if (!row)
            exit(1);
        FOR (j, m + 1)
            row[j] = x[i * m + j] * 2;
        FOR (j, m)
            y[i * m + j] = row[j] + row[j + 1]; /* NOLINT: both are set above */
        free(row);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.malloc" } { dg-optimized "threaded" } */
        float *row = malloc(sizeof *row * m);
        if (!row)
            return;
        FOR (j, m)
            row[m - 1 - j] = x[i * m + j];
        if (at[i]) {
            free(row);
            continue;
        }
        FOR (j, m)
            y[i * m + j] = row[j] * w[j];
        free(row);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.malloc" } { dg-missed "may keep the memory" } */
        float *row = malloc(sizeof *row * m);
        FOR (j, m)
            y[i * m + j] = row[j] = x[j] * 2;
        if (i == 1) {
            free(kept);
            kept = row;
        } else {
            free(row);
        }
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.calloc" } { dg-optimized "threaded" } */
        int *counts = calloc(4, sizeof *counts);
        FOR (j, m)
            counts[at[i * m + j] & 3]++;
        y[i] = (float)(counts[0] * counts[3]);
        free(counts);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.calloc" } { dg-optimized "threaded" } */
        float *sums = calloc(m, sizeof *sums);
        FOR (l, c)
            FOR (j, m)
                sums[j] += x[(i * c + l) * m + j];
        FOR (j, m)
            y[i * m + j] = sums[j] * sums[j];
        free(sums);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.free" } { dg-optimized "threaded" } */
        float *a = malloc(sizeof *a * m), *d = malloc(sizeof *d * m);
        if (!a || !d)
            abort();
        FOR (j, m) {
            a[j] = x[i * m + j] + 1;
            d[j] = w[j] - 1;
        }
        FOR (j, m)
            y[i * m + j] = a[j] * d[m - 1 - j];
        free(d);
        free(a);
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.free" } { dg-missed "it calls 'free'" } */
        FOR (j, m)
            y[i * m + j] = x[j] * 2;
        free(kept);
        kept = NULL;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.alloca" } */
        float row[m + 1];
        FOR (j, m + 1)
            row[j] = x[i * m + j] * 2;
        FOR (j, m)
            y[i * m + j] = row[j] + row[j + 1];
    }
}

CASE()
{
    float row[m + 1];
    FOR (j, m + 1) /* { dg-no-node "stdlib.alloca" } */
        row[j] = x[j] * 2;
    *y = row[m];
}

CASE()
{
    FOR (i, m) { /* { dg-node "stdlib.assert" } */
        assert(i + pad < 1000);
        y[i] = x[i + pad] + 1;
    }
}

CASE()
{
    FOR (i, n) { /* { dg-node "stdlib.assert" } */
        assert(at[i] < 8);
        FOR (j, m)
            y[i * m + j] = x[j] * (float)at[i];
    }
}

CASE()
{
    FOR (i, m) /* { dg-no-node "stdlib.assert" } */
        y[i] = i + pad < 1000 ? x[i + pad] + 1 : 0;
}

CASE()
{
    FOR (i, m) { /* { dg-node "stdlib.trap" } */
        if (i + pad > 1000)
            abort();
        y[i] = x[i + pad] + 1;
    }
}

CASE()
{
    FOR (i, m) { /* { dg-node "stdlib.trap" } */
        if (i * stride > 1000)
            __builtin_trap();
        y[i] = x[i] + 1;
    }
}

CASE()
{
    FOR (i, m) { /* { dg-node "stdlib.unreachable" } { dg-optimized "vectorised" } */
        if (at[i] > 8)
            __builtin_unreachable();
        y[i] = x[i] * (float)at[i];
    }
}

CASE()
{
    FOR (i, m) { /* { dg-no-node "stdlib.unreachable" } */
        if (at[i] > 8) {
            counted_elsewhere(0);
            __builtin_unreachable();
        }
        y[i] = x[i] + 1;
    }
}
