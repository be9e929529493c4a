/* Part of the loader: whether the rows of pointer tables keep clear of each other. Needs no libc.
 */
#ifndef SDFG_RUNTIME_ROWS_H
#define SDFG_RUNTIME_ROWS_H

#include "runtime/abi.h"
#include "runtime/machine.h"

static inline void sdfg_sift_down(int64_t *heap, int64_t root, int64_t count)
{
    int64_t value = heap[root];
    for (int64_t child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[root] = heap[child];
    }
    heap[root] = value;
}

static inline void sdfg_sort(int64_t *values, int64_t count)
{
    for (int64_t root = count / 2; root-- > 0;)
        sdfg_sift_down(values, root, count);
    while (--count > 0) {
        int64_t largest = values[0];
        values[0] = values[count];
        values[count] = largest;
        sdfg_sift_down(values, 0, count);
    }
}

static inline bool sdfg_ascends(const struct sdfg_row_group *group)
{
    for (int64_t i = 1; i < group->count; i++)
        if (group->table[i] < group->table[i - 1])
            return false;
    return true;
}

/* Merges the groups, whose rows ascend, and uses them up. */
static inline bool sdfg_sorted_rows_apart(struct sdfg_row_group *groups, int64_t count)
{
    for (uint64_t end_of_any = 0, end_of_written = 0;;) {
        struct sdfg_row_group *next = NULL;
        uint64_t start = UINT64_MAX;
        for (struct sdfg_row_group *group = groups; group < groups + count; group++)
            if (group->count > 0 && (uint64_t)*group->table + (uint64_t)group->first <= start) {
                start = (uint64_t)*group->table + (uint64_t)group->first;
                next = group;
            }
        if (!next)
            return true;
        uint64_t end = (uint64_t)*next->table + (uint64_t)next->end;
        if (end < start || start < (next->written ? end_of_any : end_of_written))
            return false;
        end_of_any = end > end_of_any ? end : end_of_any;
        end_of_written = next->written ? end : end_of_written;
        next->table++;
        next->count--;
    }
}

/* Rows that were allocated one after another ascend already, and need no memory to be sorted in. */
static inline bool sdfg_check_rows(struct sdfg_row_group *groups, int64_t count)
{
    size_t bytes = 0;
    for (struct sdfg_row_group *group = groups; group < groups + count; group++) {
        if (!group->table)
            group->table = &group->single;
        bytes += sdfg_ascends(group) ? 0 : (size_t)group->count * sizeof *group->table;
    }
    int64_t *memory = bytes ? sdfg_map(bytes) : NULL, *room = memory;
    if (bytes && !memory)
        return false;
    for (struct sdfg_row_group *group = groups; memory && group < groups + count; group++) {
        if (sdfg_ascends(group))
            continue;
        for (int64_t i = 0; i < group->count; i++)
            room[i] = group->table[i];
        sdfg_sort(room, group->count);
        group->table = room;
        room += group->count;
    }
    bool apart = sdfg_sorted_rows_apart(groups, count);
    if (memory)
        sdfg_unmap(memory, bytes);
    return apart;
}

#endif
