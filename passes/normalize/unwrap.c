/* Unsigned subscripts, bounds and tests are assumed to have the values that they seem to have.
 *
 *     a[u32(i - 1)]          =>    a[i - 1]
 *     if (u32(i - 1) < n)    =>    if (0 <= i - 1 && i - 1 < n)
 */
#include "passes/analysis/guards.h"
#include "passes/normalize/normalize.h"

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

static bool is_data(void *unused, sdfg_var *var)
{
    (void)unused;
    return var->role != SDFG_INPUT && var->role != SDFG_COUNTER;
}

/* Large factors are those of hashes, which wrap on purpose. */
static bool looks_like_index(const sdfg_sym *sym)
{
    enum { MAX_FACTOR = 1 << 12 };
    for (int i = 0; i < sym->count; i++)
        if (sym->terms[i].coefficient > MAX_FACTOR || sym->terms[i].coefficient < -MAX_FACTOR)
            return false;
    return !sdfg_sym_any(sym, is_data, NULL);
}

static bool is_assumed(const place *p, const sdfg_sym *value, int64_t low, int64_t high)
{
    sdfg *g = p->region->g;
    const sdfg_sym *fits =
        sdfg_and(g, sdfg_le(g, sdfg_int(g, low), value), sdfg_le(g, value, sdfg_int(g, high)));
    return !sdfg_assume(p->region, fits, p->at, "an index does not wrap around");
}

/* `gap` >= 0, where that compares one index as a u32 with what is fixed; or NULL. */
static const sdfg_sym *compare_u32(const place *p, const sdfg_sym *gap)
{
    sdfg *g = p->region->g;
    for (int i = 0; i < gap->count; i++) {
        const sdfg_term *term = &gap->terms[i];
        if (term->degree != 1 || term->atoms[0]->type != SDFG_U32 ||
            (term->coefficient != 1 && term->coefficient != -1))
            continue;
        const sdfg_sym *index = term->atoms[0]->args[0],
                       *rest = sdfg_sub(g, gap, sdfg_term_sym(g, term));
        const sdfg_sym *most = term->coefficient < 0 ? rest : sdfg_sub(g, sdfg_int(g, -1), rest);
        if (!most || sdfg_varies(p->region, most) || !sdfg_varies(p->region, index) ||
            !looks_like_index(index) || !is_assumed(p, index, INT32_MIN, INT32_MAX) ||
            !is_assumed(p, most, INT32_MIN, INT32_MAX))
            continue;
        const sdfg_sym *within = sdfg_and(g, sdfg_ge0(g, index), sdfg_le(g, index, most));
        return term->coefficient < 0 ? within : sdfg_not(g, within);
    }
    return NULL;
}

static const sdfg_sym *unwrap_test(sdfg *g, const sdfg_atom *atom, void *context)
{
    const place *p = context;
    const sdfg_sym *first = atom->args[0];
    if (atom->var || !sdfg_varies(p->region, atom->sym))
        return atom->sym;
    if (atom->kind == SDFG_ATOM_WRAP && atom->type == SDFG_I64 && looks_like_index(first))
        return unwrap(g, atom, context);
    /* The form of a comparison of u64. */
    const sdfg_atom *sign =
        atom->kind == SDFG_ATOM_SELECT && atom->sym->range.low >= 0 && atom->sym->range.high == 1
            ? sdfg_as_atom(first)
            : NULL;
    if (sign && sign->kind == SDFG_ATOM_GE0 && looks_like_index(sign->args[0])) {
        const sdfg_sym *limit = sdfg_map_atoms(g, sign->args[0], unwrap_test, context);
        bool swapped = limit && limit->terms->coefficient < 0;
        const sdfg_sym *holds = sdfg_ge0(g, limit);
        if (!sdfg_assume(p->region, swapped ? sdfg_not(g, holds) : holds, p->at,
                         "an index does not wrap around"))
            return sdfg_map_atoms(g, atom->args[swapped ? 2 : 1], unwrap_test, context);
    }
    const sdfg_sym *plain = atom->kind == SDFG_ATOM_GE0 ? compare_u32(p, first) : NULL;
    return plain ? plain : sdfg_map_arguments(g, atom, unwrap_test, context);
}

void sdfg_unwrap_indices(sdfg *g)
{
    sdfg_scope region = sdfg_scope_of(g, g->body);
    SDFG_EACH_NESTED (stmt, g->body) {
        place p = {&region, stmt};
        if (sdfg_leads_to_trap(stmt) && stmt->value->sym)
            stmt->value = sdfg_symbolic(g, SDFG_BOOL, unwrapped(&p, stmt->value->sym));
        const sdfg_sym *test = stmt->kind == SDFG_IF && stmt->value->sym
                                   ? sdfg_map_atoms(g, stmt->value->sym, unwrap_test, &p)
                                   : NULL;
        if (test)
            stmt->value = sdfg_symbolic(g, SDFG_BOOL, test);
        stmt->begin = unwrapped(&p, stmt->begin);
        stmt->end = unwrapped(&p, stmt->end);
        stmt->value = sdfg_rewrite_node(
            &(sdfg_rewriter){.g = g, .hook = unwrap_access, .context = &p}, stmt->value);
    }
}
