/* GCC reads part of a variable straight from its register, which has no address. */
/* { dg-do run } */
#include "../lib/data.h"

#include <string.h>

KERNEL static void second_bytes(int n, const int *in, int *out)
{
    for (int i = 0; i < n; i++) { /* { dg-missed "part of a value" } */
        int word = in[i] * 3;
        unsigned char byte;
        memcpy(&byte, (char *)&word + 1, 1);
        out[i] = byte;
    }
}

PLAIN int main(void)
{
    int *out = ints(9000);
    second_bytes(9000, ints(9000), out);
    SHOW(out, 9000);
}
