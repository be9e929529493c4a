/* Times the six loop orders against OpenBLAS, for each size on the command line. Every order adds
 * each element's terms in the same sequence, so one plain result checks the bits of all. */
#include "bench/gemm-orders.h"
#include "bench/workloads/workload.h"

#include <cblas.h>
#include <unistd.h>

enum {
    ROUNDS = 7,
    /* Long enough for either side's idle threads to stop spinning. */
    PAUSE_MICROSECONDS = 100000
};

static void blas(int n, const double *a, const double *b, double *c)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 1, c, n);
}

static int measure(int n)
{
    size_t cells = (size_t)n * n, bytes = cells * sizeof(double);
    double *a = random_doubles(cells, -1, 1), *b = random_doubles(cells, -1, 1);
    double *c = malloc(bytes), *expected = calloc(cells, sizeof(double));
    double best[ORDER_COUNT + 1] = {0};
    int wrong = 0;
    plain_orders[FASTEST_PLAIN_ORDER](n, a, b, expected);
    for (int round = 0; round < ROUNDS; round++)
        for (int which = 0; which <= ORDER_COUNT; which++) {
            usleep(PAUSE_MICROSECONDS);
            memset(c, 0, bytes);
            double start = clock_seconds();
            (which < ORDER_COUNT ? sdfg_orders[which] : blas)(n, a, b, c);
            best[which] = fmax(best[which], 2e-9 * n * n * n / (clock_seconds() - start));
            wrong |= which < ORDER_COUNT && memcmp((char *)c, (char *)expected, bytes) != 0;
        }
    printf("| %d | %.0f |", n, best[ORDER_COUNT]);
    for (int which = 0; which < ORDER_COUNT; which++)
        printf(" %.2f |", best[which] / best[ORDER_COUNT]);
    printf(" %s |\n", wrong ? "DIFFERENT" : "same");
    free(a);
    free(b);
    free(c);
    free(expected);
    return wrong;
}

int main(int argc, char **argv)
{
    int wrong = 0;
    printf("OpenBLAS on its %s kernels, %d threads\n\n", openblas_get_corename(),
           openblas_get_num_threads());
    puts("| n | OpenBLAS, GFLOP/s | ijk | ikj | jik | jki | kij | kji | Bits |");
    puts("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for (int i = 1; i < argc; i++)
        wrong |= measure(atoi(argv[i]));
    return wrong;
}
