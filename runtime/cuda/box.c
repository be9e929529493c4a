#include "runtime/cuda/box.h"

/* With fewer rows than this in a piece, calls of the driver cost more than poor locality does. */
enum { FEW_ROWS = 32 };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Widens the box's extent, and files the dimension by its stride, made positive. */
static bool add_dimension(struct sdfg_box *box, int64_t count, int64_t stride)
{
    int64_t reach;
    int64_t *edge = stride < 0 ? &box->first : &box->end;
    if (box->rank == SDFG_BOX_MAX_RANK || stride == INT64_MIN ||
        __builtin_mul_overflow(count - 1, stride, &reach) ||
        __builtin_add_overflow(*edge, reach, edge))
        return false;

    struct sdfg_dimension added = {count, stride < 0 ? -stride : stride};
    int place = box->rank++;
    for (; place > 0 && box->dimensions[place - 1].stride > added.stride; place--)
        box->dimensions[place] = box->dimensions[place - 1];
    box->dimensions[place] = added;
    return true;
}

/* Folds each dimension whose steps leave no gap into the width, or into the dimension below. */
static void coalesce(struct sdfg_box *box)
{
    int kept = 0;
    for (int i = 0; i < box->rank; i++) {
        struct sdfg_dimension next = box->dimensions[i];
        struct sdfg_dimension *below = &box->dimensions[kept > 0 ? kept - 1 : 0];
        if (next.stride <= box->width)
            box->width += (next.count - 1) * next.stride;
        else if (kept > 0 && next.stride % below->stride == 0 &&
                 next.stride / below->stride <= below->count)
            below->count += (next.count - 1) * (next.stride / below->stride);
        else
            box->dimensions[kept++] = next;
    }
    box->rank = kept;
}

/* The first dimension becomes the rows of each piece. */
static void choose_rows(struct sdfg_box *box)
{
    for (int i = 1; i < box->rank && box->dimensions[0].count < FEW_ROWS; i++) {
        struct sdfg_dimension other = box->dimensions[i];
        if (other.count > box->dimensions[0].count) {
            box->dimensions[i] = box->dimensions[0];
            box->dimensions[0] = other;
        }
    }
}

bool sdfg_box_parse(struct sdfg_box *box, const int64_t *arguments, int64_t count)
{
    if (count < 2 || count % 2 != 0)
        return false;
    box->first = box->end = arguments[0];
    box->width = 0;
    box->rank = 0;
    if (arguments[1] < 1)
        return true;
    for (int64_t i = 2; i < count; i += 2)
        if (arguments[i] < 1)
            return true;

    box->width = arguments[1];
    if (__builtin_add_overflow(box->first, box->width, &box->end))
        return false;
    for (int64_t i = 2; i < count; i += 2)
        if (arguments[i] > 1 && arguments[i + 1] != 0 &&
            !add_dimension(box, arguments[i], arguments[i + 1]))
            return false;
    int64_t extent;
    if (__builtin_sub_overflow(box->end, box->first, &extent))
        return false;
    coalesce(box);
    choose_rows(box);
    return true;
}

static bool walk_plane(const struct sdfg_piece *plane, int64_t max_bytes, int64_t max_pitch,
                       sdfg_piece_visitor *visit, void *context)
{
    int64_t width = least(plane->width, max_bytes);
    int64_t rows = plane->pitch > max_pitch ? 1 : max_bytes / width;
    for (int64_t row = 0; row < plane->rows; row += rows) {
        for (int64_t column = 0; column < plane->width; column += width) {
            struct sdfg_piece piece = {plane->address + row * plane->pitch + column,
                                       least(width, plane->width - column),
                                       least(rows, plane->rows - row), plane->pitch};
            if (!visit(context, &piece))
                return false;
        }
    }
    return true;
}

bool sdfg_box_walk(const struct sdfg_box *box, int64_t max_bytes, int64_t max_pitch,
                   sdfg_piece_visitor *visit, void *context)
{
    if (box->width == 0)
        return true;
    struct sdfg_piece plane = {box->first, box->width, 1, box->width};
    if (box->rank > 0) {
        plane.rows = box->dimensions[0].count;
        plane.pitch = box->dimensions[0].stride;
    }
    int64_t index[SDFG_BOX_MAX_RANK] = {0};
    while (walk_plane(&plane, max_bytes, max_pitch, visit, context)) {
        int level = 1;
        for (; level < box->rank && index[level] == box->dimensions[level].count - 1; level++) {
            plane.address -= index[level] * box->dimensions[level].stride;
            index[level] = 0;
        }
        if (level >= box->rank)
            return true;
        index[level]++;
        plane.address += box->dimensions[level].stride;
    }
    return false;
}
