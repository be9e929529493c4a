/* The constructors of atoms, each with the identities that keep syms canonical. */
#include "ir/sym-table.h"

static const struct {
    const char *name;
    int arity;
} atoms[] = {
#define X(id, name, arity) {name, arity},
    SDFG_ATOMS(X)
#undef X
};

const char *sdfg_atom_name(sdfg_atom_kind kind)
{
    return atoms[kind].name;
}

int sdfg_atom_arity(sdfg_atom_kind kind)
{
    return atoms[kind].arity;
}

bool sdfg_divides_by_variable(const sdfg_atom *atom)
{
    return atom->kind >= SDFG_ATOM_DIV && atom->kind <= SDFG_ATOM_FLOORDIV &&
           atom->args[1]->range.low != atom->args[1]->range.high;
}

static const sdfg_sym *make(sdfg *g, sdfg_atom_kind kind, const sdfg_sym *a, const sdfg_sym *b)
{
    return sdfg_intern_atom(g, (sdfg_atom){.kind = kind, .args = {a, b}});
}

static const sdfg_sym *make_commutative(sdfg *g, sdfg_atom_kind kind, const sdfg_sym *a,
                                        const sdfg_sym *b)
{
    return a->id < b->id ? make(g, kind, a, b) : make(g, kind, b, a);
}

/* a / divisor, if that leaves nothing over. */
static const sdfg_sym *exact_quotient(sdfg *g, const sdfg_sym *a, int64_t divisor)
{
    const sdfg_sym *rest, *quotient = sdfg_quotient(g, a, sdfg_int(g, divisor), &rest);
    return sdfg_equals(rest, 0) ? quotient : NULL;
}

const sdfg_sym *sdfg_floordiv(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    int64_t divisor, value;
    if (!a || !sdfg_is_constant(b, &divisor))
        return make(g, SDFG_ATOM_FLOORDIV, a, b);
    if (divisor <= 1)
        return a;
    value = sdfg_constant_term(a);
    const sdfg_sym *varying = exact_quotient(g, sdfg_plus(g, a, -value), divisor);
    if (varying)
        return sdfg_plus(g, varying, value / divisor - (value % divisor < 0));
    return make(g, SDFG_ATOM_FLOORDIV, a, b);
}

const sdfg_sym *sdfg_ceildiv(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return sdfg_floordiv(g, sdfg_plus(g, sdfg_add(g, a, b), -1), b);
}

const sdfg_sym *sdfg_div(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    int64_t divisor, value;
    if (!a || !sdfg_is_constant(b, &divisor))
        return make(g, SDFG_ATOM_DIV, a, b);
    if (!divisor)
        return a;
    if (sdfg_is_constant(a, &value))
        return sdfg_int(g, value / divisor);
    if (divisor > 0 && a->range.low >= 0)
        return sdfg_floordiv(g, a, b);
    const sdfg_sym *exact = exact_quotient(g, a, divisor);
    return exact ? exact : make(g, SDFG_ATOM_DIV, a, b);
}

const sdfg_sym *sdfg_mod(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    int64_t divisor, value;
    if (!a || !b)
        return NULL;
    if (a->range.low >= 0 && a->range.high < b->range.low)
        return a;
    if (sdfg_is_constant(b, &divisor)) {
        if (!divisor || sdfg_content(a) % divisor == 0)
            return sdfg_int(g, 0);
        if (sdfg_is_constant(a, &value))
            return sdfg_int(g, value % divisor);
    }
    return make(g, SDFG_ATOM_MOD, a, b);
}

/* Whether a <= b shows in their ranges, or in the arguments of a minimum or maximum. */
static bool plainly_at_most(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    const sdfg_sym *gap = sdfg_sub(g, b, a);
    if (gap && gap->range.low >= 0)
        return true;
    const sdfg_atom *left = sdfg_as_atom(a), *right = sdfg_as_atom(b);
    if (left && left->kind == SDFG_ATOM_MIN)
        return plainly_at_most(g, left->args[0], b) || plainly_at_most(g, left->args[1], b);
    if (right && right->kind == SDFG_ATOM_MAX)
        return plainly_at_most(g, a, right->args[0]) || plainly_at_most(g, a, right->args[1]);
    return false;
}

static const sdfg_sym *extreme(sdfg *g, sdfg_atom_kind kind, const sdfg_sym *a, const sdfg_sym *b)
{
    if (!a || !b)
        return NULL;
    if (plainly_at_most(g, a, b))
        return kind == SDFG_ATOM_MIN ? a : b;
    if (plainly_at_most(g, b, a))
        return kind == SDFG_ATOM_MIN ? b : a;
    return make_commutative(g, kind, a, b);
}

const sdfg_sym *sdfg_min(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return extreme(g, SDFG_ATOM_MIN, a, b);
}

const sdfg_sym *sdfg_max(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return extreme(g, SDFG_ATOM_MAX, a, b);
}

const sdfg_sym *sdfg_abs(sdfg *g, const sdfg_sym *a)
{
    return sdfg_max(g, a, sdfg_times(g, a, -1));
}

static const sdfg_sym *drop_wrap(sdfg *g, const sdfg_atom *atom, void *bytes)
{
    bool idle = atom->kind == SDFG_ATOM_WIDE ||
                (atom->kind == SDFG_ATOM_WRAP && sdfg_size(atom->type) >= *(int *)bytes);
    return idle ? sdfg_map_atoms(g, atom->args[0], drop_wrap, bytes) : atom->sym;
}

const sdfg_sym *sdfg_modular(sdfg *g, const sdfg_sym *a, int bytes)
{
    a = sdfg_map_atoms(g, a, drop_wrap, &bytes);
    if (!a)
        return NULL;
    /* The smallest coefficients turn x + 0xffffffff back into x - 1. */
    sdfg_term terms[SDFG_MAX_TERMS];
    int spare = 64 - 8 * bytes;
    for (int i = 0; i < a->count; i++) {
        terms[i] = a->terms[i];
        terms[i].coefficient = (int64_t)((uint64_t)terms[i].coefficient << spare) >> spare;
    }
    return sdfg_sum(g, terms, a->count);
}

const sdfg_sym *sdfg_wrap(sdfg *g, sdfg_scalar type, const sdfg_sym *a)
{
    sdfg_range plain = sdfg_values(type);
    plain.high = plain.high > INT64_MAX ? INT64_MAX : plain.high;
    if (!a || sdfg_within(a->range, plain))
        return a;
    int64_t value;
    a = sdfg_modular(g, a, sdfg_size(type));
    if (!a || sdfg_within(a->range, plain))
        return a;
    if (type != SDFG_U64 && sdfg_is_constant(a, &value))
        return sdfg_int(g, value & (int64_t)plain.high);
    return sdfg_intern_atom(g, (sdfg_atom){.kind = SDFG_ATOM_WRAP, .type = type, .args = {a}});
}

const sdfg_sym *sdfg_widen(sdfg *g, const sdfg_sym *a)
{
    /* With room to negate it and to step it by one. */
    if (a && sdfg_within(a->range, (sdfg_range){INT64_MIN + 2, INT64_MAX - 1}))
        return a;
    return make(g, SDFG_ATOM_WIDE, a, NULL);
}

/* If `a` is a constant plus a multiple of one condition, the test `kind` of it as a condition. */
static const sdfg_sym *test_by_cases(sdfg *g, sdfg_atom_kind kind, const sdfg_sym *a)
{
    int64_t off = sdfg_constant_term(a);
    if (a->count != 1 + (off != 0) || a->terms->degree != 1 ||
        a->terms->atoms[0]->kind < SDFG_ATOM_GE0)
        return NULL;
    sdfg_wide on = (sdfg_wide)off + a->terms->coefficient;
    bool if_off = kind == SDFG_ATOM_GE0 ? off >= 0 : off == 0;
    bool if_on = kind == SDFG_ATOM_GE0 ? on >= 0 : on == 0;
    const sdfg_sym *condition = a->terms->atoms[0]->sym;
    return if_on == if_off ? sdfg_int(g, if_on) : if_on ? condition : sdfg_not(g, condition);
}

const sdfg_sym *sdfg_ge0(sdfg *g, const sdfg_sym *a)
{
    if (!a)
        return NULL;
    if (a->range.low >= 0 || a->range.high < 0)
        return sdfg_int(g, a->range.low >= 0);
    const sdfg_sym *cases = test_by_cases(g, SDFG_ATOM_GE0, a);
    if (cases)
        return cases;
    const sdfg_sym *varying = sdfg_plus(g, a, -sdfg_constant_term(a));
    return make(g, SDFG_ATOM_GE0, sdfg_floordiv(g, a, sdfg_int(g, sdfg_content(varying))), NULL);
}

const sdfg_sym *sdfg_eq0(sdfg *g, const sdfg_sym *a)
{
    if (!a)
        return NULL;
    if (!a->count || a->range.low > 0 || a->range.high < 0)
        return sdfg_int(g, !a->count);
    const sdfg_sym *cases = test_by_cases(g, SDFG_ATOM_EQ0, a);
    if (cases)
        return cases;
    int64_t unit = a->terms->coefficient < 0 ? -sdfg_content(a) : sdfg_content(a);
    return make(g, SDFG_ATOM_EQ0, exact_quotient(g, a, unit), NULL);
}

const sdfg_sym *sdfg_ne0(sdfg *g, const sdfg_sym *a)
{
    const sdfg_atom *atom = sdfg_as_atom(a);
    return atom && atom->kind >= SDFG_ATOM_GE0 ? a : sdfg_not(g, sdfg_eq0(g, a));
}

const sdfg_sym *sdfg_le(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return sdfg_ge0(g, sdfg_sub(g, b, a));
}

const sdfg_sym *sdfg_lt(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return sdfg_ge0(g, sdfg_plus(g, sdfg_sub(g, b, a), -1));
}

const sdfg_sym *sdfg_not(sdfg *g, const sdfg_sym *a)
{
    const sdfg_atom *atom = sdfg_as_atom(a);
    switch (atom ? atom->kind : SDFG_ATOM_SYMBOL) {
    case SDFG_ATOM_GE0: return sdfg_lt(g, atom->args[0], sdfg_int(g, 0));
    case SDFG_ATOM_EQ0: return make(g, SDFG_ATOM_NE0, atom->args[0], NULL);
    case SDFG_ATOM_NE0: return make(g, SDFG_ATOM_EQ0, atom->args[0], NULL);
    case SDFG_ATOM_AND: return sdfg_or(g, sdfg_not(g, atom->args[0]), sdfg_not(g, atom->args[1]));
    case SDFG_ATOM_OR: return sdfg_and(g, sdfg_not(g, atom->args[0]), sdfg_not(g, atom->args[1]));
    default: return sdfg_eq0(g, a);
    }
}

static const sdfg_sym *connect(sdfg *g, sdfg_atom_kind kind, const sdfg_sym *a, const sdfg_sym *b)
{
    int decisive = kind == SDFG_ATOM_OR;
    a = sdfg_ne0(g, a);
    b = sdfg_ne0(g, b);
    if (!a || !b)
        return NULL;
    if (a == b || sdfg_equals(a, decisive) || sdfg_equals(b, !decisive))
        return a;
    if (sdfg_equals(b, decisive) || sdfg_equals(a, !decisive))
        return b;
    return make_commutative(g, kind, a, b);
}

const sdfg_sym *sdfg_and(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return connect(g, SDFG_ATOM_AND, a, b);
}

const sdfg_sym *sdfg_or(sdfg *g, const sdfg_sym *a, const sdfg_sym *b)
{
    return connect(g, SDFG_ATOM_OR, a, b);
}

const sdfg_sym *sdfg_select(sdfg *g, const sdfg_sym *test, const sdfg_sym *a, const sdfg_sym *b)
{
    const sdfg_atom *atom = sdfg_as_atom(test = sdfg_ne0(g, test));
    if (!test || !a || !b)
        return NULL;
    if (!atom || a == b)
        return sdfg_equals(test, 0) ? b : a;
    sdfg_range truth = {0, 1};
    if (sdfg_within(a->range, truth) && sdfg_within(b->range, truth)) {
        if (sdfg_equals(a, 1) || sdfg_equals(b, 0))
            return sdfg_equals(a, 1) ? sdfg_or(g, test, b) : sdfg_and(g, test, a);
        if (sdfg_equals(a, 0) || sdfg_equals(b, 1))
            return sdfg_select(g, sdfg_not(g, test), b, a);
    }
    for (int slack = 0; atom->kind == SDFG_ATOM_GE0 && slack <= 1; slack++) {
        const sdfg_sym *gap = sdfg_plus(g, atom->args[0], slack);
        if (gap && gap == sdfg_sub(g, a, b))
            return sdfg_max(g, a, b);
        if (gap && gap == sdfg_sub(g, b, a))
            return sdfg_min(g, a, b);
    }
    return sdfg_intern_atom(g, (sdfg_atom){.kind = SDFG_ATOM_SELECT, .args = {test, a, b}});
}

const sdfg_sym *sdfg_apply(sdfg *g, const sdfg_atom *shape)
{
    const sdfg_sym *a = shape->args[0], *b = shape->args[1];
    switch (shape->kind) {
    case SDFG_ATOM_SYMBOL: return sdfg_symbol(g, shape->var);
    case SDFG_ATOM_WRAP: return sdfg_wrap(g, shape->type, a);
    case SDFG_ATOM_WIDE: return sdfg_widen(g, a);
    case SDFG_ATOM_DIV: return sdfg_div(g, a, b);
    case SDFG_ATOM_MOD: return sdfg_mod(g, a, b);
    case SDFG_ATOM_FLOORDIV: return sdfg_floordiv(g, a, b);
    case SDFG_ATOM_MIN: return sdfg_min(g, a, b);
    case SDFG_ATOM_MAX: return sdfg_max(g, a, b);
    case SDFG_ATOM_SELECT: return sdfg_select(g, a, b, shape->args[2]);
    case SDFG_ATOM_GE0: return sdfg_ge0(g, a);
    case SDFG_ATOM_EQ0: return sdfg_eq0(g, a);
    case SDFG_ATOM_NE0: return sdfg_ne0(g, a);
    case SDFG_ATOM_AND: return sdfg_and(g, a, b);
    case SDFG_ATOM_OR: return sdfg_or(g, a, b);
    case SDFG_ATOM_COUNT: break;
    }
    return NULL;
}
