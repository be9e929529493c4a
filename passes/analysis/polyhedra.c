#include "passes/analysis/polyhedra.h"

#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MAX_SPLITS = 200 };

isl_set *sdfg_anything(const sdfg_translator *t)
{
    return isl_set_universe(isl_space_params_alloc(t->isl, 0));
}

static isl_pw_aff *number(sdfg_translator *t, int64_t value)
{
    return isl_pw_aff_val_on_domain(sdfg_anything(t), isl_val_int_from_si(t->isl, value));
}

static isl_id *name(const sdfg_translator *t, const sdfg_sym *sym)
{
    return isl_id_alloc(t->isl, t->side && sdfg_varies(t->scope, sym) ? "second" : "first",
                        (void *)sym);
}

static isl_pw_aff *unknown(sdfg_translator *t, const sdfg_sym *sym)
{
    const sdfg_atom *atom = sdfg_as_atom(sym);
    t->inexact |=
        sdfg_varies(t->scope, sym) && !(atom && atom->var && atom->var->role == SDFG_COUNTER);
    return isl_pw_aff_param_on_domain_id(sdfg_anything(t), name(t, sym));
}

static isl_pw_aff *affine_atom(sdfg_translator *t, const sdfg_atom *atom)
{
    const sdfg_sym *a = atom->args[0], *b = atom->args[1];
    int64_t divisor = 0;
    sdfg_is_constant(b, &divisor);
    if (atom->kind == SDFG_ATOM_MIN)
        return isl_pw_aff_min(sdfg_affine(t, a), sdfg_affine(t, b));
    if (atom->kind == SDFG_ATOM_MAX)
        return isl_pw_aff_max(sdfg_affine(t, a), sdfg_affine(t, b));
    if (atom->kind == SDFG_ATOM_FLOORDIV && divisor > 0)
        return isl_pw_aff_floor(isl_pw_aff_div(sdfg_affine(t, a), sdfg_affine(t, b)));
    if (atom->kind == SDFG_ATOM_DIV && divisor > 0)
        return isl_pw_aff_tdiv_q(sdfg_affine(t, a), sdfg_affine(t, b));
    if (atom->kind == SDFG_ATOM_MOD && divisor > 0)
        return isl_pw_aff_tdiv_r(sdfg_affine(t, a), sdfg_affine(t, b));
    return unknown(t, atom->sym);
}

isl_pw_aff *sdfg_affine(sdfg_translator *t, const sdfg_sym *sym)
{
    isl_pw_aff *sum = number(t, sdfg_constant_term(sym));
    for (int i = 0; i < sym->count && sym->terms[i].degree; i++) {
        sdfg_term term = sym->terms[i];
        isl_val *coefficient = isl_val_int_from_si(t->isl, term.coefficient);
        term.coefficient = 1;
        isl_pw_aff *value = term.degree == 1 ? affine_atom(t, term.atoms[0])
                                             : unknown(t, sdfg_term_sym(t->scope->g, &term));
        sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(value, coefficient));
    }
    return sum;
}

/* Where `sym` is at least 0. Taking a minimum or maximum apart here spares isl its pieces. */
static isl_set *where_natural(sdfg_translator *t, const sdfg_sym *sym)
{
    sdfg *g = t->scope->g;
    for (int i = 0; i < sym->count; i++) {
        const sdfg_term *term = &sym->terms[i];
        const sdfg_atom *atom = term->degree == 1 ? term->atoms[0] : NULL;
        if (!atom || atom->kind != (term->coefficient > 0 ? SDFG_ATOM_MIN : SDFG_ATOM_MAX))
            continue;
        const sdfg_sym *rest = sdfg_sub(g, sym, sdfg_term_sym(g, term));
        const sdfg_sym *a = sdfg_add(g, rest, sdfg_times(g, atom->args[0], term->coefficient));
        const sdfg_sym *b = sdfg_add(g, rest, sdfg_times(g, atom->args[1], term->coefficient));
        if (a && b && ++t->splits <= MAX_SPLITS)
            return isl_set_intersect(where_natural(t, a), where_natural(t, b));
    }
    return isl_pw_aff_nonneg_set(sdfg_affine(t, sym));
}

static isl_set *where(sdfg_translator *t, const sdfg_sym *condition)
{
    const sdfg_atom *atom = sdfg_as_atom(condition);
    switch (atom ? atom->kind : SDFG_ATOM_SYMBOL) {
    case SDFG_ATOM_GE0: return where_natural(t, atom->args[0]);
    case SDFG_ATOM_EQ0: return isl_pw_aff_zero_set(sdfg_affine(t, atom->args[0]));
    case SDFG_ATOM_NE0: return isl_pw_aff_non_zero_set(sdfg_affine(t, atom->args[0]));
    case SDFG_ATOM_AND: return isl_set_intersect(where(t, atom->args[0]), where(t, atom->args[1]));
    case SDFG_ATOM_OR: return isl_set_union(where(t, atom->args[0]), where(t, atom->args[1]));
    default: t->inexact |= !sdfg_equals(condition, 1); return sdfg_anything(t);
    }
}

isl_set *sdfg_domain(sdfg_translator *t, const sdfg_stmt *stmt)
{
    sdfg *g = t->scope->g;
    isl_set *set = sdfg_anything(t);
    for (const sdfg_stmt *loop; (loop = stmt->parent); stmt = loop) {
        bool inside = sdfg_contains(t->scope->root, loop);
        const sdfg_sym *test = loop->kind == SDFG_IF ? sdfg_node_sym(g, loop->value) : NULL;
        if (test)
            set = isl_set_intersect(set,
                                    where(t, stmt->prev ? sdfg_not(g, test) : sdfg_ne0(g, test)));
        t->inexact |= inside && (loop->kind == SDFG_WHILE || (loop->kind == SDFG_IF && !test));
        if (!sdfg_is_counted(loop))
            continue;
        const sdfg_sym *counter = sdfg_symbol(g, loop->var);
        const sdfg_sym *gaps[] = {sdfg_sub(g, counter, loop->begin),
                                  sdfg_plus(g, sdfg_sub(g, loop->end, counter), -1)};
        for (int i = 0; i < 2; i++) {
            t->inexact |= !gaps[i];
            set = gaps[i] ? isl_set_intersect(set, where_natural(t, gaps[i])) : set;
        }
    }
    return set;
}

isl_set *sdfg_for_some(const sdfg_translator *t, isl_set *set, sdfg_var *counter)
{
    return isl_set_project_out_param_id(set, name(t, sdfg_symbol(t->scope->g, counter)));
}
