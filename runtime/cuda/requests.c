#include "runtime/cuda/requests.h"

#include "runtime/cuda/pool.h"
#include "runtime/cuda/staging.h"

#include <string.h>

enum {
    /* Older drivers take 4 KiB of parameters. The first is the redo flag. */
    MAX_PARAMETERS = 4096 / 8,
    MAX_MAPS = MAX_PARAMETERS - 1,
    /* A device address equals its host address modulo this, the widest access of a kernel. */
    MIRROR_ALIGNMENT = 16,
    /* The kernel number, the grid and the block, which come before a launch's scalars. */
    LAUNCH_ARGUMENTS = 7,
    MAX_GRID_YZ = 65535,
    MAX_BLOCK = 1024
};

const char sdfg_gpu_faulted[] = "the GPU reported a fault";
static const char malformed[] = "a device request is malformed";

struct map {
    int64_t base, first, end;
};

/* The union of maps that overlap. */
struct mirror {
    int64_t first, end;
    sdfg_gpu_address device; /* of `first` */
};

struct execution {
    struct sdfg_call call; /* first, so that a request can find the rest */
    const struct sdfg_gpu *gpu;
    struct sdfg_kernels *kernels;
    struct sdfg_device_report *report;
    const char *refusal;
    bool placed; /* whether the maps are complete and have their memory */
    int map_count, mirror_count;
    struct map maps[MAX_MAPS];
    struct mirror mirrors[MAX_MAPS];
    sdfg_gpu_address parameters[MAX_PARAMETERS]; /* the flag, the bases, a launch's scalars */
};

static const char *add_map(struct execution *run, const int64_t *arguments, int64_t count)
{
    if (count != 3 || run->placed)
        return malformed;
    if (run->map_count == MAX_MAPS)
        return "a kernel has too many parameters";
    struct map map = {arguments[0], arguments[1], arguments[2]};
    run->maps[run->map_count++] = map;
    if (map.first >= map.end)
        return NULL;

    /* Mirrors are disjoint, so whatever overlaps the union also overlaps the map itself. */
    struct mirror merged = {map.first, map.end, 0};
    int kept = 0;
    for (int i = 0; i < run->mirror_count; i++) {
        struct mirror other = run->mirrors[i];
        if (other.first < map.end && map.first < other.end) {
            merged.first = other.first < merged.first ? other.first : merged.first;
            merged.end = other.end > merged.end ? other.end : merged.end;
        } else {
            run->mirrors[kept++] = other;
        }
    }
    run->mirrors[kept] = merged;
    run->mirror_count = kept + 1;
    return NULL;
}

static const struct mirror *find_mirror(const struct execution *run, int64_t first, int64_t end)
{
    for (int i = 0; i < run->mirror_count; i++)
        if (run->mirrors[i].first <= first && end <= run->mirrors[i].end)
            return &run->mirrors[i];
    return NULL;
}

/* `host` may lie outside the mirror, as the base of an array whose start is unused does. */
static sdfg_gpu_address translate(const struct mirror *mirror, int64_t host)
{
    return mirror->device + ((uint64_t)host - (uint64_t)mirror->first);
}

static const char *place_mirror(const struct sdfg_gpu *gpu, struct mirror *mirror)
{
    int64_t bytes;
    if (__builtin_sub_overflow(mirror->end, mirror->first, &bytes))
        return malformed;
    uint64_t skew = (uint64_t)mirror->first % MIRROR_ALIGNMENT;
    const char *refusal = sdfg_gpu_pool_take(gpu, skew + (uint64_t)bytes, &mirror->device);
    mirror->device += skew;
    return refusal;
}

/* Gives memory to the mirrors and the redo flag, and fills the parameters that all kernels get. */
static const char *place(struct execution *run)
{
    const struct sdfg_gpu *gpu = run->gpu;
    run->placed = true;
    const char *refusal = sdfg_gpu_pool_take(gpu, sizeof(int), &run->parameters[0]);
    for (int i = 0; !refusal && i < run->mirror_count; i++)
        refusal = place_mirror(gpu, &run->mirrors[i]);
    if (refusal)
        return refusal;
    for (int i = 0; i < run->map_count; i++) {
        const struct map *map = &run->maps[i];
        const struct mirror *mirror =
            map->first < map->end ? find_mirror(run, map->first, map->end) : NULL;
        run->parameters[1 + i] = mirror ? translate(mirror, map->base) : 0;
    }
    return sdfg_gpu_check(gpu->fill(run->parameters[0], 0, 1, gpu->stream),
                          "the redo flag cannot be cleared");
}

struct transfer {
    struct execution *run;
    const struct mirror *mirror;
    bool inward;
    const char *refusal;
};

static bool copy_piece(void *context, const struct sdfg_piece *piece)
{
    struct transfer *transfer = context;
    struct execution *run = transfer->run;
    sdfg_gpu_address device = translate(transfer->mirror, piece->address);
    transfer->refusal = transfer->inward ? sdfg_staging_upload(run->gpu, piece, device)
                                         : sdfg_staging_download(run->gpu, piece, device);
    if (transfer->refusal)
        return false;
    int64_t *total = transfer->inward ? &run->report->bytes_in : &run->report->bytes_out;
    *total += piece->width * piece->rows;
    return true;
}

static const char *copy(struct execution *run, bool inward, const int64_t *arguments, int64_t count)
{
    struct sdfg_box box;
    if (!sdfg_box_parse(&box, arguments, count))
        return malformed;
    if (box.width == 0)
        return NULL;
    struct transfer transfer = {run, find_mirror(run, box.first, box.end), inward, NULL};
    if (!transfer.mirror)
        return "a copy lies outside every mirror";
    sdfg_box_walk(&box, SDFG_STAGING_PIECE_BYTES, run->gpu->max_pitch, copy_piece, &transfer);
    return transfer.refusal;
}

static const char *launch(struct execution *run, const int64_t *arguments, int64_t count)
{
    static const int64_t limits[] = {INT32_MAX, MAX_GRID_YZ, MAX_GRID_YZ,
                                     MAX_BLOCK, MAX_BLOCK,   MAX_BLOCK};
    if (count < LAUNCH_ARGUMENTS)
        return malformed;
    const int64_t *extents = arguments + 1;
    if (extents[0] < 1 || extents[1] < 1 || extents[2] < 1)
        return NULL;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (extents[i] < 1 || extents[i] > limits[i])
            return "a grid or block exceeds the GPU's limits";

    int64_t shared = 1 + run->map_count;
    int64_t scalars = count - LAUNCH_ARGUMENTS;
    if (scalars > MAX_PARAMETERS - shared)
        return "a kernel has too many parameters";
    memcpy(run->parameters + shared, arguments + LAUNCH_ARGUMENTS, scalars * sizeof *arguments);

    const struct sdfg_gpu *gpu = run->gpu;
    sdfg_gpu_kernel kernel = NULL;
    const char *refusal = sdfg_kernels_get(gpu, run->kernels, arguments[0], &kernel);
    if (refusal)
        return refusal;
    size_t bytes = (shared + scalars) * sizeof *run->parameters;
    void *extra[] = {SDFG_GPU_LAUNCH_BUFFER, run->parameters, SDFG_GPU_LAUNCH_BUFFER_SIZE, &bytes,
                     SDFG_GPU_LAUNCH_END};
    sdfg_gpu_status status = gpu->launch(kernel, extents[0], extents[1], extents[2], extents[3],
                                         extents[4], extents[5], 0, gpu->stream, NULL, extra);
    run->report->launches += status == 0;
    return sdfg_gpu_check(status, "a kernel launch failed");
}

static const char *dispatch(struct execution *run, int64_t request, const int64_t *arguments,
                            int64_t count)
{
    if (request == SDFG_DEVICE_MAP)
        return add_map(run, arguments, count);
    const char *refusal = run->placed ? NULL : place(run);
    if (refusal)
        return refusal;
    switch (request) {
    case SDFG_DEVICE_COPY_IN: return copy(run, true, arguments, count);
    case SDFG_DEVICE_COPY_OUT: return copy(run, false, arguments, count);
    case SDFG_DEVICE_LAUNCH: return launch(run, arguments, count);
    default: return malformed;
    }
}

static void serve(struct sdfg_call *call, int64_t request, const int64_t *arguments, int64_t count)
{
    struct execution *run = (struct execution *)call;
    if (!run->refusal)
        run->refusal = dispatch(run, request, arguments, count);
}

static void run_in_order(struct sdfg_call *call, sdfg_task *task, const int64_t *captures,
                         int64_t count, int64_t work)
{
    (void)work;
    if (count > 0)
        task(captures, 0, count, call->scratch);
}

/* Waits for the device even after a failure, since queued copies still use staging. */
static const char *finish(struct execution *run)
{
    const struct sdfg_gpu *gpu = run->gpu;
    const int *redo = NULL;
    if (!run->refusal && run->placed)
        run->refusal = sdfg_staging_peek(gpu, run->parameters[0], &redo);
    sdfg_gpu_status status = gpu->synchronize(gpu->stream);
    if (status)
        return sdfg_gpu_check(status, sdfg_gpu_faulted);

    if (!run->refusal && redo && *redo)
        run->refusal = "a kernel asked the CPU to redo the region";
    if (!run->refusal)
        sdfg_staging_commit();
    sdfg_staging_reset();
    sdfg_gpu_pool_reclaim(gpu);
    return run->refusal;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the version writes its results. */
const char *sdfg_gpu_execute(const struct sdfg_gpu *gpu, struct sdfg_kernels *kernels,
                             sdfg_version *version, int64_t *slots,
                             struct sdfg_device_report *report)
{
    const char *refusal = sdfg_gpu_check(gpu->set_context(gpu->context), sdfg_gpu_faulted);
    if (refusal)
        return refusal;
    struct execution run = {.call = {.parallel = run_in_order, .device = serve, .threads = 1},
                            .gpu = gpu,
                            .kernels = kernels,
                            .report = report};
    version(slots, &run.call);
    return finish(&run);
}
