#include "passes/analysis/dimensions.h"

#include <stdlib.h>

/* A constant this many times the next smaller one is taken for the length of a row. */
enum { ROW_RATIO = 8 };

typedef SDFG_LIST(const sdfg_sym *) sym_list;

/* Splits a term into the product of its varying atoms, and the rest. */
static const sdfg_sym *varying_part(const sdfg_scope *region, const sdfg_term *term,
                                    const sdfg_sym **fixed)
{
    sdfg_term parts[2] = {{.coefficient = term->coefficient}, {.coefficient = 1}};
    for (int i = 0; i < term->degree; i++) {
        sdfg_term *part = &parts[sdfg_varies(region, term->atoms[i]->sym)];
        part->atoms[part->degree++] = term->atoms[i];
    }
    *fixed = sdfg_term_sym(region->g, &parts[0]);
    return sdfg_term_sym(region->g, &parts[1]);
}

static bool has(const sym_list *list, const sdfg_sym *sym)
{
    SDFG_EACH (known, *list)
        if (*known == sym)
            return true;
    return false;
}

static void add_once(sdfg *g, sym_list *list, const sdfg_sym *sym)
{
    if (!has(list, sym))
        SDFG_PUSH(g->arena, *list, sym);
}

/* Adds what multiplies each varying value: a constant's size, or else a primitive polynomial. */
static void collect_strides(const sdfg_scope *region, const sdfg_sym *offset, sym_list *strides)
{
    sdfg *g = region->g;
    const sdfg_sym *values[SDFG_MAX_TERMS], *factors[SDFG_MAX_TERMS], *rest;
    for (int i = 0; i < offset->count; i++)
        values[i] = varying_part(region, &offset->terms[i], &factors[i]);
    for (int i = 0; i < offset->count; i++) {
        const sdfg_sym *stride = sdfg_int(g, 0);
        for (int j = 0; j < offset->count; j++)
            if (values[j] == values[i])
                stride = sdfg_add(g, stride, factors[j]);
        if (!stride || sdfg_equals(values[i], 1))
            continue;
        int64_t unit = stride->terms->degree ? sdfg_content(stride) : 1;
        unit = stride->terms->coefficient < 0 ? -unit : unit;
        add_once(g, strides, sdfg_quotient(g, stride, sdfg_int(g, unit), &rest));
    }
}

/* Largest first. Of n and n + 1, n comes first, and then leaves the other nothing. */
static int compare_strides(const void *left, const void *right)
{
    const sdfg_sym *a = *(const sdfg_sym *const *)left, *b = *(const sdfg_sym *const *)right;
    if (a->terms->degree != b->terms->degree)
        return b->terms->degree - a->terms->degree;
    if (!a->terms->degree)
        return a->terms->coefficient < b->terms->coefficient ? 1 : -1;
    return a->count != b->count ? a->count - b->count : a->id - b->id;
}

static bool bounds_a_loop(const sdfg_scope *region, const sdfg_var *var)
{
    SDFG_EACH_NESTED (stmt, region->root)
        if (sdfg_mentions(stmt->begin, var) || sdfg_mentions(stmt->end, var))
            return true;
    return false;
}

/* How many strides are `step` times another that does not have it; 0 if any other has it. */
static int count_stepped(sdfg *g, const sym_list *strides, sdfg_var *step)
{
    int count = 0;
    SDFG_EACH (stride, *strides) {
        const sdfg_sym *rest, *unit = sdfg_quotient(g, *stride, sdfg_symbol(g, step), &rest);
        if (!sdfg_equals(rest, 0))
            continue;
        if (!sdfg_equals(unit, 1) && !has(strides, unit))
            return 0;
        count++;
    }
    return count;
}

typedef struct {
    const sdfg_scope *region;
    sym_list *strides;
} stride_search;

/* In (s*i + u)*w + s*j + v, s and s*w are the steps of windows, which overlap more often than not.
 * They are rows only if s bounds a loop, as the side of a tile does. */
static bool drop_if_window_step(void *context, sdfg_var *var)
{
    const stride_search *s = context;
    sdfg *g = s->region->g;
    if (count_stepped(g, s->strides, var) < 2 || bounds_a_loop(s->region, var))
        return false;
    int kept = 0;
    SDFG_EACH (stride, *s->strides) {
        const sdfg_sym *rest;
        sdfg_quotient(g, *stride, sdfg_symbol(g, var), &rest);
        if (!sdfg_equals(rest, 0))
            s->strides->items[kept++] = *stride;
    }
    s->strides->count = kept;
    return true;
}

/* Takes as many strides out of *offset as it has, and returns how many. */
static const sdfg_sym *take_index(sdfg *g, const sdfg_sym **offset, const sdfg_sym *stride)
{
    const sdfg_sym *index = sdfg_quotient(g, *offset, stride, offset);
    /* A part of the stride, as pad is of m + 2*pad, is no whole number of rows. */
    int64_t length, fixed = index ? sdfg_constant_term(index) : 0;
    const sdfg_sym *whole = sdfg_add(g, *offset, sdfg_times(g, stride, fixed));
    if (fixed && stride->count > 1 && whole && whole->count <= (*offset)->count) {
        *offset = whole;
        return sdfg_plus(g, index, -fixed);
    }
    if (!index || !sdfg_is_constant(stride, &length))
        return index;
    /* A diagonal's stride is a row and an element. */
    const sdfg_sym *left = *offset;
    for (int i = 0; i < left->count; i++) {
        sdfg_term rows = left->terms[i];
        rows.coefficient = rows.coefficient / length + rows.coefficient % length / (length / 2 + 1);
        index = sdfg_add(g, index, sdfg_term_sym(g, &rows));
        *offset = sdfg_sub(g, *offset, sdfg_times(g, sdfg_term_sym(g, &rows), length));
    }
    return *offset ? index : NULL;
}

static bool is_row_length(const sym_list *strides, int i)
{
    return i + 1 < strides->count && strides->items[i]->terms->coefficient / ROW_RATIO >=
                                         strides->items[i + 1]->terms->coefficient;
}

/* An index that is always negative counts back from the next row, as in a[i*n + n - 1]. */
static void borrow_rows(sdfg *g, sdfg_pair *pair, int side)
{
    for (int d = pair->count - 1; d > 0; d--) {
        const sdfg_sym **index = &pair->dimensions[d].index[side],
                       **row = &pair->dimensions[d - 1].index[side];
        const sdfg_sym *rest, *length = sdfg_quotient(g, pair->dimensions[d - 1].stride,
                                                      pair->dimensions[d].stride, &rest);
        int64_t unit = length && length->count && length->terms->degree ? sdfg_content(*row) : 0;
        const sdfg_sym *further = sdfg_add(g, *index, sdfg_times(g, length, unit)),
                       *earlier = sdfg_plus(g, *row, -unit);
        if ((*index)->range.high < 0 && sdfg_equals(rest, 0) && further && earlier)
            *index = further, *row = earlier;
    }
}

bool sdfg_recover_dimensions(const sdfg_scope *region, const sdfg_access *a, const sdfg_access *b,
                             bool constant_strides, sdfg_pair *pair)
{
    sdfg *g = region->g;
    const sdfg_sym *offsets[2] = {a->memlet->offset, b->memlet->offset};
    sym_list strides = {0};
    collect_strides(region, offsets[0], &strides);
    collect_strides(region, offsets[1], &strides);
    enum { FEWEST_WINDOW_STRIDES = 4 };
    for (int i = 0; i < strides.count && strides.count >= FEWEST_WINDOW_STRIDES; i++)
        if (sdfg_sym_any(strides.items[i], drop_if_window_step, &(stride_search){region, &strides}))
            break;
    if (strides.count > 1)
        qsort(strides.items, (size_t)strides.count, sizeof *strides.items, compare_strides);

    *pair = (sdfg_pair){.accesses = {a, b}};
    for (int i = 0; i <= strides.count; i++) {
        bool last = i == strides.count;
        const sdfg_sym *stride = last ? sdfg_int(g, 1) : strides.items[i];
        if (!last && !stride->terms->degree &&
            !(constant_strides && is_row_length(&strides, i) &&
              stride->terms->coefficient > sdfg_memlet_bytes(a->memlet)))
            continue;
        if (pair->count == SDFG_MAX_DIMENSIONS)
            return false;
        const sdfg_sym **index = pair->dimensions[pair->count].index;
        for (int side = 0; side < 2; side++)
            if (!(index[side] = take_index(g, &offsets[side], stride)))
                return false;
        pair->dimensions[pair->count].stride = stride;
        pair->count += last || index[0] != index[1] || sdfg_varies(region, index[0]);
    }
    borrow_rows(g, pair, 0);
    borrow_rows(g, pair, 1);
    return true;
}

bool sdfg_flatten_pair(const sdfg_scope *region, sdfg_pair *pair, int kept)
{
    sdfg *g = region->g;
    sdfg_pair flat = *pair;
    const sdfg_sym *last[2] = {pair->dimensions[pair->count - 1].index[0],
                               pair->dimensions[pair->count - 1].index[1]};
    flat.count = 0;
    for (int d = 0; d + 1 < pair->count; d++) {
        const sdfg_sym *const *index = pair->dimensions[d].index;
        if (d == kept || sdfg_varies(region, index[0]) == sdfg_varies(region, index[1]))
            flat.dimensions[flat.count++] = pair->dimensions[d];
        else
            for (int side = 0; side < 2; side++)
                last[side] =
                    sdfg_add(g, last[side], sdfg_mul(g, index[side], pair->dimensions[d].stride));
    }
    flat.dimensions[flat.count] = pair->dimensions[pair->count - 1];
    flat.dimensions[flat.count].index[0] = last[0];
    flat.dimensions[flat.count++].index[1] = last[1];
    bool differs = flat.count < pair->count && kept + 1 < pair->count && last[0] && last[1];
    *pair = differs ? flat : *pair;
    return differs;
}

/* How far the two indices of a dimension can be apart; for the last, to the end of an access. */
static const sdfg_sym *reach(const sdfg_scope *scope, const sdfg_pair *pair, int dimension)
{
    sdfg *g = scope->g;
    const sdfg_sym *const *index = pair->dimensions[dimension].index, *ahead[2];
    for (int side = 0; side < 2; side++) {
        const sdfg_access *high = pair->accesses[side], *low = pair->accesses[!side];
        ahead[side] = sdfg_sub(g, sdfg_upper_bound(scope, index[side], high->stmt),
                               sdfg_lower_bound(scope, index[!side], low->stmt));
        if (dimension == pair->count - 1)
            ahead[side] = sdfg_plus(g, ahead[side], sdfg_memlet_bytes(high->memlet));
    }
    return sdfg_max(g, ahead[0], ahead[1]);
}

/* Whether the strides' degrees tell their order. If not, the guard compares them. */
static bool is_ordered(const sdfg_pair *pair)
{
    for (int d = 1; d < pair->count; d++) {
        int degree = pair->dimensions[d].stride->terms->degree;
        if (degree && degree == pair->dimensions[d - 1].stride->terms->degree)
            return false;
    }
    return true;
}

/* One step in any dimension has to outweigh all that the smaller ones can add up to. */
const sdfg_sym *sdfg_dimensions_hold(const sdfg_scope *scope, const sdfg_pair *pair)
{
    sdfg *g = scope->g;
    int last = pair->count - 1;
    const sdfg_sym *reaches[SDFG_MAX_DIMENSIONS], *sizes[SDFG_MAX_DIMENSIONS];
    const sdfg_sym *steps[SDFG_MAX_DIMENSIONS], *all = sdfg_int(g, 1);
    for (int d = 0; last > 0 && d <= last; d++) {
        const sdfg_sym *const *index = pair->dimensions[d].index;
        reaches[d] = reach(scope, pair, d);
        sizes[d] = sdfg_abs(g, pair->dimensions[d].stride);
        steps[d] =
            sdfg_times(g, sizes[d], sdfg_gcd(sdfg_content(index[0]), sdfg_content(index[1])));
    }
    for (int d = 0; d < last; d++) {
        if (sdfg_equals(reaches[d], 0))
            continue;
        const sdfg_sym *below = reaches[last];
        for (int e = is_ordered(pair) ? d + 1 : 0; e < last; e++) {
            const sdfg_sym *counts =
                is_ordered(pair) ? sdfg_int(g, 1) : sdfg_le(g, steps[e], steps[d]);
            if (e != d)
                below = sdfg_add(g, below, sdfg_mul(g, counts, sdfg_mul(g, sizes[e], reaches[e])));
        }
        const sdfg_sym *holds = sdfg_le(g, below, steps[d]);
        if (reaches[d])
            holds = sdfg_or(g, holds, sdfg_le(g, reaches[d], sdfg_int(g, 0)));
        all = sdfg_and(g, all, holds);
    }
    return all;
}
