/* Which outermost nests share a region. Each alone has the simplest guards, and fails alone. */
#include "passes/recognize/recognize.h"

bool sdfg_is_stage(const sdfg *g)
{
    SDFG_EACH_CHILD (stmt, g->body)
        if (!sdfg_is_nest(stmt) && (stmt->kind == SDFG_WHILE || sdfg_has_inner_loop(stmt)))
            return false;
    return true;
}

bool sdfg_may_join(const sdfg *const *stages, int count)
{
    for (int i = 0; count > 1 && i < count; i++)
        SDFG_EACH_CHILD (stmt, stages[i]->body)
            if (sdfg_is_nest(stmt) && (sdfg_form_of(stmt->value) != &sdfg_form_FOLD ||
                                       stmt->value->opcode == SDFG_LIB_SUM))
                return true;
    return false;
}

void sdfg_note_joining(sdfg *g, const sdfg_stmt *first, const sdfg_stmt *last)
{
    if (first->parent == g->body && sdfg_is_loop(last) &&
        (first->source.line != last->source.line || first->source.column != last->source.column))
        sdfg_annotate(g, g->body, SDFG_KEY_JOINED, "nests");
}
