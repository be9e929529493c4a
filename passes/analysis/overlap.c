#include "passes/analysis/overlap.h"

#include "passes/analysis/polyhedra.h"

#include <isl/ctx.h>
#include <isl/options.h>

/* Allocations and pivots: about a third of a second. */
enum { QUOTA = 2000000 };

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

/* When one side is in the earlier iteration, and the situation holds. */
static isl_set *goes_first(sdfg_translator *sides, int side, const sdfg_pair *pair,
                           sdfg_var *counter, sdfg_situation *situation, void *context)
{
    sdfg_translator *first = &sides[side], *second = &sides[!side];
    const sdfg_sym *value = sdfg_symbol(first->scope->g, counter);
    isl_set *set = isl_pw_aff_lt_set(sdfg_affine(first, value), sdfg_affine(second, value));
    sdfg_inequality all[SDFG_MAX_INEQUALITIES];
    int count =
        situation ? situation(context, pair->accesses[side]->stmt, pair->accesses[!side]->stmt, all)
                  : 0;
    for (int i = 0; i < count; i++)
        set = isl_set_intersect(
            set, isl_pw_aff_nonneg_set(isl_pw_aff_add(sdfg_affine(first, all[i].sides[0]),
                                                      sdfg_affine(second, all[i].sides[1]))));
    return set;
}

bool sdfg_may_meet(isl_ctx *solver, const sdfg_scope *scope, const sdfg_pair *pair,
                   sdfg_var *counter, sdfg_situation *situation, void *context)
{
    sdfg *g = scope->g;
    sdfg_translator sides[2] = {{solver, scope, .side = 0}, {solver, scope, .side = 1}};
    isl_set *set = sdfg_anything(sides);
    for (int side = 0; side < 2; side++) {
        sdfg_translator *this = &sides[side], *other = &sides[!side];
        set = isl_set_intersect(set, sdfg_domain(this, pair->accesses[side]->stmt));
        /* Each index lies below the other's end, which for outer dimensions means equal. */
        for (int d = 0; d < pair->count; d++) {
            const sdfg_sym *const *index = pair->dimensions[d].index;
            int size = d + 1 < pair->count ? 1 : sdfg_memlet_bytes(pair->accesses[side]->memlet);
            isl_pw_aff *end = isl_pw_aff_add(sdfg_affine(this, index[side]),
                                             sdfg_affine(this, sdfg_int(g, size)));
            set = isl_set_intersect(set, isl_pw_aff_lt_set(sdfg_affine(other, index[!side]), end));
        }
    }
    if (counter)
        set = isl_set_intersect(
            set, isl_set_union(goes_first(sides, 0, pair, counter, situation, context),
                               goes_first(sides, 1, pair, counter, situation, context)));
    isl_bool empty = isl_set_is_empty(set);
    isl_set_free(set);
    return empty != isl_bool_true;
}
