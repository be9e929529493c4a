/* Memory that is freed all at once, and the growing lists that live in it. */
#ifndef SDFG_IR_ARENA_H
#define SDFG_IR_ARENA_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct sdfg_arena {
    struct sdfg_chunk *chunks;
    char *next, *end;
} sdfg_arena;

/* Zeroed memory, aligned for any type. Ends the process if there is none. */
void *sdfg_allocate(sdfg_arena *arena, size_t bytes);
void sdfg_release(sdfg_arena *arena);
char *sdfg_format(sdfg_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define SDFG_NEW(arena, type, count) ((type *)sdfg_allocate(arena, sizeof(type) * (size_t)(count)))

/* A list starts zeroed. Lowering `count` drops its last items. */
#define SDFG_LIST(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, room;                                                                           \
    }

void *sdfg_grow(sdfg_arena *arena, void *items, int count, int *room, size_t item_bytes);

/* `item` must not itself push on the list. */
#define SDFG_PUSH(arena, list, item)                                                               \
    ((list).items = (__typeof__((list).items))sdfg_grow(arena, (void *)(list).items, (list).count, \
                                                        &(list).room, sizeof((list).items[0])),    \
     (list).items[(list).count] = (item), (void)(list).count++)

/* `item` points at each item in turn. */
#define SDFG_EACH(item, list)                                                                      \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)

#endif
