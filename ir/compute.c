/* Turns syms into tasklets, so that no emitter has to know them. */
#include "ir/node.h"

#include "ir/sdfg.h"

typedef struct {
    sdfg *g;
    bool checked;
} computer;

static const sdfg_node *polynomial(const computer *c, const sdfg_sym *sym);

static const sdfg_node *i64(sdfg *g, int64_t value)
{
    return sdfg_constant(g, sdfg_one(SDFG_I64), (uint64_t)value);
}

static const sdfg_node *as_unsigned(sdfg *g, const sdfg_node *a)
{
    bool undoes = sdfg_is_op(a, SDFG_OP_CAST) && a->inputs[0]->type.scalar == SDFG_U64;
    return undoes ? a->inputs[0] : sdfg_cast(g, SDFG_U64, a);
}

static const sdfg_node *wrapping(sdfg *g, sdfg_op op, const sdfg_node *a, const sdfg_node *b)
{
    return sdfg_cast(g, SDFG_I64, sdfg_binary(g, op, as_unsigned(g, a), as_unsigned(g, b)));
}

static const sdfg_node *condition(const computer *c, const sdfg_sym *sym)
{
    sdfg *g = c->g;
    const sdfg_atom *atom = sdfg_as_atom(sym);
    switch (atom ? atom->kind : SDFG_ATOM_SYMBOL) {
    case SDFG_ATOM_GE0: return sdfg_binary(g, SDFG_OP_LE, i64(g, 0), polynomial(c, atom->args[0]));
    case SDFG_ATOM_EQ0: return sdfg_binary(g, SDFG_OP_EQ, polynomial(c, atom->args[0]), i64(g, 0));
    case SDFG_ATOM_NE0: return sdfg_binary(g, SDFG_OP_NE, polynomial(c, atom->args[0]), i64(g, 0));
    case SDFG_ATOM_AND:
    case SDFG_ATOM_OR:
        return sdfg_binary(g, atom->kind == SDFG_ATOM_AND ? SDFG_OP_AND : SDFG_OP_OR,
                           condition(c, atom->args[0]), condition(c, atom->args[1]));
    default: return sdfg_binary(g, SDFG_OP_NE, polynomial(c, sym), i64(g, 0));
    }
}

static const sdfg_node *floor_division(const computer *c, const sdfg_sym *a, const sdfg_sym *b)
{
    sdfg *g = c->g;
    const sdfg_node *x = polynomial(c, a), *y = polynomial(c, b);
    int64_t divisor;
    if (sdfg_is_constant(b, &divisor) && !(divisor & (divisor - 1)))
        return sdfg_binary(g, SDFG_OP_SHR, x, i64(g, __builtin_ctzll((uint64_t)divisor)));
    if (b->range.low < 1)
        y = sdfg_binary(g, SDFG_OP_MAX, y, i64(g, 1));
    if (a->range.low >= 0)
        return wrapping(g, SDFG_OP_DIV, x, y);
    /* A negative x gives ~(~x / y). */
    const sdfg_node *sign = sdfg_binary(g, SDFG_OP_SHR, x, i64(g, 63));
    x = wrapping(g, SDFG_OP_DIV, sdfg_binary(g, SDFG_OP_XOR, x, sign), y);
    return sdfg_binary(g, SDFG_OP_XOR, x, sign);
}

static const sdfg_node *truncating_division(const computer *c, sdfg_op op, const sdfg_sym *a,
                                            const sdfg_sym *b)
{
    sdfg *g = c->g;
    const sdfg_node *x = polynomial(c, a), *y = polynomial(c, b);
    if (b->range.low >= 1 && y->kind == SDFG_CONSTANT)
        return a->range.low >= 0 ? wrapping(g, op, x, y) : sdfg_binary(g, op, x, y);
    /* Dividing by the magnitude avoids both traps: zero, and the lowest integer by -1. */
    const sdfg_node *size = sdfg_binary(g, SDFG_OP_MAX, sdfg_unary(g, SDFG_OP_ABS, y), i64(g, 1));
    const sdfg_node *result = sdfg_binary(g, op, x, size);
    if (op == SDFG_OP_MOD || b->range.low >= 0)
        return result;
    const sdfg_node *negative = sdfg_binary(g, SDFG_OP_LT, y, i64(g, 0));
    return wrapping(g, SDFG_OP_MUL, result,
                    sdfg_ternary(g, SDFG_OP_BLEND, negative, i64(g, -1), i64(g, 1)));
}

static const sdfg_node *atom_value(const computer *c, const sdfg_atom *atom)
{
    sdfg *g = c->g;
    const sdfg_sym *a = atom->args[0], *b = atom->args[1];
    switch (atom->kind) {
    case SDFG_ATOM_SYMBOL: return sdfg_cast(g, SDFG_I64, sdfg_read(g, atom->var));
    case SDFG_ATOM_WIDE: return polynomial(c, a);
    case SDFG_ATOM_WRAP: {
        const sdfg_node *x = polynomial(&(computer){g, c->checked && !a->computable}, a);
        if (atom->type != SDFG_U64 || !c->checked)
            return sdfg_cast(g, SDFG_I64, sdfg_cast(g, atom->type, x));
        /* A negative x stands for 2^64 + x: provoke the overflow that that is. */
        const sdfg_node *low = sdfg_binary(g, SDFG_OP_MIN, x, i64(g, 0));
        const sdfg_node *zero = sdfg_binary(g, SDFG_OP_CHECKED_MUL, low, i64(g, INT64_MIN));
        return wrapping(g, SDFG_OP_ADD, x, zero);
    }
    case SDFG_ATOM_DIV: return truncating_division(c, SDFG_OP_DIV, a, b);
    case SDFG_ATOM_MOD: return truncating_division(c, SDFG_OP_MOD, a, b);
    case SDFG_ATOM_FLOORDIV: return floor_division(c, a, b);
    case SDFG_ATOM_MIN: return sdfg_binary(g, SDFG_OP_MIN, polynomial(c, a), polynomial(c, b));
    case SDFG_ATOM_MAX: return sdfg_binary(g, SDFG_OP_MAX, polynomial(c, a), polynomial(c, b));
    case SDFG_ATOM_SELECT:
        return sdfg_ternary(g, SDFG_OP_BLEND, condition(c, a), polynomial(c, b),
                            polynomial(c, atom->args[2]));
    default: return sdfg_cast(g, SDFG_I64, condition(c, atom->sym));
    }
}

static bool may_overflow(const computer *c, const sdfg_sym *sym)
{
    return c->checked && !(sym && sdfg_within(sym->range, sdfg_values(SDFG_I64)));
}

static const sdfg_node *product(const computer *c, const sdfg_term *term)
{
    sdfg *g = c->g;
    const sdfg_node *result = term->coefficient == 1 ? NULL : i64(g, term->coefficient);
    sdfg_term done = *term;
    for (done.degree = 1; done.degree <= term->degree; done.degree++) {
        const sdfg_node *factor = atom_value(c, term->atoms[done.degree - 1]);
        if (!result)
            result = factor;
        else if (c->checked && may_overflow(c, sdfg_term_sym(g, &done)))
            result = sdfg_binary(g, SDFG_OP_CHECKED_MUL, result, factor);
        else
            result = wrapping(g, SDFG_OP_MUL, result, factor);
    }
    return result ? result : i64(g, 1);
}

static const sdfg_node *polynomial(const computer *c, const sdfg_sym *sym)
{
    sdfg *g = c->g;
    const sdfg_node *result = NULL;
    const sdfg_sym *done = sdfg_int(g, 0);
    for (int i = 0; i < sym->count; i++) {
        const sdfg_node *term = product(c, &sym->terms[i]);
        if (c->checked)
            done = sdfg_add(g, done, sdfg_term_sym(g, &sym->terms[i]));
        if (!result)
            result = term;
        else if (may_overflow(c, done))
            result = sdfg_binary(g, SDFG_OP_CHECKED_ADD, result, term);
        else
            result = wrapping(g, SDFG_OP_ADD, result, term);
    }
    return result ? result : i64(g, 0);
}

const sdfg_node *sdfg_compute(sdfg *g, const sdfg_sym *sym, bool checked)
{
    return polynomial(&(computer){g, checked}, sdfg_known(g, sym));
}

const sdfg_node *sdfg_compute_as(sdfg *g, sdfg_scalar type, const sdfg_sym *sym, bool checked)
{
    if (type == SDFG_BOOL)
        return condition(&(computer){g, checked}, sdfg_known(g, sym));
    return sdfg_cast(g, type, sdfg_compute(g, sym, checked));
}
