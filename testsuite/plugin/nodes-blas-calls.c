/* Calls of BLAS, with every layout and option, against OpenBLAS. scripts/blas.sh also builds this
 * in relaxed mode. */
/* { dg-do run } */
/* { dg-options "-lopenblas" } */
#include "../lib/data.h"

#include <cblas.h>

void daxpy_(const int *n, const double *alpha, const double *x, const int *x_step, double *y,
            const int *y_step);
void dscal_(const int *n, const double *alpha, double *x, const int *step);
double ddot_(const int *n, const double *x, const int *x_step, const double *y, const int *y_step);
void dgemv_(const char *form, const int *m, const int *n, const double *alpha, const double *a,
            const int *lda, const double *x, const int *x_step, const double *beta, double *y,
            const int *y_step);
void dgemm_(const char *form_a, const char *form_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc);
void dsyrk_(const char *half, const char *form, const int *n, const int *k, const double *alpha,
            const double *a, const int *lda, const double *beta, double *c, const int *ldc);

enum { ROUNDS = 3, M = 13, N = 19, K = 17, LEADING = 21, SIZE = 512, ALL = ROUNDS * SIZE };

typedef struct {
    int m, n, k, leading, step;
    double alpha, beta;
    CBLAS_ORDER order;
    CBLAS_TRANSPOSE form[2];
    CBLAS_UPLO half;
    char letters[3];
} options;

/* Each call is followed by a loop, in a loop around both. */
#define ROUTINE(name, real, ...)                                                                   \
    KERNEL static void name(int rounds, int size, options o, const options *f, const real *a,      \
                            const real *b, real *c)                                                \
    {                                                                                              \
        (void)o, (void)f;                                                                          \
        for (int round = 0; round < rounds; round++, a += size, b += size, c += size) {            \
            __VA_ARGS__;                                                                           \
            for (int i = 0; i < size; i++)                                                         \
                c[i] = c[i] * 2 + a[i] * b[i];                                                     \
        }                                                                                          \
    }

ROUTINE(saxpy, float, /* { dg-node "cblas_saxpy" } */
        cblas_saxpy(o.n, o.alpha, a, o.step, c, 2))
ROUTINE(sscal, float, /* { dg-node "cblas_sscal" } */
        cblas_sscal(o.n, o.alpha + 1, c, 3))
ROUTINE(sdot, float, /* { dg-node "cblas_sdot" } */
                  *c = cblas_sdot(o.n, a, 1, b, o.step))
ROUTINE(sgemv, float, /* { dg-node "cblas_sgemv" } */
        cblas_sgemv(o.order, o.form[0], o.m, o.n, o.alpha, a, o.leading, b, o.step, o.beta, c, -1))
ROUTINE(sgemm, float, /* { dg-node "cblas_sgemm" } */
        cblas_sgemm(o.order, o.form[0], o.form[1], o.m, o.n, o.k, o.alpha, a, o.leading, b,
                    o.leading, o.beta, c, o.leading))
ROUTINE(ssyrk, float, /* { dg-node "cblas_ssyrk" } */
        cblas_ssyrk(o.order, o.half, o.form[0], o.n, o.k, o.alpha, a, o.leading, o.beta, c,
                    o.leading))
ROUTINE(dgemm, double, /* { dg-node "cblas_dgemm" } */
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, o.m, o.n, o.k, 1, a, o.k, b, o.k, 0, c,
                    o.n))
ROUTINE(f_axpy, double, /* { dg-node "daxpy_" } */
        daxpy_(&f->n, &f->alpha, a, &f->step, c, &f->step))
ROUTINE(f_scal, double, /* { dg-node "dscal_" } */
        dscal_(&f->n, &f->beta, c, &f->m))
ROUTINE(f_dot, double, /* { dg-node "ddot_" } */
                   *c = ddot_(&f->n, a, &f->step, b, &f->m))
ROUTINE(f_gemv, double, /* { dg-node "dgemv_" } */
        dgemv_(f->letters, &f->m, &f->n, &f->alpha, a, &f->leading, b, &f->step, &f->beta, c,
               &f->step))
ROUTINE(f_gemm, double, /* { dg-node "dgemm_" } */
        dgemm_(f->letters, f->letters + 1, &f->m, &f->n, &f->k, &f->alpha, a, &f->leading, b,
               &f->leading, &f->beta, c, &f->leading))
ROUTINE(f_syrk, double, /* { dg-node "dsyrk_" } */
        dsyrk_(f->letters + 2, f->letters, &f->n, &f->k, &f->alpha, a, &f->leading, &f->beta, c,
               &f->leading))

#define RUN(name, real, make)                                                                      \
    do {                                                                                           \
        __typeof__(real) *a = make(ALL), *b = make(ALL), *c = make(ALL);                           \
        for (int i = 0; whole && i < ALL; i++)                                                     \
            a[i] = (int)(a[i] * 9), b[i] = (int)(b[i] * 9), c[i] = (int)(c[i] * 9);                \
        name(ROUNDS, SIZE, o, &o, a, b, c);                                                        \
        for (int i = 0; whole && i < ALL; i++)                                                     \
            c[i] = (int)c[i];                                                                      \
        show(#name, c, sizeof *c *ALL);                                                            \
    } while (0)

PLAIN int main(void)
{
#ifdef __FAST_MATH__
    const int whole = 1; /* so that every order gives the same sums */
#else
    const int whole = 0;
#endif
    for (int bits = 0; bits < 64; bits++) {
        options o = {
            M,
            N,
            K,
            LEADING,
            bits % 3 ? 1 : -2,
            bits & 16 ? 0 : 2,
            bits & 32 ? 0 : 3,
            bits & 1 ? CblasRowMajor : CblasColMajor,
            {bits & 2 ? CblasTrans : CblasNoTrans, bits & 4 ? CblasConjTrans : CblasNoTrans},
            bits & 8 ? CblasUpper : CblasLower,
            {bits & 2 ? 't' : 'N', bits & 4 ? 'C' : 'n', bits & 8 ? 'U' : 'l'}};
        RUN(saxpy, float, floats);
        RUN(sscal, float, floats);
        RUN(sdot, float, floats);
        RUN(sgemv, float, floats);
        RUN(sgemm, float, floats);
        RUN(ssyrk, float, floats);
        RUN(dgemm, double, doubles);
        RUN(f_axpy, double, doubles);
        RUN(f_scal, double, doubles);
        RUN(f_dot, double, doubles);
        RUN(f_gemv, double, doubles);
        RUN(f_gemm, double, doubles);
        RUN(f_syrk, double, doubles);
    }
    return 0;
}
