#include "ir/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Holds a small region whole, yet is cheap to clear for a nest that is refused at once. */
#ifndef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 32 * 1024 };
#else
enum { CHUNK_BYTES = 1 }; /* so that the sanitizer sees where each allocation ends */
#endif

struct sdfg_chunk {
    struct sdfg_chunk *older;
    max_align_t data[];
};

void *sdfg_allocate(sdfg_arena *arena, size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct sdfg_chunk *chunk = calloc(1, sizeof *chunk + room);
        if (!chunk) {
            perror("sdfg");
            exit(EXIT_FAILURE);
        }
        chunk->older = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->data;
        arena->end = arena->next + room;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void sdfg_release(sdfg_arena *arena)
{
    struct sdfg_chunk *chunk = arena->chunks;
    *arena = (sdfg_arena){0};
    while (chunk) {
        struct sdfg_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

char *sdfg_format(sdfg_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = sdfg_allocate(arena, bytes);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

void *sdfg_grow(sdfg_arena *arena, void *items, int count, int *room, size_t item_bytes)
{
    if (count < *room)
        return items;
    *room = count ? 2 * count : 8;
    void *larger = sdfg_allocate(arena, (size_t)*room * item_bytes);
    return count ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}
