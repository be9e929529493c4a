/* The meaning of a matrix product, as loops. */
#include "passes/library/gemm.h"
#include "passes/library/with.h"

const sdfg_node *sdfg_gemm_part(sdfg *g, const sdfg_node *gemm, int attribute, sdfg_gemm_point at)
{
    const sdfg_sym *indices[] = {at.row, at.column, at.step};
    const sdfg_node *values[] = {at.sum, at.a, at.b};
    sdfg_rewriter r = {.g = g};
    for (int i = 0; i < 3; i++) {
        if (indices[i])
            sdfg_bind_sym(&r, gemm->attributes[SDFG_GEMM_ROW + i].var, indices[i]);
        if (values[i])
            sdfg_bind_node(&r, gemm->attributes[SDFG_GEMM_SUM + i].var, values[i]);
    }
    return sdfg_rewrite_node(&r, gemm->attributes[attribute].node);
}

bool sdfg_gemm_is_triangular(sdfg *g, const sdfg_node *gemm)
{
    const sdfg_attribute *parts = gemm->attributes;
    return !sdfg_equals(sdfg_add(g, parts[SDFG_GEMM_LOW].sym, parts[SDFG_GEMM_ROWS].sym), 1) ||
           !sdfg_equals(sdfg_sub(g, parts[SDFG_GEMM_COLUMNS].sym, parts[SDFG_GEMM_HIGH].sym), 1);
}

void sdfg_gemm_columns(sdfg *g, const sdfg_node *gemm, const sdfg_sym *row, const sdfg_sym *ends[2])
{
    const sdfg_attribute *parts = gemm->attributes;
    ends[0] = sdfg_int(g, 0);
    ends[1] = parts[SDFG_GEMM_COLUMNS].sym;
    if (sdfg_gemm_is_triangular(g, gemm)) {
        ends[0] = sdfg_max(g, ends[0], sdfg_add(g, row, parts[SDFG_GEMM_LOW].sym));
        ends[1] =
            sdfg_min(g, ends[1], sdfg_add(g, sdfg_plus(g, row, 1), parts[SDFG_GEMM_HIGH].sym));
    }
}

sdfg_stmt *sdfg_gemm_loops(sdfg *g, const sdfg_node *gemm)
{
    const sdfg_attribute *parts = gemm->attributes;
    sdfg_stmt *loops[3];
    sdfg_var *values[3];
    for (int i = 0; i < 3; i++) {
        const sdfg_sym *ends[] = {sdfg_int(g, 0), parts[SDFG_GEMM_ROWS + i].sym};
        if (i == 1)
            sdfg_gemm_columns(g, gemm, sdfg_symbol(g, loops[0]->var), ends);
        loops[i] = sdfg_new_loop(g, i < 2 ? SDFG_MAP : SDFG_FOR, parts[SDFG_GEMM_ROW + i].var->name,
                                 ends[0], ends[1]);
        const sdfg_var *value = parts[SDFG_GEMM_SUM + i].var;
        values[i] = sdfg_new_var(g, value->name, value->type, i ? SDFG_LOCAL : SDFG_MERGE);
    }
    sdfg_gemm_point at = {sdfg_symbol(g, loops[0]->var), sdfg_symbol(g, loops[1]->var),
                          sdfg_symbol(g, loops[2]->var), sdfg_read(g, values[0]),
                          sdfg_read(g, values[1]),       sdfg_read(g, values[2])};
    sdfg_append(loops[2], sdfg_assign(g, values[1], sdfg_gemm_part(g, gemm, SDFG_GEMM_LEFT, at)));
    sdfg_append(loops[2], sdfg_assign(g, values[2], sdfg_gemm_part(g, gemm, SDFG_GEMM_RIGHT, at)));
    sdfg_append(loops[2], sdfg_assign(g, values[0], sdfg_gemm_part(g, gemm, SDFG_GEMM_UPDATE, at)));
    sdfg_append(loops[1], sdfg_assign(g, values[0], sdfg_gemm_part(g, gemm, SDFG_GEMM_START, at)));
    sdfg_append(loops[1], loops[2]);
    sdfg_append(loops[1], sdfg_block(g, sdfg_gemm_part(g, gemm, SDFG_GEMM_RESULT, at)));
    sdfg_append(loops[0], loops[1]);
    sdfg_assign_withs(g, loops[0], true);
    return loops[0];
}
