/* Every unknown is an isl parameter. One that varies in the scope has a copy for each side of the
 * pair, and whatever is not affine is an unknown of its own. isl passes errors on as NULL. */
#include "passes/analysis/overlap.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/id.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

/* Allocations and pivots: about a third of a second. */
enum { QUOTA = 2000000 };

typedef struct {
    isl_ctx *isl;
    const sdfg_scope *scope;
    int side;
} translator;

isl_ctx *sdfg_open_solver(void)
{
    isl_ctx *isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(isl, QUOTA);
    return isl;
}

void sdfg_close_solver(isl_ctx *solver)
{
    if (solver)
        isl_ctx_free(solver);
}

static isl_set *anything(const translator *t)
{
    return isl_set_universe(isl_space_params_alloc(t->isl, 0));
}

static isl_pw_aff *number(const translator *t, int64_t value)
{
    return isl_pw_aff_val_on_domain(anything(t), isl_val_int_from_si(t->isl, value));
}

static isl_pw_aff *unknown(const translator *t, const sdfg_sym *sym)
{
    const char *copy = t->side && sdfg_varies(t->scope, sym) ? "second" : "first";
    return isl_pw_aff_param_on_domain_id(anything(t), isl_id_alloc(t->isl, copy, (void *)sym));
}

static isl_pw_aff *affine(const translator *t, const sdfg_sym *sym);

static isl_pw_aff *affine_atom(const translator *t, const sdfg_atom *atom)
{
    const sdfg_sym *a = atom->args[0], *b = atom->args[1];
    int64_t divisor = 0;
    sdfg_is_constant(b, &divisor);
    if (atom->kind == SDFG_ATOM_MIN)
        return isl_pw_aff_min(affine(t, a), affine(t, b));
    if (atom->kind == SDFG_ATOM_MAX)
        return isl_pw_aff_max(affine(t, a), affine(t, b));
    if (atom->kind == SDFG_ATOM_FLOORDIV && divisor > 0)
        return isl_pw_aff_floor(isl_pw_aff_div(affine(t, a), affine(t, b)));
    if (atom->kind == SDFG_ATOM_DIV && divisor > 0)
        return isl_pw_aff_tdiv_q(affine(t, a), affine(t, b));
    if (atom->kind == SDFG_ATOM_MOD && divisor > 0)
        return isl_pw_aff_tdiv_r(affine(t, a), affine(t, b));
    return unknown(t, atom->sym);
}

static isl_pw_aff *affine(const translator *t, const sdfg_sym *sym)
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

static isl_set *where(const translator *t, const sdfg_sym *condition)
{
    const sdfg_atom *atom = sdfg_as_atom(condition);
    switch (atom ? atom->kind : SDFG_ATOM_SYMBOL) {
    case SDFG_ATOM_GE0: return isl_pw_aff_nonneg_set(affine(t, atom->args[0]));
    case SDFG_ATOM_EQ0: return isl_pw_aff_zero_set(affine(t, atom->args[0]));
    case SDFG_ATOM_NE0: return isl_pw_aff_non_zero_set(affine(t, atom->args[0]));
    case SDFG_ATOM_AND: return isl_set_intersect(where(t, atom->args[0]), where(t, atom->args[1]));
    case SDFG_ATOM_OR: return isl_set_union(where(t, atom->args[0]), where(t, atom->args[1]));
    default: return anything(t);
    }
}

/* When `stmt` runs. */
static isl_set *domain(const translator *t, const sdfg_stmt *stmt)
{
    sdfg *g = t->scope->g;
    isl_set *set = where(t, sdfg_path_condition(g, NULL, stmt));
    for (const sdfg_stmt *loop = stmt->parent; loop; loop = loop->parent) {
        if (!sdfg_is_counted(loop))
            continue;
        const sdfg_sym *counter = sdfg_symbol(g, loop->var);
        set = isl_set_intersect(set, isl_pw_aff_le_set(affine(t, loop->begin), affine(t, counter)));
        set = isl_set_intersect(set, isl_pw_aff_lt_set(affine(t, counter), affine(t, loop->end)));
    }
    return set;
}

bool sdfg_may_meet(isl_ctx *solver, const sdfg_scope *scope, const sdfg_pair *pair,
                   sdfg_var *counter)
{
    const translator sides[2] = {{solver, scope, 0}, {solver, scope, 1}};
    isl_set *set = anything(sides);
    for (int side = 0; side < 2; side++) {
        const translator *this = &sides[side], *other = &sides[!side];
        set = isl_set_intersect(set, domain(this, pair->accesses[side]->stmt));
        /* Each index lies below the other's end, which for outer dimensions means equal. */
        for (int d = 0; d < pair->count; d++) {
            const sdfg_sym *const *index = pair->dimensions[d].index;
            int size = d + 1 < pair->count ? 1 : sdfg_memlet_bytes(pair->accesses[side]->memlet);
            isl_pw_aff *end = isl_pw_aff_add(affine(this, index[side]), number(this, size));
            set = isl_set_intersect(set, isl_pw_aff_lt_set(affine(other, index[!side]), end));
        }
    }
    if (counter) {
        const sdfg_sym *value = sdfg_symbol(scope->g, counter);
        set = isl_set_intersect(
            set, isl_pw_aff_ne_set(affine(&sides[0], value), affine(&sides[1], value)));
    }
    isl_bool empty = isl_set_is_empty(set);
    isl_set_free(set);
    return empty != isl_bool_true;
}
