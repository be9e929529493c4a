/* Recovering loops. Its steps feed each other, so they run in rounds: a hoisted bound lets a loop
 * be counted, and a counted loop shows that the loads in it are safe to hoist. */
#include "passes/analysis/guards.h"
#include "passes/library/calls.h"
#include "passes/memory/temporaries.h"
#include "passes/normalize/hoist.h"
#include "passes/normalize/normalize.h"
#include "passes/normalize/propagate.h"

/* A round gets through at least one level of loops or of pointers. */
enum { MAX_ROUNDS = 16 };

/* Turns each `if (c) trap` into a guard, if the inputs settle it. */
static void discharge_traps(const sdfg_scope *region, sdfg_stmt *parent)
{
    sdfg *g = region->g;
    SDFG_EACH_CHILD (stmt, parent)
        if (sdfg_leads_to_trap(stmt) &&
            sdfg_assume(region, sdfg_not(g, sdfg_node_sym(g, stmt->value)), stmt,
                        stmt->first->last->reason) == SDFG_ASSUMED)
            sdfg_detach(stmt);
        else
            discharge_traps(region, stmt);
}

typedef struct {
    const sdfg_scope *region;
    const sdfg_stmt *at;
} place;

/* Narrower types than int wrap on purpose. */
static const sdfg_sym *unwrap(sdfg *g, const sdfg_atom *atom, void *context)
{
    const place *p = context;
    /* What is fixed may wrap, except for sizes in bytes. */
    bool is_size = atom->kind == SDFG_ATOM_FLOORDIV || atom->type == SDFG_I64;
    if (atom->var || !(is_size || sdfg_varies(p->region, atom->sym)) || atom->kind == SDFG_ATOM_MOD)
        return atom->sym;
    if (atom->kind != SDFG_ATOM_WRAP || sdfg_size(atom->type) < 4)
        return sdfg_map_arguments(g, atom, unwrap, context);
    const sdfg_sym *value = sdfg_map_atoms(g, atom->args[0], unwrap, context);
    sdfg_range range = sdfg_values(atom->type);
    int64_t low = range.low > INT64_MIN ? (int64_t)range.low : -INT64_MAX / 2;
    int64_t high = range.high < INT64_MAX ? (int64_t)range.high : INT64_MAX / 2;
    const sdfg_sym *fits =
        sdfg_and(g, sdfg_le(g, sdfg_int(g, low), value), sdfg_le(g, value, sdfg_int(g, high)));
    return sdfg_assume(p->region, fits, p->at, "an index does not wrap around") ? atom->sym : value;
}

static const sdfg_sym *unwrapped(const place *p, const sdfg_sym *sym)
{
    const sdfg_sym *plain = sdfg_map_atoms(p->region->g, sym, unwrap, (void *)p);
    return plain ? plain : sym;
}

static const sdfg_node *unwrap_access(sdfg_rewriter *r, const sdfg_node *node)
{
    if (!node->memlet.base)
        return node->arity ? NULL : node;
    node = sdfg_rewrite_parts(r, node);
    return sdfg_at_offset(r->g, node, unwrapped(r->context, node->memlet.offset));
}

/* Assumes that unsigned subscripts and bounds have the values that they seem to have. */
static void unwrap_indices(sdfg *g)
{
    sdfg_scope region = sdfg_scope_of(g, g->body);
    SDFG_EACH_NESTED (stmt, g->body) {
        place p = {&region, stmt};
        if (sdfg_leads_to_trap(stmt) && stmt->value->sym)
            stmt->value = sdfg_symbolic(g, SDFG_BOOL, unwrapped(&p, stmt->value->sym));
        stmt->begin = unwrapped(&p, stmt->begin);
        stmt->end = unwrapped(&p, stmt->end);
        stmt->value = sdfg_rewrite_node(
            &(sdfg_rewriter){.g = g, .hook = unwrap_access, .context = &p}, stmt->value);
    }
}

const char *sdfg_recover_loops(sdfg *g)
{
    sdfg_hoister hoister = {.g = g};

    bool unrolled = false;
    sdfg_allocate_local_arrays(g);
    for (int round = 1;; round++) {
        sdfg_propagate(g);
        sdfg_remove_dead_code(g, g->body);
        const char *refusal = round == 1 ? sdfg_remove_frees(g) : NULL;
        if (refusal)
            return refusal;
        unwrap_indices(g);
        sdfg_scope region = sdfg_scope_of(g, g->body);
        discharge_traps(&region, g->body);
        if (round == MAX_ROUNDS)
            break;
        if (sdfg_hoist(&hoister))
            continue;
        if (unrolled || !(unrolled = sdfg_unroll_over_local_arrays(g)))
            break;
    }
    sdfg_scalarize_local_arrays(g);

    return sdfg_guard_hoisted_loads(&hoister);
}
