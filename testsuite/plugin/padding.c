/* Fields that are read only under a test, and taps that a test keeps inside the array. */
/* { dg-do run } */
#include "../lib/data.h"

#include <sys/mman.h>

struct filter {
    int length, taps;
    float *in, *out, *extra;
};

KERNEL static void smooth(const struct filter *f, int with_extra)
{
    for (int i = 0; i < f->length; i++) { /* { dg-optimized "threaded" } */
        float sum = with_extra ? f->extra[i] : 0;
        for (int k = 0; k < f->taps; k++) {
            int at = i + k - 4;
            if (at < 0 || at >= f->length)
                continue;
            sum += f->in[at];
        }
        f->out[i] = sum;
    }
}

/* The output follows the input at once; and in the last call, `extra` is on a page that is gone. */
/* { dg-profile "padding.c:14: 2 calls, avx[0-9]+ x[12] threads?, " } */
PLAIN int main(void)
{
    enum { N = 100000, PAGE = 4096 };
    float *x = floats(2 * N);
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct filter *whole = (void *)pages, *cut = (void *)(pages + PAGE - 3 * sizeof(void *));
    *whole = *cut = (struct filter){N, 9, x, x + N, floats(N)};
    munmap(pages + PAGE, PAGE);
    smooth(whole, 1);
    SHOW(x, 2 * N);
    smooth(whole, 0);
    smooth(cut, 0);
    SHOW(x, 2 * N);
}
