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

/* The entries [*first, *end) that a group and those that continue it have in the table at `plane`.
 */
static inline void sdfg_entries_in_plane(const struct sdfg_row_group *group,
                                         const struct sdfg_row_group *stop, const int64_t *plane,
                                         int64_t *first, int64_t *end)
{
    *first = INT64_MAX, *end = INT64_MIN;
    for (; group < stop; group++)
        if (plane >= group->table && plane < group->table + group->count) {
            int64_t own_end = group->inner_first + group->inner_count;
            *first = group->inner_first < *first ? group->inner_first : *first;
            *end = own_end > *end ? own_end : *end;
        }
}

/* Returns how many rows the groups up to `stop` have, and lists them in `room` unless that is null.
 */
static inline int64_t sdfg_list_rows(const struct sdfg_row_group *group,
                                     const struct sdfg_row_group *stop, int64_t *room)
{
    const int64_t *low = group->table, *high = low;
    int64_t count = 0, first, end;
    for (const struct sdfg_row_group *box = group; box < stop; box++) {
        low = box->table < low ? box->table : low;
        high = box->table + box->count > high ? box->table + box->count : high;
    }
    for (const int64_t *entry = low; entry < high; entry++) {
        const int64_t *rows = entry;
        first = 0, end = 1;
        if (group->inner_count > 0)
            sdfg_entries_in_plane(group, stop, entry, &first, &end);
        if (group->inner_count > 0 && first < end)
            rows = (const int64_t *)*entry;
        for (int64_t i = first; room && i < end; i++)
            room[count + i - first] = rows[i];
        count += first < end ? end - first : 0;
    }
    return count;
}

/* Gives each table that has two levels or does not ascend a sorted list of its rows in `room`,
 * unless that is null. Returns how many entries that takes. Rows that were allocated one after
 * another ascend already. */
static inline int64_t sdfg_sort_groups(struct sdfg_row_group *groups, int64_t count, int64_t *room)
{
    int64_t used = 0;
    for (struct sdfg_row_group *group = groups, *stop; group < groups + count; group = stop) {
        for (stop = group + 1; stop < groups + count && stop->continues;)
            stop++;
        if (group->inner_count <= 0 && sdfg_ascends(group))
            continue;
        int64_t *own = room ? room + used : NULL, rows = sdfg_list_rows(group, stop, own);
        used += rows;
        if (!room)
            continue;
        for (struct sdfg_row_group *box = group; box < stop; box++)
            box->count = 0;
        group->table = own;
        group->count = rows;
        if (!sdfg_ascends(group))
            sdfg_sort(own, rows);
    }
    return used;
}

static inline bool sdfg_check_rows(struct sdfg_row_group *groups, int64_t count)
{
    for (struct sdfg_row_group *group = groups; group < groups + count; group++)
        if (!group->table)
            group->table = &group->single;
    size_t bytes = (size_t)sdfg_sort_groups(groups, count, NULL) * sizeof(int64_t);
    int64_t *memory = bytes ? sdfg_map(bytes) : NULL;
    if (bytes && !memory)
        return false;
    if (memory)
        sdfg_sort_groups(groups, count, memory);
    bool apart = sdfg_sorted_rows_apart(groups, count);
    if (memory)
        sdfg_unmap(memory, bytes);
    return apart;
}

#endif
