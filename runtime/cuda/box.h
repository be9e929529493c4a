/* Boxes of host memory, reduced to as few and as long rows as cover exactly the same bytes.
 *
 *     8 bytes, (100, 8), (50, -800)    =>    40000 bytes, from the lowest address
 */
#ifndef SDFG_RUNTIME_CUDA_BOX_H
#define SDFG_RUNTIME_CUDA_BOX_H

#include <stdbool.h>
#include <stdint.h>

/* A dimension counts only if it at least doubles the rows, so more could never be copied. */
enum { SDFG_BOX_MAX_RANK = 64 };

struct sdfg_dimension {
    int64_t count, stride;
};

struct sdfg_box {
    int64_t first, end; /* the lowest address, and one past the highest */
    int64_t width;      /* contiguous bytes; 0 if the box is empty */
    int rank;
    struct sdfg_dimension dimensions[SDFG_BOX_MAX_RANK]; /* counts above 1, strides above `width` */
};

/* What one call of the driver can copy: `rows` runs of `width` bytes, `pitch` bytes apart. */
struct sdfg_piece {
    int64_t address, width, rows, pitch;
};

/* Returns false to stop the walk. */
typedef bool sdfg_piece_visitor(void *context, const struct sdfg_piece *piece);

/* Reads the arguments of a copy request. False if they are malformed or overflow. */
bool sdfg_box_parse(struct sdfg_box *box, const int64_t *arguments, int64_t count);

/* Covers the box with pieces of at most `max_bytes`, whose pitch is at most `max_pitch` if they
 * have several rows. False if the visitor stopped it. */
bool sdfg_box_walk(const struct sdfg_box *box, int64_t max_bytes, int64_t max_pitch,
                   sdfg_piece_visitor *visit, void *context);

#endif
