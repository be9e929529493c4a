#include "tools/interpreter/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* Block number n begins at (n + 1) << BLOCK_BITS. */
enum { BLOCK_BITS = 36, BLOCK_OVERHEAD = 64 };

void sdfg_fault(sdfg_machine *m, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!m->fault)
        m->fault = m->at ? sdfg_format(m->g->arena, "statement %d, line %d: %s", m->at->id,
                                       m->at->source.line, text)
                         : sdfg_format(m->g->arena, "%s", text);
}

sdfg_cell *sdfg_cell_of(sdfg_machine *m, const sdfg_var *var)
{
    while (m->cells.count <= var->id)
        SDFG_PUSH(m->g->arena, m->cells, (sdfg_cell){0});
    sdfg_cell *cell = &m->cells.items[var->id];
    if (!cell->lanes)
        cell->lanes = SDFG_NEW(m->g->arena, uint64_t, var->type.lanes);
    return cell;
}

void sdfg_set_cell(sdfg_machine *m, const sdfg_var *var, const uint64_t *lanes)
{
    sdfg_cell *cell = sdfg_cell_of(m, var);
    memcpy(cell->lanes, lanes, sizeof *lanes * (size_t)var->type.lanes);
    cell->is_set = true;
}

uint64_t sdfg_new_block(sdfg_machine *m, const char *name, sdfg_scalar element, int64_t size,
                        bool unset)
{
    if (size < 0 || size > SDFG_MAX_MACHINE_BYTES - BLOCK_OVERHEAD - m->allocated) {
        sdfg_fault(m, "'%s' takes the memory past the limit of 1 GiB", name);
        return 0;
    }
    m->allocated += size + BLOCK_OVERHEAD;
    sdfg_memory_block block = {name, element, size, SDFG_NEW(m->g->arena, uint8_t, size + 1),
                               unset ? SDFG_NEW(m->g->arena, uint8_t, size + 1) : NULL};
    SDFG_PUSH(m->g->arena, m->blocks, block);
    return (uint64_t)m->blocks.count << BLOCK_BITS;
}

static uint64_t nearest_number(uint64_t address)
{
    return (address + ((uint64_t)1 << (BLOCK_BITS - 1))) >> BLOCK_BITS;
}

sdfg_memory_block *sdfg_block_at(sdfg_machine *m, uint64_t address)
{
    uint64_t number = nearest_number(address);
    return number && number <= (uint64_t)m->blocks.count ? &m->blocks.items[number - 1] : NULL;
}

/* Returns the offset in *block, or -1. */
static int64_t locate(sdfg_machine *m, uint64_t address, int size, sdfg_memory_block **block)
{
    int64_t offset = (int64_t)(address - (nearest_number(address) << BLOCK_BITS));
    if (!(*block = sdfg_block_at(m, address)))
        sdfg_fault(m, "it accesses the address %#" PRIx64 ", which is in no array", address);
    else if (offset < 0 || offset + size > (*block)->size)
        sdfg_fault(m, "it accesses byte %" PRId64 " of '%s', which has %" PRId64, offset,
                   (*block)->name, (*block)->size);
    return m->fault ? -1 : offset;
}

uint64_t sdfg_peek(sdfg_machine *m, uint64_t address, sdfg_scalar type)
{
    sdfg_memory_block *block;
    uint64_t bits = 0;
    int64_t offset = locate(m, address, sdfg_size(type), &block);
    for (int i = sdfg_size(type); offset >= 0 && i-- > 0;) {
        if (block->is_set && !block->is_set[offset + i])
            sdfg_fault(m, "it loads byte %" PRId64 " of '%s' before any store", offset,
                       block->name);
        bits = bits << 8 | block->bytes[offset + i];
    }
    return sdfg_extend(type, bits);
}

void sdfg_poke(sdfg_machine *m, uint64_t address, sdfg_scalar type, uint64_t bits)
{
    sdfg_memory_block *block;
    int64_t offset = locate(m, address, sdfg_size(type), &block);
    for (int i = 0; offset >= 0 && i < sdfg_size(type); i++) {
        block->bytes[offset + i] = (uint8_t)(bits >> 8 * i);
        if (block->is_set)
            block->is_set[offset + i] = true;
    }
}
