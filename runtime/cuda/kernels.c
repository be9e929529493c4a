#include "runtime/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far more than a region has; it bounds the table that a bad number could ask for. */
enum { MAX_KERNELS = 1 << 16 };

static const char no_memory[] = "there is no memory for the kernels";

/* Keyed on the text, since after dlclose another site can have the same address. */
static struct sdfg_kernels *compiled;

static bool is_relaxed(const struct sdfg_site *site)
{
    return (site->flags & SDFG_SITE_RELAXED) != 0;
}

struct sdfg_kernels *sdfg_kernels_find(const struct sdfg_site *site)
{
    struct sdfg_kernels *kernels = compiled;
    while (kernels && (kernels->relaxed != is_relaxed(site) ||
                       strcmp(kernels->source, site->device_source) != 0))
        kernels = kernels->next;
    return kernels;
}

static void print_log(const struct sdfg_gpu *gpu, sdfg_gpu_program program)
{
    size_t bytes = 0;
    if (gpu->log_size(program, &bytes))
        return;
    char *log = malloc(bytes);
    if (log && gpu->get_log(program, log) == 0)
        (void)fputs(log, stderr);
    free(log);
}

static const char *compile(const struct sdfg_gpu *gpu, sdfg_gpu_program program, bool relaxed)
{
    char target[48];
    (void)snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
                   gpu->native ? "sm" : "compute", gpu->architecture);
    const char *const options[] = {target,
                                   relaxed ? "--fmad=true" : "--fmad=false",
                                   relaxed ? "--ftz=true" : "--ftz=false",
                                   "--prec-div=true",
                                   "--prec-sqrt=true",
                                   "--device-int128",
                                   "--modify-stack-limit=false"};
    sdfg_gpu_status status = gpu->compile(program, sizeof options / sizeof *options, options);
    if (status && sdfg_gpu_logging())
        print_log(gpu, program);
    return sdfg_gpu_check(status, "the kernels do not compile");
}

/* A device that the compiler knows gets a binary, which any driver of that release loads. Any
 * other gets PTX for an older architecture, and its driver finishes the job. */
static const char *load(const struct sdfg_gpu *gpu, sdfg_gpu_program program,
                        sdfg_gpu_module *module)
{
    static const char failure[] = "the kernels do not load";
    size_t bytes = 0;
    sdfg_gpu_status status = (gpu->native ? gpu->binary_size : gpu->portable_size)(program, &bytes);
    if (status)
        return sdfg_gpu_check(status, failure);
    char *image = malloc(bytes);
    if (!image)
        return no_memory;
    status = (gpu->native ? gpu->get_binary : gpu->get_portable)(program, image);
    if (!status)
        status = gpu->set_context(gpu->context);
    if (!status)
        status = gpu->load_module(module, image);
    free(image);
    return sdfg_gpu_check(status, status == SDFG_GPU_OUT_OF_MEMORY ? no_memory : failure);
}

static const char *build(const struct sdfg_gpu *gpu, const struct sdfg_site *site,
                         sdfg_gpu_module *module)
{
    sdfg_gpu_program program = NULL;
    if (gpu->create_program(&program, site->device_source, "region.cu", 0, NULL, NULL))
        return no_memory;
    const char *refusal = compile(gpu, program, is_relaxed(site));
    if (!refusal)
        refusal = load(gpu, program, module);
    gpu->destroy_program(&program);
    return refusal;
}

const char *sdfg_kernels_compile(const struct sdfg_gpu *gpu, const struct sdfg_site *site)
{
    size_t bytes = strlen(site->device_source) + 1;
    struct sdfg_kernels *kernels = calloc(1, sizeof *kernels + bytes);
    if (!kernels)
        return no_memory;
    kernels->refusal = build(gpu, site, &kernels->module);
    if (kernels->refusal == no_memory) {
        free(kernels);
        return no_memory;
    }
    memcpy(kernels->source, site->device_source, bytes);
    kernels->relaxed = is_relaxed(site);
    kernels->next = compiled;
    compiled = kernels;
    return kernels->refusal;
}

const char *sdfg_kernels_get(const struct sdfg_gpu *gpu, struct sdfg_kernels *kernels,
                             int64_t number, sdfg_gpu_kernel *kernel)
{
    static const char missing[] = "a kernel is missing";
    if (number < 0 || number >= MAX_KERNELS)
        return missing;
    if (number >= kernels->count) {
        sdfg_gpu_kernel *grown = reallocarray(kernels->by_number, number + 1, sizeof(void *));
        if (!grown)
            return no_memory;
        kernels->by_number = grown;
        while (kernels->count <= number)
            grown[kernels->count++] = NULL;
    }
    if (!kernels->by_number[number]) {
        char name[32];
        (void)snprintf(name, sizeof name, "sdfg_kernel_%d", (int)number);
        sdfg_gpu_status status = gpu->get_kernel(kernel, kernels->module, name);
        if (status)
            return sdfg_gpu_check(status, missing);
        kernels->by_number[number] = *kernel;
    }
    *kernel = kernels->by_number[number];
    return NULL;
}
