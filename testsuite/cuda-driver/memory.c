#include "testsuite/cuda-driver/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* An address is a tag that no host address has, the number of its allocation, and an offset. */
enum { OFFSET_BITS = 36, MAX_ALLOCATIONS = 1 << 16 };
static const uint64_t tag = UINT64_C(0xd) << 60;

typedef struct {
    uint32_t writer, reader, other_reader; /* the latest threads */
    uint8_t value;
    bool initialised;
} cell;

static struct {
    cell *cells;
    size_t bytes;
} allocations[MAX_ALLOCATIONS];

static uint64_t allocation_count, first_running;

void fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("test CUDA driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

uint64_t device_allocate(size_t bytes)
{
    if (allocation_count == MAX_ALLOCATIONS || bytes >> OFFSET_BITS ||
        !(allocations[allocation_count].cells = calloc(bytes, sizeof(cell))))
        return 0;
    allocations[allocation_count].bytes = bytes;
    return tag | allocation_count++ << OFFSET_BITS;
}

static cell *find(uint64_t address, size_t bytes)
{
    uint64_t number = (address ^ tag) >> OFFSET_BITS;
    uint64_t offset = address & ((UINT64_C(1) << OFFSET_BITS) - 1);
    if (number >= allocation_count || offset + bytes > allocations[number].bytes)
        fault("stray access of %zu bytes at %#" PRIx64, bytes, address);
    return allocations[number].cells + offset;
}

void device_free(uint64_t address)
{
    free(find(address, 1));
    allocations[(address ^ tag) >> OFFSET_BITS].bytes = 0;
}

void device_begin_launch(uint64_t first_thread)
{
    first_running = first_thread;
}

static bool is_rival(uint64_t thread, uint32_t other)
{
    return thread != HOST && other != thread && other >= first_running;
}

static cell *find_for(uint64_t thread, uint64_t address, size_t bytes)
{
    if (thread > UINT32_MAX)
        fault("too many threads");
    if (thread != HOST && address % bytes)
        fault("misaligned access at %#" PRIx64, address);
    return find(address, bytes);
}

void device_read(uint64_t thread, uint64_t address, void *to, size_t bytes)
{
    cell *cells = find_for(thread, address, bytes);
    for (size_t i = 0; i < bytes; i++) {
        if (!cells[i].initialised)
            fault("uninitialised read at %#" PRIx64, address + i);
        if (is_rival(thread, cells[i].writer))
            fault("race at %#" PRIx64 ": a read after another thread's write", address + i);
        if (cells[i].reader != thread)
            cells[i].other_reader = cells[i].reader;
        cells[i].reader = (uint32_t)thread;
        ((uint8_t *)to)[i] = cells[i].value;
    }
}

/* Threads may all set one flag to the same value. */
void device_write(uint64_t thread, uint64_t address, const void *from, size_t bytes)
{
    cell *cells = find_for(thread, address, bytes);
    for (size_t i = 0; i < bytes; i++) {
        uint8_t value = ((const uint8_t *)from)[i];
        if (is_rival(thread, cells[i].reader) || is_rival(thread, cells[i].other_reader) ||
            (is_rival(thread, cells[i].writer) && value != cells[i].value))
            fault("race at %#" PRIx64 ": a write after another thread's access", address + i);
        cells[i].writer = (uint32_t)thread;
        cells[i].value = value;
        cells[i].initialised = true;
    }
}
