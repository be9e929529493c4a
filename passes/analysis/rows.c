#include "passes/analysis/rows.h"

/* Times an entry's offset, these give where its row, or its plane of rows, begins in the table's
 * array. Guards keep longer rows and planes out. */
static const int64_t row_distance = (int64_t)1 << 30, plane_distance = (int64_t)1 << 24;

const sdfg_row *sdfg_row_of(const sdfg_rows *rows, const sdfg_var *base)
{
    SDFG_EACH (each, *rows)
        if (each->load->var == base)
            return each;
    return NULL;
}

sdfg_rows sdfg_find_rows(sdfg *g)
{
    sdfg_rows rows = {0};
    SDFG_EACH_NESTED (stmt, g->body) {
        if (stmt->kind != SDFG_ASSIGN || stmt->var->role != SDFG_LOCAL ||
            stmt->var->type.scalar != SDFG_PTR || stmt->value->kind != SDFG_LOAD)
            continue;
        const sdfg_memlet *entry = &stmt->value->memlet;
        const sdfg_row *plane = sdfg_row_of(&rows, entry->base);
        if ((plane ? plane->entry : entry)->base->role != SDFG_INPUT)
            continue;
        sdfg_row row = {stmt, entry, entry->offset, plane ? plane->array : entry->base, NULL};
        if (plane)
            row.position =
                sdfg_add(g, sdfg_times(g, plane->position, plane_distance), row.position);
        SDFG_EACH (other, rows)
            row.array = other->table == row.table ? other->array : row.array;
        if (!row.array)
            row.array = sdfg_new_var(g, row.table->name, stmt->var->type, SDFG_INPUT);
        SDFG_PUSH(g->arena, rows, row);
    }
    return rows;
}

sdfg_rows sdfg_guarded_rows(sdfg *g)
{
    SDFG_EACH (guard, g->guards)
        if (guard->test)
            return sdfg_find_rows(g);
    return (sdfg_rows){0};
}

sdfg_access sdfg_in_row_array(sdfg *g, const sdfg_rows *rows, sdfg_access access)
{
    const sdfg_row *row = sdfg_row_of(rows, access.memlet->base);
    if (!row)
        return access;
    sdfg_memlet *memlet = SDFG_NEW(g->arena, sdfg_memlet, 1);
    *memlet = *access.memlet;
    memlet->base = row->array;
    memlet->offset =
        sdfg_known(g, sdfg_add(g, sdfg_times(g, row->position, row_distance), memlet->offset));
    access.memlet = memlet;
    return access;
}
