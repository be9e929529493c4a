/* Dead code: whatever no store, errno, output or way out of a loop depends on. */
#include "passes/analysis/effects.h"
#include "passes/normalize/normalize.h"

typedef struct {
    sdfg *g;
    sdfg_set needed;
    bool grew;
    bool slices; /* only what is needed counts */
} marker;

static bool need(void *context, sdfg_var *var)
{
    marker *m = context;
    m->grew |= !sdfg_in(&m->needed, var);
    return sdfg_collect(&m->needed, var);
}

static bool leaves_needed_loop(const marker *m, const sdfg_stmt *stmt)
{
    const sdfg_stmt *loop = stmt->kind == SDFG_BREAK ? sdfg_enclosing_loop(stmt) : NULL;
    SDFG_EACH_NESTED (inner, loop)
        if (inner->var ? sdfg_in(&m->needed, inner->var) : inner->kind == SDFG_TRAP)
            return true;
    return false;
}

static bool matters_itself(const marker *m, const sdfg_stmt *stmt)
{
    if (m->slices)
        return stmt->kind == SDFG_ASSIGN ? sdfg_in(&m->needed, stmt->var)
                                         : stmt->kind == SDFG_TRAP || leaves_needed_loop(m, stmt);
    if (sdfg_sets_errno(m->g, stmt->value) || sdfg_is_call(stmt))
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

static void mark_and_sweep(marker *m, sdfg_stmt *root)
{
    take_constant_branches(root);
    do {
        m->grew = false;
        mark(m, root, false);
    } while (m->grew);
    mark(m, root, true);
}

void sdfg_remove_dead_code(sdfg *g, sdfg_stmt *root)
{
    mark_and_sweep(&(marker){g, .needed = sdfg_empty_set(g)}, root);
}

void sdfg_keep_slice(sdfg *g, sdfg_stmt *root, sdfg_var *var)
{
    marker m = {g, sdfg_empty_set(g), .slices = true};
    if (var)
        sdfg_include(&m.needed, var);
    mark_and_sweep(&m, root);
}
