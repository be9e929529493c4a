/* A convolution as people write one. It is compiled twice, under two names. */
#include "bench/conv-layers.h"

#ifndef CONVOLVE
#define CONVOLVE plain_convolve
#endif

void CONVOLVE(layer l, const float *input, const float *weights, const float *bias, float *output)
{
    int side = output_side(l);
    for (int n = 0; n < l.batch; n++)
        for (int f = 0; f < l.filters; f++)
            for (int y = 0; y < side; y++)
                for (int x = 0; x < side; x++) {
                    float sum = bias[f];
                    for (int c = 0; c < l.channels; c++)
                        for (int u = 0; u < l.kernel; u++)
                            for (int v = 0; v < l.kernel; v++) {
                                int row = y * l.stride + u - l.pad,
                                    column = x * l.stride + v - l.pad;
                                if (row >= 0 && row < l.side && column >= 0 && column < l.side)
                                    sum +=
                                        input[((n * l.channels + c) * l.side + row) * l.side +
                                              column] *
                                        weights[((f * l.channels + c) * l.kernel + u) * l.kernel +
                                                v];
                            }
                    output[((n * l.filters + f) * side + y) * side + x] = sum;
                }
}
