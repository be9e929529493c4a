#include "passes/analysis/scalars.h"

static bool count_read(void *reads, sdfg_var *var)
{
    ((int *)reads)[var->id]++;
    return false;
}

sdfg_census sdfg_take_census(sdfg *g, const sdfg_stmt *root)
{
    sdfg_census census = {SDFG_NEW(g->arena, int, g->vars.count),
                          SDFG_NEW(g->arena, int, g->vars.count)};
    SDFG_EACH_NESTED (stmt, root) {
        if (stmt->var)
            census.writes[stmt->var->id]++;
        sdfg_stmt_reads_any(stmt, count_read, census.reads);
    }
    return census;
}

sdfg_set sdfg_all_carried(sdfg *g, const sdfg_census *whole, const sdfg_stmt *loop)
{
    sdfg_census inside = sdfg_take_census(g, loop);
    sdfg_set carried = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, loop) {
        int id = stmt->kind == SDFG_ASSIGN ? stmt->var->id : -1;
        if (id >= 0 && (stmt->var->role == SDFG_OUTPUT || inside.writes[id] < whole->writes[id] ||
                        inside.reads[id] < whole->reads[id]))
            sdfg_include(&carried, stmt->var);
    }
    return carried;
}

sdfg_var *sdfg_carried(sdfg *g, const sdfg_census *whole, const sdfg_stmt *loop)
{
    sdfg_set carried = sdfg_all_carried(g, whole, loop);
    SDFG_EACH_NESTED (stmt, loop)
        if (stmt->var && sdfg_in(&carried, stmt->var))
            return stmt->var;
    return NULL;
}
