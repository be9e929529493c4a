#include "runtime/cuda/staging.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Pinning runs at 1 to 2 GB/s, so a small region pays a few milliseconds, once. */
    BUFFER_BYTES = 4 * SDFG_STAGING_PIECE_BYTES,
    /* Pinned memory cannot be swapped: results beyond 256 MiB wait in ordinary memory. */
    MAX_PINNED_RESULT_BUFFERS = 64,
    /* Enough for any scalar, and cheap for a box of many tiny pieces. */
    PIECE_ALIGNMENT = 16
};

static const char no_memory[] = "the host is out of memory";
static const char copy_failed[] = "a copy to or from the GPU failed";

struct buffer {
    struct buffer *next;
    char *memory;
    int64_t used;
    int number; /* its place in the list of result buffers */
};

struct download {
    struct sdfg_piece piece;
    const char *staged;
};

static struct buffer uploads;
static struct buffer *results; /* a list that only grows while its buffers are pinned */
static struct buffer *filling; /* the result buffer in use; null before the first download */
static struct download *downloads;
static size_t download_count, download_capacity;

static bool is_pinned(const struct buffer *buffer)
{
    return buffer->number < MAX_PINNED_RESULT_BUFFERS;
}

static const char *allocate(const struct sdfg_gpu *gpu, struct buffer *buffer)
{
    if (!is_pinned(buffer)) {
        buffer->memory = malloc(BUFFER_BYTES);
        return buffer->memory ? NULL : no_memory;
    }
    void *memory = NULL;
    sdfg_gpu_status status = gpu->allocate_pinned(&memory, BUFFER_BYTES, 0);
    buffer->memory = status ? NULL : memory;
    return sdfg_gpu_check(status, "the host is out of pinned memory");
}

static bool has_room(const struct buffer *buffer, int64_t bytes)
{
    return buffer->used + bytes <= BUFFER_BYTES;
}

static char *carve(struct buffer *buffer, int64_t bytes)
{
    char *start = buffer->memory + buffer->used;
    buffer->used += (bytes + PIECE_ALIGNMENT - 1) & -PIECE_ALIGNMENT;
    return start;
}

static char *user_row(const struct sdfg_piece *piece, int64_t row)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): requests carry addresses as integers. */
    return (char *)(intptr_t)(piece->address + row * piece->pitch);
}

static struct sdfg_gpu_side staged_side(const struct sdfg_piece *piece, void *staged)
{
    return (struct sdfg_gpu_side){
        .memory = SDFG_GPU_MEMORY_HOST, .host = staged, .pitch = piece->width};
}

static struct sdfg_gpu_side device_side(const struct sdfg_piece *piece, sdfg_gpu_address address)
{
    return (struct sdfg_gpu_side){
        .memory = SDFG_GPU_MEMORY_DEVICE, .device = address, .pitch = piece->pitch};
}

const char *sdfg_staging_upload(const struct sdfg_gpu *gpu, const struct sdfg_piece *piece,
                                sdfg_gpu_address to)
{
    int64_t bytes = piece->width * piece->rows;
    const char *refusal = uploads.memory ? NULL : allocate(gpu, &uploads);
    if (!refusal && !has_room(&uploads, bytes)) {
        refusal = sdfg_gpu_check(gpu->synchronize(gpu->stream), copy_failed);
        uploads.used = 0;
    }
    if (refusal)
        return refusal;

    char *staged = carve(&uploads, bytes);
    for (int64_t row = 0; row < piece->rows; row++)
        memcpy(staged + row * piece->width, user_row(piece, row), piece->width);
    if (piece->rows == 1)
        return sdfg_gpu_check(gpu->copy_in(to, staged, bytes, gpu->stream), copy_failed);
    sdfg_gpu_rows rows = {staged_side(piece, staged), device_side(piece, to), piece->width,
                          piece->rows};
    return sdfg_gpu_check(gpu->copy_rows(&rows, gpu->stream), copy_failed);
}

/* Makes `filling` a result buffer with room for `bytes`. */
static const char *reserve_result(const struct sdfg_gpu *gpu, int64_t bytes)
{
    if (filling && has_room(filling, bytes))
        return NULL;
    struct buffer **next = filling ? &filling->next : &results;
    if (!*next) {
        struct buffer *added = calloc(1, sizeof *added);
        if (!added)
            return no_memory;
        added->number = filling ? filling->number + 1 : 0;
        const char *refusal = allocate(gpu, added);
        if (refusal) {
            free(added);
            return refusal;
        }
        *next = added;
    }
    filling = *next;
    filling->used = 0;
    return NULL;
}

static const char *reserve_download(void)
{
    if (download_count < download_capacity)
        return NULL;
    size_t capacity = 2 * download_capacity + 16;
    struct download *grown = reallocarray(downloads, capacity, sizeof *grown);
    if (!grown)
        return no_memory;
    downloads = grown;
    download_capacity = capacity;
    return NULL;
}

const char *sdfg_staging_download(const struct sdfg_gpu *gpu, const struct sdfg_piece *piece,
                                  sdfg_gpu_address from)
{
    int64_t bytes = piece->width * piece->rows;
    const char *refusal = reserve_download();
    if (!refusal)
        refusal = reserve_result(gpu, bytes);
    if (refusal)
        return refusal;

    char *staged = carve(filling, bytes);
    downloads[download_count++] = (struct download){*piece, staged};
    if (piece->rows == 1)
        return sdfg_gpu_check(gpu->copy_out(staged, from, bytes, gpu->stream), copy_failed);
    sdfg_gpu_rows rows = {device_side(piece, from), staged_side(piece, staged), piece->width,
                          piece->rows};
    return sdfg_gpu_check(gpu->copy_rows(&rows, gpu->stream), copy_failed);
}

const char *sdfg_staging_peek(const struct sdfg_gpu *gpu, sdfg_gpu_address from, const int **staged)
{
    const char *refusal = reserve_result(gpu, sizeof(int));
    if (refusal)
        return refusal;
    void *place = carve(filling, sizeof(int));
    *staged = place;
    return sdfg_gpu_check(gpu->copy_out(place, from, sizeof(int), gpu->stream), copy_failed);
}

void sdfg_staging_commit(void)
{
    for (size_t i = 0; i < download_count; i++) {
        const struct sdfg_piece *piece = &downloads[i].piece;
        for (int64_t row = 0; row < piece->rows; row++)
            memcpy(user_row(piece, row), downloads[i].staged + row * piece->width, piece->width);
    }
}

void sdfg_staging_reset(void)
{
    struct buffer **link = &results;
    while (*link && is_pinned(*link))
        link = &(*link)->next;
    while (*link) {
        struct buffer *buffer = *link;
        *link = buffer->next;
        free(buffer->memory);
        free(buffer);
    }
    filling = NULL;
    uploads.used = 0;
    download_count = 0;
}
