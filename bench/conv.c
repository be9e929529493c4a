/* Times convolutions against oneDNN, which gets its data in the layouts that it likes best. */
#include "bench/conv-layers.h"
#include "bench/workloads/workload.h"

#include <dnnl.h>
#include <err.h>
#include <unistd.h>

enum {
    ROUNDS = 9,
    /* Long enough for either side's idle threads to stop spinning. */
    PAUSE_MICROSECONDS = 100000,
    TENSORS = 4
};

static const struct {
    const char *name;
    layer shape;
} layers[] = {{"ResNet stem: 7x7 by 2, 3 to 64 at 224", {8, 3, 224, 64, 7, 2, 3}},
              {"ResNet: 3x3, 64 to 64 at 56", {8, 64, 56, 64, 3, 1, 1}},
              {"ResNet: 3x3 by 2, 128 to 256 at 28", {8, 128, 28, 256, 3, 2, 1}},
              {"ResNet: 1x1, 512 to 128 at 28", {8, 512, 28, 128, 1, 1, 0}},
              {"VGG: 3x3, 512 to 512 at 14", {8, 512, 14, 512, 3, 1, 1}}};

static void need(dnnl_status_t status)
{
    if (status != dnnl_success)
        errx(EXIT_FAILURE, "oneDNN fails with status %d", status);
}

typedef struct {
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[TENSORS];
} peer;

static peer prepare(dnnl_engine_t engine, layer l)
{
    static const int roles[TENSORS] = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS, DNNL_ARG_DST};
    dnnl_dims_t sizes[TENSORS] = {{l.batch, l.channels, l.side, l.side},
                                  {l.filters, l.channels, l.kernel, l.kernel},
                                  {l.filters},
                                  {l.batch, l.filters, output_side(l), output_side(l)}};
    dnnl_dims_t strides = {l.stride, l.stride}, padding = {l.pad, l.pad};
    dnnl_memory_desc_t tensors[TENSORS];
    dnnl_convolution_desc_t operation;
    dnnl_primitive_desc_t choice;
    peer p;
    for (int i = 0; i < TENSORS; i++)
        need(dnnl_memory_desc_init_by_tag(&tensors[i], roles[i] == DNNL_ARG_BIAS ? 1 : 4, sizes[i],
                                          dnnl_f32, dnnl_format_tag_any));
    need(dnnl_convolution_forward_desc_init(&operation, dnnl_forward_inference,
                                            dnnl_convolution_direct, &tensors[0], &tensors[1],
                                            &tensors[2], &tensors[3], strides, padding, padding));
    need(dnnl_primitive_desc_create(&choice, &operation, NULL, engine, NULL));
    need(dnnl_primitive_create(&p.primitive, choice));
    for (int i = 0; i < TENSORS; i++) {
        const dnnl_memory_desc_t *layout =
            dnnl_primitive_desc_query_md(choice, dnnl_query_exec_arg_md, roles[i]);
        p.arguments[i].arg = roles[i];
        need(dnnl_memory_create(&p.arguments[i].memory, layout, engine, DNNL_MEMORY_ALLOCATE));
        size_t count = dnnl_memory_desc_get_size(layout) / sizeof(float);
        float *values = random_floats(count, -1, 1);
        void *data;
        need(dnnl_memory_get_data_handle(p.arguments[i].memory, &data));
        memcpy(data, values, count * sizeof *values);
        free(values);
    }
    need(dnnl_primitive_desc_destroy(choice));
    return p;
}

static int measure(dnnl_engine_t engine, dnnl_stream_t stream, const char *name, layer l)
{
    size_t outputs = (size_t)l.batch * l.filters * output_side(l) * output_side(l);
    size_t window = (size_t)l.channels * l.kernel * l.kernel, bytes = outputs * sizeof(float);
    float *input = random_floats((size_t)l.batch * l.channels * l.side * l.side, -1, 1);
    float *weights = random_floats(l.filters * window, -1, 1),
          *bias = random_floats(l.filters, -1, 1);
    float *output = malloc(bytes), *expected = malloc(bytes);
    peer p = prepare(engine, l);
    double best[2] = {0};
    plain_convolve(l, input, weights, bias, expected);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        usleep(PAUSE_MICROSECONDS);
        double start = clock_seconds();
        if (round % 2) {
            sdfg_convolve(l, input, weights, bias, output);
        } else {
            need(dnnl_primitive_execute(p.primitive, stream, TENSORS, p.arguments));
            need(dnnl_stream_wait(stream));
        }
        best[round % 2] =
            fmax(best[round % 2], 2e-9 * (double)(outputs * window) / (clock_seconds() - start));
    }
    int wrong = memcmp((char *)output, (char *)expected, bytes) != 0;
    printf("| %s | %.0f | %.0f | %.2f | %s |\n", name, best[0], best[1], best[1] / best[0],
           wrong ? "DIFFERENT" : "same");
    float *arrays[] = {input, weights, bias, output, expected};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    return wrong;
}

int main(void)
{
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    int wrong = 0;
    need(dnnl_engine_create(&engine, dnnl_cpu, 0));
    need(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
    puts("| Layer, on 8 images | oneDNN, GFLOP/s | Ours | Ratio | Bits |");
    puts("| --- | --- | --- | --- | --- |");
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        wrong |= measure(engine, stream, layers[i].name, layers[i].shape);
    return wrong;
}
