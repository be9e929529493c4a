/* A block that is taken and freed in one iteration is a temporary of that iteration.
 *
 *     for i: { t = malloc(n);  ...;  free(t) }    =>    for i: { t = alloca(n);  ... }
 */
#include "passes/library/calls.h"

/* The block that a statement frees, if it is known which; or NULL. */
static const sdfg_var *freed_by(const sdfg *g, const sdfg_stmt *free)
{
    const sdfg_var *var =
        sdfg_is_library_block(free, SDFG_LIB_FREE) ? free->value->inputs[0]->var : NULL;
    while (var && var->role == SDFG_LOCAL) {
        const sdfg_stmt *copy = g->body;
        while (copy && copy->var != var)
            copy = sdfg_next_nested(g->body, copy);
        var = copy ? copy->value->var : NULL;
    }
    return var;
}

static bool leaves_loop(const sdfg_stmt *root)
{
    SDFG_EACH_NESTED (stmt, root)
        if (stmt->kind == SDFG_BREAK && !sdfg_contains(root, sdfg_enclosing_loop(stmt)))
            return true;
    return false;
}

typedef enum { KEPT, FREED, LOST } fate;

/* What becomes of a block on every way from `stmt` to the end of its sequence. */
static fate follow(const sdfg *g, const sdfg_stmt *stmt, const sdfg_var *block)
{
    for (; stmt; stmt = stmt->next) {
        if (freed_by(g, stmt) == block || stmt->kind == SDFG_TRAP)
            return FREED;
        if (stmt->kind == SDFG_IF) {
            fate a = follow(g, stmt->first->first, block), b = follow(g, stmt->last->first, block);
            if (a == LOST || b == LOST || (a == FREED && b == FREED))
                return a == b ? a : LOST;
        } else if (leaves_loop(stmt)) {
            return LOST;
        }
    }
    return KEPT;
}

static void remove_frees(sdfg_stmt *parent)
{
    SDFG_EACH_CHILD (stmt, parent)
        if (sdfg_is_library_block(stmt, SDFG_LIB_FREE))
            sdfg_detach(stmt);
        else
            remove_frees(stmt);
}

const char *sdfg_remove_frees(sdfg *g)
{
    sdfg_set blocks = sdfg_empty_set(g);
    SDFG_EACH_NESTED (stmt, g->body) {
        const char *function = sdfg_allocates(stmt) ? sdfg_annotation(stmt, SDFG_KEY_HEAP) : NULL;
        const sdfg_var *freed = freed_by(g, stmt);
        if (function && follow(g, stmt, stmt->var) != FREED)
            return sdfg_format(g->arena, "it calls '%s' on line %d, and may keep the memory",
                               function, stmt->source.line);
        if (function)
            sdfg_include(&blocks, stmt->var);
        if (sdfg_is_library_block(stmt, SDFG_LIB_FREE) && !(freed && sdfg_in(&blocks, freed)))
            return sdfg_format(g->arena,
                               "it calls 'free' on line %d, for memory that it may not have taken",
                               stmt->source.line);
    }
    remove_frees(g->body);
    return NULL;
}
