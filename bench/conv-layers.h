#ifndef SDFG_BENCH_CONV_LAYERS_H
#define SDFG_BENCH_CONV_LAYERS_H

/* Images and filters are square, and channels come first. */
typedef struct {
    int batch, channels, side, filters, kernel, stride, pad;
} layer;

static inline int output_side(layer l)
{
    return (l.side + 2 * l.pad - l.kernel) / l.stride + 1;
}

typedef void convolution(layer l, const float *input, const float *weights, const float *bias,
                         float *output);
convolution plain_convolve, sdfg_convolve;

#endif
