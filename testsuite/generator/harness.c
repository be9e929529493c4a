#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "harness.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* AddressSanitizer knows the exact ends only of what malloc returns. */
#ifdef __SANITIZE_ADDRESS__
enum { GUARD_PAGES = 0 };
#else
enum { GUARD_PAGES = 1 };
#endif

/* No library call sets errno to this, so it shows that errno was left alone. */
enum { UNTOUCHED_ERRNO = 1234 };

enum role { DATA, ROW, POINTERS };

struct block {
    enum role role;
    enum kind kind;
    size_t count;
    char *elements;
    char *pages; /* the accessible pages around the elements, or null if they came from malloc */
    size_t page_bytes;
};

static const size_t element_size[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
static struct block *blocks;
static size_t block_count, block_capacity;
static uint64_t state, hash;

static void *checked(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        perror("harness");
        exit(2);
    }
    return memory;
}

static uint64_t random_bits(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = (state ^ state >> 32) * 0xd6e8feb86659fd93u;
    return bits ^ bits >> 32;
}

static size_t random_below(size_t limit)
{
    return (size_t)((random_bits() >> 32) * limit >> 32);
}

static struct block allocate(enum role role, enum kind kind, size_t count)
{
    struct block block = {.role = role, .kind = kind, .count = count};
    size_t bytes = count * element_size[kind], page = (size_t)sysconf(_SC_PAGESIZE);
    bool at_end = random_below(3) != 0;
    if (GUARD_PAGES && role == DATA) {
        block.page_bytes = (bytes + page - 1) / page * page;
        char *mapping = checked(
            mmap(NULL, block.page_bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        block.pages = mapping + page;
        if (mprotect(block.pages, block.page_bytes, PROT_READ | PROT_WRITE) != 0)
            checked(NULL);
        memset(block.pages, 0x5a, block.page_bytes);
        block.elements = at_end ? block.pages + block.page_bytes - bytes : block.pages;
    } else {
        block.elements = checked(malloc(bytes ? bytes : 1));
    }
    if (block_count == block_capacity) {
        block_capacity = 2 * block_capacity + 16;
        blocks = checked(realloc(blocks, block_capacity * sizeof *blocks));
    }
    return blocks[block_count++] = block;
}

static void store_integer(const struct block *block, size_t at, uint64_t value)
{
    switch (element_size[block->kind]) {
    case 1: ((uint8_t *)block->elements)[at] = (uint8_t)value; break;
    case 2: ((uint16_t *)block->elements)[at] = (uint16_t)value; break;
    case 4: ((uint32_t *)block->elements)[at] = (uint32_t)value; break;
    default: ((uint64_t *)block->elements)[at] = value; break;
    }
}

static void store_real(const struct block *block, size_t at, double value)
{
    if (block->kind == F32)
        ((float *)block->elements)[at] = (float)value;
    else
        ((double *)block->elements)[at] = value;
}

static double random_real(enum fill fill)
{
    static const double ties[] = {-1.5, -1, -0.0, 0.0, 0.0, 0.5, 1, 1};
    if (fill == FILL_TIES)
        return ties[random_below(sizeof ties / sizeof *ties)];
    double value = (double)(int64_t)random_bits() * 0x1p-62;
    return fill == FILL_WIDE ? ldexp(value, (int)random_below(24) - 12) : value;
}

static uint64_t random_integer(enum kind kind, enum fill fill)
{
    bool is_signed = kind == I8 || kind == I16 || kind == I32 || kind == I64;
    if (fill == FILL_WIDE)
        return random_bits();
    uint64_t reach = fill == FILL_TIES ? 2 : 100;
    return is_signed ? random_below(2 * reach + 1) - reach : random_below(reach + 1);
}

static void store_extreme(const struct block *block, size_t at)
{
    double largest = block->kind == F32 ? FLT_MAX : DBL_MAX;
    double tiniest = block->kind == F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    double reals[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, largest, -largest, 3 * tiniest};
    uint64_t top = (uint64_t)1 << (8 * element_size[block->kind] - 1);
    uint64_t integers[] = {0, UINT64_MAX, top, top - 1};
    if (block->kind >= F32)
        store_real(block, at, reals[random_below(sizeof reals / sizeof *reals)]);
    else
        store_integer(block, at, integers[random_below(sizeof integers / sizeof *integers)]);
}

static void *fill_block(struct block block, enum fill fill)
{
    for (size_t at = 0; at < block.count; at++) {
        if (block.kind >= F32)
            store_real(&block, at, random_real(fill));
        else
            store_integer(&block, at, random_integer(block.kind, fill));
    }
    /* So few that most results stay finite, and one lost or spurious flag still shows. */
    size_t extremes = block.role == ROW ? random_below(16) == 0 : 1 + random_below(3);
    for (; fill == FILL_SPECIAL && block.count > 0 && extremes > 0; extremes--)
        store_extreme(&block, random_below(block.count));
    return block.elements;
}

void begin_case(uint64_t seed)
{
    state = seed;
    hash = 0;
}

void *new_buffer(enum kind kind, enum fill fill, size_t count)
{
    return fill_block(allocate(DATA, kind, count), fill);
}

void *new_indices(enum kind kind, size_t count, size_t limit, bool ascending)
{
    struct block block = allocate(DATA, kind, count);
    size_t previous = 0;
    for (size_t at = 0; at < count; at++) {
        size_t next = random_below(limit);
        if (ascending)
            next = previous + random_below(2 * limit / count + 1);
        else if (random_below(8) == 0)
            next = previous;
        previous = next < limit ? next : limit - 1;
        store_integer(&block, at, previous);
    }
    return block.elements;
}

static void *new_row(enum kind kind, enum fill fill, size_t count, bool shared)
{
    if (shared && random_below(8) == 0) {
        const struct block *other = &blocks[random_below(block_count)];
        if (other->role == ROW && other->kind == kind && other->count >= count)
            return other->elements;
    }
    return fill_block(allocate(ROW, kind, count), fill);
}

void *new_table(enum kind kind, enum fill fill, int rank, const size_t *extents, bool shared)
{
    if (rank == 1)
        return new_row(kind, fill, extents[0], shared);
    char *table = allocate(POINTERS, U64, extents[0]).elements;
    for (size_t at = 0; at < extents[0]; at++) {
        void *entry = new_table(kind, fill, rank - 1, extents + 1, shared);
        memcpy(table + at * sizeof entry, &entry, sizeof entry);
    }
    return table;
}

void start_kernel(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    errno = UNTOUCHED_ERRNO;
}

void keep_integer(uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u + 1;
    hash ^= hash >> 29;
}

/* A NaN's sign and payload may differ. It is recognised by its bits, which raises no flag. */
static void keep_element(enum kind kind, const void *element)
{
    uint64_t bits = 0;
    switch (element_size[kind]) {
    case 1: memcpy(&bits, element, 1); break;
    case 2: memcpy(&bits, element, 2); break;
    case 4: memcpy(&bits, element, 4); break;
    default: memcpy(&bits, element, 8); break;
    }
    bool is_nan = (kind == F32 && (bits & 0x7fffffff) > 0x7f800000) ||
                  (kind == F64 && (bits & 0x7fffffffffffffff) > 0x7ff0000000000000);
    keep_integer(is_nan ? UINT64_MAX : bits);
}

void keep_real(double value)
{
    keep_element(F64, &value);
}

void keep_memory(void)
{
    for (const struct block *block = blocks; block != blocks + block_count; block++) {
        if (block->role == POINTERS)
            continue;
        /* Whole pages, so that a store just outside the elements changes the hash. */
        size_t size = element_size[block->kind];
        const char *first = block->pages ? block->pages : block->elements;
        size_t bytes = block->pages ? block->page_bytes : block->count * size;
        for (size_t at = 0; at < bytes; at += size)
            keep_element(block->kind, first + at);
    }
}

void end_case(const char *name, bool with_flags)
{
    int error = errno, flags = fetestexcept(FE_ALL_EXCEPT);
    keep_memory();
    printf("%s: hash %016" PRIx64 " errno %d", name, hash, error);
    if (with_flags)
        printf(" invalid %d divide %d overflow %d", !!(flags & FE_INVALID),
               !!(flags & FE_DIVBYZERO), !!(flags & FE_OVERFLOW));
    putchar('\n');
    fflush(stdout);

    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (; block_count > 0; block_count--) {
        const struct block *block = &blocks[block_count - 1];
        if (block->pages)
            munmap(block->pages - page, block->page_bytes + 2 * page);
        else
            free(block->elements);
    }
}
