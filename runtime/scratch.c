/* Idle blocks lie on a row of shelves. Each thread starts its search at a shelf of its own, so it
 * mostly gets back the block that is still in its cache, and threads do not contend. */
#include "runtime/scratch.h"

#include "runtime/machine.h"
#include "runtime/settings.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    SHELF_BITS = 11,
    SHELVES = 1 << SHELF_BITS,
    SEARCHED_SHELVES = 16,
    HUGE_PAGE_BYTES = 2 << 20,
    /* From here on, one huge page costs less to fault in than the small ones. */
    HUGE_FROM_BYTES = 256 << 10,
    /* Larger blocks are rare, come with work that hides mmap, and would be missed by the program.
     */
    KEPT_BYTES = 64 << 20
};
_Static_assert(SHELVES >= 2 * SDFG_MAX_THREADS, "every thread should find a free shelf");

struct block {
    size_t bytes; /* of the whole mapping */
    alignas(64) char scratch[];
};

static struct {
    alignas(64) struct block *_Atomic block;
} shelves[SHELVES];

/* The `i`th shelf that this thread looks at. */
static struct block *_Atomic *shelf(size_t i)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t own = sdfg_thread_pointer() * golden_ratio >> (64 - SHELF_BITS);
    return &shelves[(own + i) % SHELVES].block;
}

static size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* The kernel uses huge pages only where they are aligned, so map one more and trim. */
static void *map_huge(size_t bytes)
{
    char *pages = sdfg_map(bytes + HUGE_PAGE_BYTES);
    if (!pages)
        return NULL;
    size_t lead = round_up((uintptr_t)pages, HUGE_PAGE_BYTES) - (uintptr_t)pages;
    if (lead)
        sdfg_unmap(pages, lead);
    sdfg_unmap(pages + lead + bytes, HUGE_PAGE_BYTES - lead);
    sdfg_syscall(SYS_madvise, (long)(pages + lead), (long)bytes, MADV_HUGEPAGE, 0);
    return pages + lead;
}

static struct block *block_create(size_t bytes)
{
    bool huge = bytes >= HUGE_FROM_BYTES;
    bytes = round_up(bytes, huge ? HUGE_PAGE_BYTES : SDFG_PAGE_BYTES);
    struct block *block = huge ? map_huge(bytes) : sdfg_map(bytes);
    if (block)
        block->bytes = bytes;
    return block;
}

static struct block *take_from_shelf(void)
{
    struct block *block = NULL;
    for (size_t i = 0; i < SEARCHED_SHELVES && !block; i++)
        if (atomic_load_explicit(shelf(i), memory_order_relaxed))
            block = atomic_exchange_explicit(shelf(i), NULL, memory_order_acquire);
    return block;
}

static bool put_on_shelf(struct block *block)
{
    for (size_t i = 0; i < SEARCHED_SHELVES; i++) {
        struct block *empty = NULL;
        if (atomic_compare_exchange_strong(shelf(i), &empty, block))
            return true;
    }
    return false;
}

char *sdfg_scratch_take(int64_t bytes)
{
    if (bytes < 0)
        return NULL;
    size_t needed = sizeof(struct block) + (size_t)bytes;
    struct block *block = take_from_shelf();
    if (block && block->bytes >= needed)
        return block->scratch;
    if (block)
        sdfg_unmap(block, block->bytes);
    block = block_create(needed);
    return block ? block->scratch : NULL;
}

void sdfg_scratch_give(char *scratch)
{
    if (!scratch)
        return;
    struct block *block = (struct block *)(scratch - offsetof(struct block, scratch));
    if (block->bytes > KEPT_BYTES || !put_on_shelf(block))
        sdfg_unmap(block, block->bytes);
}
