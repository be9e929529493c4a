/* Dead code: whatever no store, errno, output or way out of a loop depends on. */
#include "passes/analysis/effects.h"
#include "passes/normalize/normalize.h"

typedef struct {
    sdfg *g;
    sdfg_set needed;
    bool grew;
} marker;

static bool need(void *context, sdfg_var *var)
{
    marker *m = context;
    m->grew |= !sdfg_in(&m->needed, var);
    return sdfg_collect(&m->needed, var);
}

static bool matters_itself(const marker *m, const sdfg_stmt *stmt)
{
    if (sdfg_sets_errno(m->g, stmt->value))
        return true;
    if (stmt->kind == SDFG_ASSIGN)
        return stmt->var->role == SDFG_OUTPUT || sdfg_in(&m->needed, stmt->var);
    return stmt->kind != SDFG_SEQUENCE && stmt->kind != SDFG_IF && !sdfg_is_counted(stmt);
}

/* Returns whether `stmt` is alive. Going backwards settles most of it in one pass. */
static bool mark(marker *m, sdfg_stmt *stmt, bool sweep)
{
    bool alive = matters_itself(m, stmt);
    for (sdfg_stmt *child = stmt->last, *earlier; child; child = earlier) {
        earlier = child->prev;
        if (mark(m, child, sweep))
            alive = true;
        else if (sweep && child->kind != SDFG_SEQUENCE)
            sdfg_detach(child);
    }
    if (alive)
        sdfg_stmt_reads_any(stmt, need, m);
    return alive;
}

static void take_constant_branches(sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent) {
        take_constant_branches(stmt);
        if (stmt->kind == SDFG_IF && stmt->value->kind == SDFG_CONSTANT)
            sdfg_replace_with_children(stmt, stmt->value->bits ? stmt->first : stmt->last);
    }
}

void sdfg_remove_dead_code(sdfg *g, sdfg_stmt *root)
{
    marker m = {g, sdfg_empty_set(g), true};
    take_constant_branches(root);
    while (m.grew) {
        m.grew = false;
        mark(&m, root, false);
    }
    mark(&m, root, true);
}
