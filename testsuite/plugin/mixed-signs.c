/* Sums and differences side by side raise only their own exceptions, in remainders too. */
/* { dg-do run } */
#include "../lib/data.h"

#include <math.h>

typedef struct {
    float x, y, z, w, q;
} body;

KERNEL static void pull(body *to, const body *from, size_t n, size_t m)
{
    for (size_t i = 0; i < n; i++) /* { dg-optimized "vectorised" } */
        for (size_t j = 0; j < m; j++) {
            to[i].w -= from[i].y * from[j].q;
            to[i].y += from[i].z - from[j].w;
            to[i].q -= from[i].w - from[j].z;
            to[i].x += from[i].z + from[j].w;
            to[i].z -= from[i].q + from[j].y;
        }
}

PLAIN int main(void)
{
    enum { N = 17, M = 10, FIELDS = 5 };
    for (int field = 0; field < FIELDS; field++) {
        float *to = floats(FIELDS * N), *from = floats(FIELDS * N);
        from[field] = INFINITY;
        from[FIELDS + field] = INFINITY;
        pull((body *)to, (body *)from, N, M);
        SHOW(to, FIELDS * N);
    }
    return 0;
}
