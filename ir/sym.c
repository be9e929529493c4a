/* Polynomial arithmetic on syms, and questions about them. */
#include "ir/sym-table.h"

#include <stdlib.h>

/* A product is formed whole before like terms are joined. */
enum { MAX_PRODUCT_TERMS = 4 * SDFG_MAX_TERMS };

/* Graded lexicographic order, which multiplication preserves. */
static int compare_monomials(const void *left, const void *right)
{
    const sdfg_term *a = left, *b = right;
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i]->id - b->atoms[i]->id;
    return 0;
}

const sdfg_sym *sdfg_sum(sdfg *g, sdfg_term *terms, int count)
{
    if (count > 1)
        qsort(terms, (size_t)count, sizeof *terms, compare_monomials);
    int kept = 0;
    for (int i = 0; i < count;) {
        sdfg_term term = terms[i++];
        while (i < count && !compare_monomials(&term, &terms[i]))
            if (__builtin_add_overflow(term.coefficient, terms[i++].coefficient, &term.coefficient))
                return NULL;
        /* Without INT64_MIN, every coefficient can be negated. */
        if (term.coefficient == INT64_MIN)
            return NULL;
        if (term.coefficient)
            terms[kept++] = term;
    }
    return sdfg_intern_sum(g, terms, kept);
}

const sdfg_sym *sdfg_term_sym(sdfg *g, const sdfg_term *term)
{
    sdfg_term copy = *term;
    return sdfg_sum(g, &copy, 1);
}

const sdfg_sym *sdfg_int(sdfg *g, int64_t value)
{
    return sdfg_term_sym(g, &(sdfg_term){.coefficient = value});
}

const sdfg_sym *sdfg_symbol(sdfg *g, sdfg_var *var)
{
    return sdfg_intern_atom(g, (sdfg_atom){.kind = SDFG_ATOM_SYMBOL, .var = var});
}

const sdfg_sym *sdfg_add(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    if (!a || !b)
        return NULL;
    sdfg_term terms[2 * SDFG_MAX_TERMS];
    for (int i = 0; i < a->count; i++)
        terms[i] = a->terms[i];
    for (int i = 0; i < b->count; i++)
        terms[a->count + i] = b->terms[i];
    return sdfg_sum(g, terms, a->count + b->count);
}

static bool multiply_terms(const sdfg_term *a, const sdfg_term *b, sdfg_term *product)
{
    product->degree = a->degree + b->degree;
    if (product->degree > SDFG_MAX_DEGREE ||
        __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient))
        return false;
    for (int i = 0, j = 0; i + j < product->degree;) {
        int at = i + j;
        bool from_a = j == b->degree || (i < a->degree && a->atoms[i]->id <= b->atoms[j]->id);
        product->atoms[at] = from_a ? a->atoms[i++] : b->atoms[j++];
    }
    return true;
}

const sdfg_sym *sdfg_mul(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    if (!a || !b || a->count * b->count > MAX_PRODUCT_TERMS)
        return NULL;
    sdfg_term terms[MAX_PRODUCT_TERMS];
    int count = 0;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            if (!multiply_terms(&a->terms[i], &b->terms[j], &terms[count++]))
                return NULL;
    return sdfg_sum(g, terms, count);
}

const sdfg_sym *sdfg_plus(sdfg *g, const sdfg_sym *a, int64_t b)
{
    return sdfg_add(g, a, sdfg_int(g, b));
}

const sdfg_sym *sdfg_times(sdfg *g, const sdfg_sym *a, int64_t b)
{
    return sdfg_mul(g, a, sdfg_int(g, b));
}

const sdfg_sym *sdfg_sub(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return sdfg_add(g, a, sdfg_times(g, b, -1));
}

int64_t sdfg_constant_term(const sdfg_sym *a)
{
    return a->count && !a->terms[a->count - 1].degree ? a->terms[a->count - 1].coefficient : 0;
}

bool sdfg_is_constant(const sdfg_sym *a, int64_t *value)
{
    if (!a || (a->count && a->terms[0].degree))
        return false;
    *value = sdfg_constant_term(a);
    return true;
}

bool sdfg_equals(const sdfg_sym *a, int64_t value)
{
    int64_t actual;
    return sdfg_is_constant(a, &actual) && actual == value;
}

int64_t sdfg_gcd(int64_t a, int64_t b)
{
    return b ? sdfg_gcd(b, a % b) : llabs(a);
}

int64_t sdfg_content(const sdfg_sym *a)
{
    int64_t content = 0;
    for (int i = 0; i < a->count; i++)
        content = sdfg_gcd(content, a->terms[i].coefficient);
    return content;
}

const sdfg_atom *sdfg_as_atom(const sdfg_sym *a)
{
    bool alone = a && a->count == 1 && a->terms->degree == 1 && a->terms->coefficient == 1;
    return alone ? a->terms->atoms[0] : NULL;
}

bool sdfg_sym_any(const sdfg_sym *a, sdfg_var_test *test, void *context)
{
    for (int i = 0; a && i < a->count; i++)
        for (int j = 0; j < a->terms[i].degree; j++) {
            const sdfg_atom *atom = a->terms[i].atoms[j];
            if (atom->var && test(context, atom->var))
                return true;
            for (int k = 0; k < 3; k++)
                if (sdfg_sym_any(atom->args[k], test, context))
                    return true;
        }
    return false;
}

static bool is_same_var(void *context, sdfg_var *var)
{
    return var == context;
}

bool sdfg_mentions(const sdfg_sym *a, const sdfg_var *var)
{
    return sdfg_sym_any(a, is_same_var, (void *)var);
}

/* Takes the atoms of `divisor` out of `term`, if it has them all. */
static bool cancel_atoms(const sdfg_term *term, const sdfg_term *divisor, sdfg_term *quotient)
{
    int matched = 0;
    *quotient = (sdfg_term){.coefficient = term->coefficient};
    for (int i = 0; i < term->degree; i++)
        if (matched < divisor->degree && term->atoms[i] == divisor->atoms[matched])
            matched++;
        else
            quotient->atoms[quotient->degree++] = term->atoms[i];
    return matched == divisor->degree;
}

void sdfg_split(sdfg *g, const sdfg_sym *a, const sdfg_atom *atom, const sdfg_sym **factor,
                const sdfg_sym **rest)
{
    sdfg_term with[SDFG_MAX_TERMS], without[SDFG_MAX_TERMS];
    int with_count = 0, without_count = 0;
    for (int i = 0; i < a->count; i++)
        if (cancel_atoms(&a->terms[i], atom->sym->terms, &with[with_count]))
            with_count++;
        else
            without[without_count++] = a->terms[i];
    *factor = sdfg_sum(g, with, with_count);
    *rest = sdfg_sum(g, without, without_count);
}

const sdfg_sym *sdfg_slope(sdfg *g, const sdfg_sym *a, sdfg_var *var)
{
    if (!a)
        return NULL;
    const sdfg_sym *factor, *rest;
    sdfg_split(g, a, sdfg_as_atom(sdfg_symbol(g, var)), &factor, &rest);
    return sdfg_mentions(factor, var) || sdfg_mentions(rest, var) ? NULL : factor;
}

const sdfg_sym *sdfg_quotient(sdfg *g, const sdfg_sym *a, const sdfg_sym *divisor,
                              const sdfg_sym **rest)
{
    const sdfg_sym *quotient = sdfg_int(g, 0);
    /* Cancelling a term changes only the terms after it. */
    for (int i = 0; a && divisor->count && i < a->count;) {
        sdfg_term part;
        if (!cancel_atoms(&a->terms[i], divisor->terms, &part) ||
            part.coefficient % divisor->terms->coefficient) {
            i++;
            continue;
        }
        part.coefficient /= divisor->terms->coefficient;
        quotient = sdfg_add(g, quotient, sdfg_term_sym(g, &part));
        a = quotient ? sdfg_sub(g, a, sdfg_mul(g, sdfg_term_sym(g, &part), divisor)) : NULL;
    }
    *rest = a;
    return a ? quotient : NULL;
}

const sdfg_sym *sdfg_map_atoms(sdfg *g, const sdfg_sym *a, sdfg_atom_map *map, void *context)
{
    const sdfg_sym *sum = a ? sdfg_int(g, 0) : NULL;
    for (int i = 0; sum && i < a->count; i++) {
        const sdfg_sym *product = sdfg_int(g, a->terms[i].coefficient);
        for (int j = 0; j < a->terms[i].degree; j++)
            product = sdfg_mul(g, product, map(g, a->terms[i].atoms[j], context));
        sum = sdfg_add(g, sum, product);
    }
    return sum;
}

const sdfg_sym *sdfg_map_arguments(sdfg *g, const sdfg_atom *atom, sdfg_atom_map *map,
                                   void *context)
{
    sdfg_atom shape = *atom;
    for (int i = 0; i < sdfg_atom_arity(atom->kind); i++)
        shape.args[i] = sdfg_map_atoms(g, atom->args[i], map, context);
    return sdfg_apply(g, &shape);
}

typedef struct {
    const sdfg_var *var;
    const sdfg_sym *value;
} replacement;

static const sdfg_sym *replace_atom(sdfg *g, const sdfg_atom *atom, void *context)
{
    const replacement *r = context;
    if (!sdfg_mentions(atom->sym, r->var))
        return atom->sym;
    return atom->var ? r->value : sdfg_map_arguments(g, atom, replace_atom, context);
}

const sdfg_sym *sdfg_replace(sdfg *g, const sdfg_sym *a, const sdfg_var *var, const sdfg_sym *value)
{
    if (!sdfg_mentions(a, var))
        return a;
    return sdfg_map_atoms(g, a, replace_atom, &(replacement){var, value});
}
