/* Each pointwise node in three kinds of loop, and an expression that is not quite it. */
/* { dg-do run } */
#include "../lib/kernels.h"

FLAT(a + v)     /* { dg-node "tensor.add" } */
ROWS(v + a)     /* { dg-node "tensor.add" } */
WALK(a + alpha) /* { dg-node "tensor.add" } */
FLAT(a + v + 1) /* { dg-no-node "tensor.add" } */

FLAT(a - v)     /* { dg-node "tensor.sub" } */
ROWS(alpha - a) /* { dg-node "tensor.sub" } */
WALK(a - alpha) /* { dg-node "tensor.sub" } */
FLAT(a - v * v) /* { dg-no-node "tensor.sub" } */

FLAT(a *v)     /* { dg-node "tensor.mul" } */
ROWS(alpha *a) /* { dg-node "tensor.mul" } */
WALK(v *a)     /* { dg-node "tensor.mul" } */
FLAT(a *v + a) /* { dg-no-node "tensor.mul" } */

FLAT(a / v)           /* { dg-node "tensor.div" } */
ROWS(a / (alpha + 2)) /* { dg-node "tensor.div" } */
WALK(alpha / a)       /* { dg-node "tensor.div" } */
FLAT(a / (v + 2))     /* { dg-no-node "tensor.div" } */

FLAT(powf(a, v))           /* { dg-node "tensor.pow" } */
ROWS(powf(a, alpha))       /* { dg-node "tensor.pow" } */
WALK((float)pow(a, alpha)) /* { dg-node "tensor.pow" } */
FLAT(powf(a + 1, v))       /* { dg-no-node "tensor.pow" } */

FLAT(a < v ? a : v)          /* { dg-node "tensor.minimum" } */
ROWS(fminf(a, v))            /* { dg-node "tensor.minimum" } */
WALK(a >= alpha ? alpha : a) /* { dg-node "tensor.minimum" } */
FLAT(a < v ? a : alpha)      /* { dg-no-node "tensor.minimum" } */

FLAT(a > v ? a : v)          /* { dg-node "tensor.maximum" } */
ROWS(fmaxf(a, v))            /* { dg-node "tensor.maximum" } */
WALK(a <= alpha ? alpha : a) /* { dg-node "tensor.maximum" } */
FLAT(a > v ? alpha : v)      /* { dg-no-node "tensor.maximum" } */

FLAT(fabsf(a))        /* { dg-node "tensor.abs" } */
ROWS(a < 0 ? -a : a)  /* { dg-node "tensor.abs" } */
WALK(a >= 0 ? a : -a) /* { dg-node "tensor.abs" } */
FLAT(a < 1 ? -a : a)  /* { dg-no-node "tensor.abs" } */

FLAT(sqrtf(a))            /* { dg-node "tensor.sqrt" } */
ROWS((float)sqrt(a))      /* { dg-node "tensor.sqrt" } */
WALK(sqrtf(v))            /* { dg-node "tensor.sqrt" } */
FLAT(sqrtf(a *a + v * v)) /* { dg-no-node "tensor.sqrt" } */

FLAT(1 / sqrtf(a))           /* { dg-node "tensor.rsqrt" } */
ROWS((float)(1.0 / sqrt(a))) /* { dg-node "tensor.rsqrt" } */
WALK(1 / sqrtf(a + alpha))   /* { dg-node "tensor.rsqrt" } */
FLAT(2 / sqrtf(a))           /* { dg-no-node "tensor.rsqrt" } */

FLAT(expf(a))       /* { dg-node "tensor.exp" } */
ROWS((float)exp(a)) /* { dg-node "tensor.exp" } */
WALK(expf(v))       /* { dg-node "tensor.exp" } */
FLAT(exp2f(a))      /* { dg-no-node "tensor.exp" } */

FLAT(erff(a))       /* { dg-node "tensor.erf" } */
ROWS((float)erf(a)) /* { dg-node "tensor.erf" } */
WALK(erff(v))       /* { dg-node "tensor.erf" } */
FLAT(erfcf(a))      /* { dg-no-node "tensor.erf" } */

FLAT(tanhf(a))       /* { dg-node "tensor.tanh" } */
ROWS((float)tanh(a)) /* { dg-node "tensor.tanh" } */
WALK(tanhf(v))       /* { dg-node "tensor.tanh" } */
FLAT(tanf(a))        /* { dg-no-node "tensor.tanh" } */

FLAT(1 / (1 + expf(-a)))             /* { dg-node "tensor.sigmoid" } */
ROWS((float)(1.0 / (exp(-a) + 1.0))) /* { dg-node "tensor.sigmoid" } */
WALK(expf(a) / (1 + expf(a)))        /* { dg-node "tensor.sigmoid" } */
FLAT(1 / (1 + expf(a)))              /* { dg-no-node "tensor.sigmoid" } */

FLAT(a > 0 ? a : 0) /* { dg-node "tensor.relu" } */
ROWS(fmaxf(0, a))   /* { dg-node "tensor.relu" } */
WALK(a < 0 ? 0 : a) /* { dg-node "tensor.relu" } */
FLAT(a > 0 ? 0 : a) /* { dg-no-node "tensor.relu" } */

FLAT(fminf(fmaxf(a, 0), 6))     /* { dg-node "tensor.relu6" } */
ROWS(a<0 ? 0 : a> 6 ? 6 : a)    /* { dg-node "tensor.relu6" } */
WALK(a > 6 ? 6 : a > 0 ? a : 0) /* { dg-node "tensor.relu6" } */
FLAT(fminf(fmaxf(a, 0), 5))     /* { dg-no-node "tensor.relu6" } */

FLAT(a > 0 ? a : alpha * a) /* { dg-node "tensor.leaky_relu" } */
ROWS(a < 0 ? a * 0.1f : a)  /* { dg-node "tensor.leaky_relu" } */
WALK(fmaxf(a, alpha *a))    /* { dg-node "tensor.leaky_relu" } */
FLAT(a > 0 ? a : alpha * v) /* { dg-no-node "tensor.leaky_relu" } */

FLAT(a > 0 ? a : alpha * (expf(a) - 1)) /* { dg-node "tensor.elu" } */
ROWS(a < 0 ? expm1f(a) : a)             /* { dg-node "tensor.elu" } */
WALK(a >= 0 ? a : (float)(exp(a) - 1))  /* { dg-node "tensor.elu" } */
FLAT(a > 0 ? a : expf(a))               /* { dg-no-node "tensor.elu" } */

FLAT(0.5f * a * (1 + erff(a * 0.7071f)))                     /* { dg-node "tensor.gelu" } */
ROWS(a *(1 + erff(a / 1.4142f)) * 0.5f)                      /* { dg-node "tensor.gelu" } */
WALK(0.5f * a * (1 + tanhf(0.8f * (a + 0.04f * a * a * a)))) /* { dg-node "tensor.gelu" } */
FLAT(0.5f * v * (1 + erff(a * 0.7071f)))                     /* { dg-no-node "tensor.gelu" } */

FLAT(fminf(fmaxf(a, -alpha), alpha))   /* { dg-node "tensor.clamp" } */
ROWS(a<-1 ? -1 : a> alpha ? alpha : a) /* { dg-node "tensor.clamp" } */
WALK(fmaxf(fminf(a, 0.5f), alpha))     /* { dg-node "tensor.clamp" } */
FLAT(a<-1 ? 1 : a> alpha ? alpha : a)  /* { dg-no-node "tensor.clamp" } */

FLAT((float)(int)a)       /* { dg-node "tensor.cast" } */
ROWS((float)(short)a)     /* { dg-node "tensor.cast" } */
WALK((float)(long)v)      /* { dg-node "tensor.cast" } */
FLAT((float)(int)(a * 9)) /* { dg-no-node "tensor.cast" } */

FLAT(!a)                   /* { dg-node "tensor.logical_not" } */
ROWS(a == 0 ? 1.0f : 0.0f) /* { dg-node "tensor.logical_not" } */
WALK(a != 0 ? 0.0f : 1.0f) /* { dg-node "tensor.logical_not" } */
FLAT(a == 1)               /* { dg-no-node "tensor.logical_not" } */

FLAT(alpha)     /* { dg-node "tensor.fill" } */
ROWS(1.5f)      /* { dg-node "tensor.fill" } */
WALK(alpha * 2) /* { dg-node "tensor.fill" } */
FLAT(a)         /* { dg-no-node "tensor.fill" } */

FLAT(a *v + 1)              /* { dg-node "tensor.elementwise" } */
ROWS(sinf(a) * v)           /* { dg-node "tensor.elementwise" } */
WALK(a > v ? a * a : v + 1) /* { dg-node "tensor.elementwise" } */
FLAT(a + v)                 /* { dg-no-node "tensor.elementwise" } */

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.arange" } */
        y[i] = (float)i;
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.arange" } */
        FOR (j, m)
            y[i * m + j] = alpha * (float)j + 1;
}

CASE()
{
    for (int i = m, next = pad; i > 0; i--, next += stride) /* { dg-node "tensor.arange" } */
        *y++ = (float)next;
}

CASE()
{
    FOR (i, n * m) /* { dg-no-node "tensor.arange" } */
        y[i] = (float)(i * i);
}

CASE()
{
    FOR (i, n) /* { dg-node "tensor.bias_add" } */
        FOR (j, m)
            y[i * m + j] = x[i * m + j] + b[j];
}

CASE()
{
    FOR (i, c) { /* { dg-node "tensor.bias_add" } */
        float bias = b[i];
        FOR (j, n * m)
            y[i * n * m + j] += bias;
    }
}

CASE()
{
    FOR (i, n * m) /* { dg-node "tensor.bias_add" } */
        y[i] = b[i % m] + x[i];
}

CASE()
{
    FOR (i, n) /* { dg-no-node "tensor.bias_add" } */
        FOR (j, m)
            y[i * m + j] = x[i * m + j] * b[j];
}
