#include "runtime/cuda/pool.h"

#include <stdlib.h>

enum {
    /* What is kept beyond the blocks of the latest region: enough for a program that alternates
     * between regions, and little enough to leave the device to its other users. */
    SPARE_BYTES = 1 << 30,
    SPARE_BLOCKS = 64,
    /* A block serves requests down to this fraction of its size. */
    MAX_WASTE_FACTOR = 2
};

struct block {
    struct block *next;
    sdfg_gpu_address address;
    uint64_t bytes;
};

static struct block *lent;
static struct block *idle; /* most recently used first */

static void push(struct block **list, struct block *block)
{
    block->next = *list;
    *list = block;
}

static struct block *pop(struct block **list)
{
    struct block *block = *list;
    *list = block->next;
    return block;
}

/* Frees the idle blocks that do not fit in the given allowance. */
static void trim(const struct sdfg_gpu *gpu, uint64_t bytes, int blocks)
{
    struct block **link = &idle;
    while (*link) {
        if (blocks > 0 && (*link)->bytes <= bytes) {
            blocks--;
            bytes -= (*link)->bytes;
            link = &(*link)->next;
        } else {
            struct block *block = pop(link);
            gpu->release(block->address);
            free(block);
        }
    }
}

static struct block *take_idle(uint64_t bytes)
{
    struct block **best = NULL;
    for (struct block **link = &idle; *link; link = &(*link)->next) {
        uint64_t size = (*link)->bytes;
        if (size >= bytes && size / MAX_WASTE_FACTOR <= bytes && (!best || size < (*best)->bytes))
            best = link;
    }
    return best ? pop(best) : NULL;
}

const char *sdfg_gpu_pool_take(const struct sdfg_gpu *gpu, uint64_t bytes,
                               sdfg_gpu_address *address)
{
    struct block *block = take_idle(bytes);
    if (!block) {
        block = malloc(sizeof *block);
        if (!block)
            return "the host is out of memory";
        block->bytes = bytes;
        sdfg_gpu_status status = gpu->allocate(&block->address, bytes);
        if (status && idle) {
            trim(gpu, 0, 0);
            status = gpu->allocate(&block->address, bytes);
        }
        if (status) {
            free(block);
            return sdfg_gpu_check(status, "the GPU is out of memory");
        }
    }
    push(&lent, block);
    *address = block->address;
    return NULL;
}

void sdfg_gpu_pool_reclaim(const struct sdfg_gpu *gpu)
{
    trim(gpu, SPARE_BYTES, SPARE_BLOCKS);
    while (lent)
        push(&idle, pop(&lent));
}
