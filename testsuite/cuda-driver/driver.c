/* The entry points of libcuda.so.1 that the runtime and NVRTC use. Everything is synchronous. */
#include "runtime/cuda/vendor.h"
#include "testsuite/cuda-driver/memory.h"
#include "testsuite/cuda-driver/ptx.h"

#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, INVALID_VALUE = 1, NOT_FOUND = 500, NOT_SUPPORTED = 801 };

#pragma GCC visibility push(default)
#define SDFG_DRIVER_CALL(name, symbol, parameters) sdfg_gpu_status symbol parameters;
#include "runtime/cuda/vendor.def"
sdfg_gpu_status cuGetExportTable(const void **table, const void *id);
#pragma GCC visibility pop

#pragma GCC diagnostic ignored "-Wunused-parameter"

static char the_context, the_stream;
static _Thread_local bool has_context;

static void need_context(void)
{
    if (!has_context)
        fault("the calling thread has no context");
}

sdfg_gpu_status cuGetExportTable(const void **table, const void *id)
{
    return NOT_SUPPORTED;
}

sdfg_gpu_status cuInit(unsigned flags)
{
    return flags ? INVALID_VALUE : SUCCESS;
}

sdfg_gpu_status cuDriverGetVersion(int *version)
{
    *version = 13000;
    return SUCCESS;
}

sdfg_gpu_status cuDeviceGet(int *device, int ordinal)
{
    *device = 0;
    return ordinal ? INVALID_VALUE : SUCCESS;
}

/* No compiler knows an architecture 8.1, so the runtime sends PTX. */
sdfg_gpu_status cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    switch (attribute) {
    case SDFG_GPU_ATTRIBUTE_MAJOR: *value = 8; break;
    case SDFG_GPU_ATTRIBUTE_MINOR: *value = 1; break;
    case SDFG_GPU_ATTRIBUTE_MAX_PITCH: *value = INT32_MAX; break;
    case SDFG_GPU_ATTRIBUTE_PROCESSORS: *value = 1; break;
    case SDFG_GPU_ATTRIBUTE_DOUBLE_SLOWDOWN: *value = 2; break;
    default: return INVALID_VALUE;
    }
    return SUCCESS;
}

sdfg_gpu_status cuDevicePrimaryCtxRetain(sdfg_gpu_context *context, int device)
{
    *context = (sdfg_gpu_context)&the_context;
    return SUCCESS;
}

sdfg_gpu_status cuCtxSetCurrent(sdfg_gpu_context context)
{
    has_context = context == (sdfg_gpu_context)&the_context;
    return SUCCESS;
}

sdfg_gpu_status cuStreamCreate(sdfg_gpu_stream *stream, unsigned flags)
{
    need_context();
    *stream = (sdfg_gpu_stream)&the_stream;
    return SUCCESS;
}

sdfg_gpu_status cuStreamSynchronize(sdfg_gpu_stream stream)
{
    need_context();
    return SUCCESS;
}

sdfg_gpu_status cuMemAlloc_v2(sdfg_gpu_address *address, size_t bytes)
{
    need_context();
    return (*address = device_allocate(bytes)) ? SUCCESS : SDFG_GPU_OUT_OF_MEMORY;
}

sdfg_gpu_status cuMemFree_v2(sdfg_gpu_address address)
{
    device_free(address);
    return SUCCESS;
}

sdfg_gpu_status cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    need_context();
    return (*memory = malloc(bytes)) ? SUCCESS : SDFG_GPU_OUT_OF_MEMORY;
}

sdfg_gpu_status cuMemsetD32Async(sdfg_gpu_address to, unsigned value, size_t words,
                                 sdfg_gpu_stream stream)
{
    for (size_t i = 0; i < words; i++)
        device_write(HOST, to + i * sizeof value, &value, sizeof value);
    return SUCCESS;
}

sdfg_gpu_status cuMemcpyHtoDAsync_v2(sdfg_gpu_address to, const void *from, size_t bytes,
                                     sdfg_gpu_stream stream)
{
    device_write(HOST, to, from, bytes);
    return SUCCESS;
}

sdfg_gpu_status cuMemcpyDtoHAsync_v2(void *to, sdfg_gpu_address from, size_t bytes,
                                     sdfg_gpu_stream stream)
{
    device_read(HOST, from, to, bytes);
    return SUCCESS;
}

sdfg_gpu_status cuMemcpy2DAsync_v2(const sdfg_gpu_rows *rows, sdfg_gpu_stream stream)
{
    const struct sdfg_gpu_side *from = &rows->from, *to = &rows->to;
    if (from->pitch < rows->width || to->pitch < rows->width || from->memory == to->memory)
        return INVALID_VALUE;
    for (size_t row = 0; row < rows->height; row++) {
        size_t source = (from->y + row) * from->pitch + from->x;
        size_t target = (to->y + row) * to->pitch + to->x;
        if (to->memory == SDFG_GPU_MEMORY_DEVICE)
            device_write(HOST, to->device + target, (char *)from->host + source, rows->width);
        else
            device_read(HOST, from->device + source, (char *)to->host + target, rows->width);
    }
    return SUCCESS;
}

sdfg_gpu_status cuModuleLoadData(sdfg_gpu_module *module, const void *image)
{
    need_context();
    *module = (sdfg_gpu_module)ptx_parse(image);
    return SUCCESS;
}

sdfg_gpu_status cuModuleGetFunction(sdfg_gpu_kernel *kernel, sdfg_gpu_module module,
                                    const char *name)
{
    ptx_kernel *each = (ptx_kernel *)module;
    while (each && strcmp(each->name, name) != 0)
        each = each->next;
    *kernel = (sdfg_gpu_kernel)each;
    return each ? SUCCESS : NOT_FOUND;
}

sdfg_gpu_status cuLaunchKernel(sdfg_gpu_kernel kernel, unsigned grid_x, unsigned grid_y,
                               unsigned grid_z, unsigned block_x, unsigned block_y,
                               unsigned block_z, unsigned shared_bytes, sdfg_gpu_stream stream,
                               void **parameters, void **extra)
{
    enum { MAX_BLOCK = 1024, MAX_BLOCK_Z = 64, MAX_GRID_YZ = 65535 };
    const ptx_kernel *code = (const ptx_kernel *)kernel;
    need_context();
    if (parameters || !extra || extra[0] != SDFG_GPU_LAUNCH_BUFFER ||
        extra[2] != SDFG_GPU_LAUNCH_BUFFER_SIZE || *(size_t *)extra[3] != code->parameter_bytes)
        fault("the parameters of %s do not match", code->name);
    if ((uint64_t)block_x * block_y * block_z > MAX_BLOCK || block_z > MAX_BLOCK_Z ||
        grid_y > MAX_GRID_YZ || grid_z > MAX_GRID_YZ)
        return INVALID_VALUE;
    ptx_launch(code, (unsigned[]){grid_x, grid_y, grid_z}, (unsigned[]){block_x, block_y, block_z},
               extra[1]);
    return SUCCESS;
}
