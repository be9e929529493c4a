/* GCC leaves a division by a variable where it is, in case it traps. Those in syms cannot, so they
 * move out of every loop in which they are fixed. */
#include "passes/analysis/bounds.h"
#include "passes/schedule/schedule.h"

typedef struct {
    const sdfg_atom *atom;
    const sdfg_sym *name;
} named;

typedef struct {
    sdfg_scope loop;
    sdfg_stmt *before;
    SDFG_LIST(named) known;
} hoister;

static const sdfg_sym *name_division(sdfg *g, const sdfg_atom *atom, void *context)
{
    hoister *h = context;
    if (atom->var)
        return atom->sym;
    if (!sdfg_divides_by_variable(atom) || sdfg_varies(&h->loop, atom->sym))
        return sdfg_map_arguments(g, atom, name_division, context);
    SDFG_EACH (each, h->known)
        if (each->atom == atom)
            return each->name;
    named new = {atom, sdfg_let(g, h->before, "quotient", atom->sym)};
    SDFG_PUSH(g->arena, h->known, new);
    return new.name;
}

static const sdfg_sym *with_names(sdfg *g, const sdfg_sym *sym, hoister *h)
{
    return sym ? sdfg_known(g, sdfg_map_atoms(g, sym, name_division, h)) : NULL;
}

static const sdfg_node *name_in_node(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!node->sym && !node->memlet.base)
        return node->arity ? NULL : node;
    sdfg_node shape = node->sym ? *node : *sdfg_rewrite_parts(r, node);
    shape.sym = with_names(r->g, shape.sym, r->context);
    shape.memlet.offset = with_names(r->g, shape.memlet.offset, r->context);
    return sdfg_make_node(r->g, &shape);
}

void sdfg_hoist_divisions(sdfg *g, sdfg_stmt *root)
{
    SDFG_EACH_CHILD (child, root) {
        if (sdfg_is_loop(child)) {
            g->here = child->source;
            hoister h = {sdfg_scope_of(g, child), .before = sdfg_new_stmt(g, SDFG_SEQUENCE)};
            sdfg_rewriter r = {.g = g, .hook = name_in_node, .context = &h};
            SDFG_EACH_NESTED (stmt, child) {
                stmt->value = sdfg_rewrite_node(&r, stmt->value);
                stmt->begin = with_names(g, stmt->begin, &h);
                stmt->end = with_names(g, stmt->end, &h);
            }
            sdfg_insert_children(child, h.before);
        }
        sdfg_hoist_divisions(g, child);
    }
}
