/* Finding the driver, a device and a compiler. Nothing that has started is ever torn down: regions
 * may run in exit handlers, and the driver's own exit handlers run in no useful order. */
#include "runtime/cuda/vendor.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char driver_library[] = "libcuda.so.1";
static const char *const compiler_libraries[] = {"libnvrtc.so.13", "libnvrtc.so.12"};

/* NVRTC 13 lists twelve. */
enum { MAX_ARCHITECTURES = 256 };

struct symbol {
    const char *name;
    size_t offset; /* of its pointer in struct sdfg_gpu */
};

static const struct symbol driver_symbols[] = {
#define SDFG_DRIVER_CALL(name, symbol, parameters) {#symbol, offsetof(struct sdfg_gpu, name)},
#include "runtime/cuda/vendor.def"
    {NULL, 0}};

static const struct symbol compiler_symbols[] = {
#define SDFG_COMPILER_CALL(name, symbol, parameters) {#symbol, offsetof(struct sdfg_gpu, name)},
#include "runtime/cuda/vendor.def"
    {NULL, 0}};

bool sdfg_gpu_logging(void)
{
    const char *setting = getenv("SDFG_DEVICE_LOG");
    return setting && strcmp(setting, "1") == 0;
}

const char *sdfg_gpu_check(sdfg_gpu_status status, const char *reason)
{
    if (status == 0)
        return NULL;
    if (sdfg_gpu_logging())
        (void)fprintf(stderr, "sdfg: %s (error %u)\n", reason, status);
    return reason;
}

static bool load(struct sdfg_gpu *gpu, const char *file, const struct symbol *symbols)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    void *address = library;
    for (; address && symbols->name; symbols++) {
        address = dlsym(library, symbols->name);
        memcpy((char *)gpu + symbols->offset, &address, sizeof address);
    }
    if (!address && sdfg_gpu_logging())
        (void)fprintf(stderr, "sdfg: %s\n", dlerror());
    return address != NULL;
}

/* The newest architecture of the loaded compiler that is no newer than `limit`, or 0. */
static int newest_architecture(const struct sdfg_gpu *gpu, int limit)
{
    int known[MAX_ARCHITECTURES];
    int count = 0;
    if (gpu->count_architectures(&count) || count > MAX_ARCHITECTURES ||
        gpu->get_architectures(known))
        return 0;
    int newest = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= limit && known[i] > newest)
            newest = known[i];
    return newest;
}

/* A driver rejects code from a later major release, and later releases drop old devices. */
static const char *open_compiler(struct sdfg_gpu *gpu, int driver_major, int architecture)
{
    const char *refusal = "NVRTC is not installed";
    for (size_t i = 0; i < sizeof compiler_libraries / sizeof *compiler_libraries; i++) {
        if (!load(gpu, compiler_libraries[i], compiler_symbols))
            continue;
        int major = 0;
        int minor = 0;
        if (gpu->compiler_version(&major, &minor) || major > driver_major) {
            refusal = "the CUDA driver is older than NVRTC";
            continue;
        }
        gpu->architecture = newest_architecture(gpu, architecture);
        gpu->native = gpu->architecture == architecture;
        if (gpu->architecture)
            return NULL;
        refusal = "the GPU is too old for NVRTC";
    }
    return refusal;
}

static const char *describe_device(struct sdfg_gpu *gpu, int device, int *architecture)
{
    int major = 0;
    int minor = 0;
    const struct {
        int *value;
        unsigned attribute;
    } queries[] = {{&major, SDFG_GPU_ATTRIBUTE_MAJOR},
                   {&minor, SDFG_GPU_ATTRIBUTE_MINOR},
                   {&gpu->max_pitch, SDFG_GPU_ATTRIBUTE_MAX_PITCH},
                   {&gpu->processors, SDFG_GPU_ATTRIBUTE_PROCESSORS},
                   {&gpu->double_slowdown, SDFG_GPU_ATTRIBUTE_DOUBLE_SLOWDOWN}};
    sdfg_gpu_status status = 0;
    for (size_t i = 0; !status && i < sizeof queries / sizeof *queries; i++)
        status = gpu->get_attribute(queries[i].value, queries[i].attribute, device);
    *architecture = major * 10 + minor;
    return sdfg_gpu_check(status, "the GPU does not describe itself");
}

static const char *start_device(struct sdfg_gpu *gpu, int device)
{
    sdfg_gpu_status status = gpu->retain_context(&gpu->context, device);
    if (!status)
        status = gpu->set_context(gpu->context);
    if (!status)
        status = gpu->create_stream(&gpu->stream, SDFG_GPU_STREAM_NON_BLOCKING);
    return sdfg_gpu_check(status, "the GPU does not start");
}

const char *sdfg_gpu_open(struct sdfg_gpu *gpu)
{
    if (!load(gpu, driver_library, driver_symbols))
        return "the CUDA driver is not installed";

    int version = 0;
    int device = 0;
    sdfg_gpu_status status = gpu->init(0);
    if (!status)
        status = gpu->driver_version(&version);
    if (!status)
        status = gpu->get_device(&device, 0);

    int architecture = 0;
    const char *refusal = sdfg_gpu_check(status, "the CUDA driver finds no GPU");
    if (!refusal)
        refusal = describe_device(gpu, device, &architecture);
    if (!refusal)
        refusal = open_compiler(gpu, version / 1000, architecture);
    return refusal ? refusal : start_device(gpu, device);
}
