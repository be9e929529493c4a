#include "passes/normalize/facts.h"

/* Subscripts stay far below this. Long chains of arithmetic on data are not worth following. */
enum { MAX_FACT_WEIGHT = 300 };

sdfg_fact sdfg_fact_of(const sdfg_facts *facts, sdfg_var *var)
{
    sdfg_fact fact = var->id < facts->by_id.count ? facts->by_id.items[var->id] : (sdfg_fact){0};
    if (!fact.plain && var->role != SDFG_MERGE && var->role != SDFG_OUTPUT &&
        !sdfg_is_float(var->type.scalar))
        fact.plain = sdfg_symbol(facts->g, var);
    if (!fact.exact)
        fact.exact = fact.plain;
    return fact;
}

void sdfg_learn(sdfg_facts *facts, const sdfg_var *var, sdfg_fact fact)
{
    while (facts->by_id.count <= var->id)
        SDFG_PUSH(facts->g->arena, facts->by_id, (sdfg_fact){0});
    if (fact.plain && (!fact.plain->computable || fact.plain->weight > MAX_FACT_WEIGHT))
        fact.plain = NULL;
    if (fact.exact && fact.exact->weight > MAX_FACT_WEIGHT)
        fact.exact = NULL;
    facts->by_id.items[var->id] = fact;
}

static const sdfg_sym *resolve_atom(sdfg *g, const sdfg_atom *atom, void *facts)
{
    if (!atom->var)
        return sdfg_map_arguments(g, atom, resolve_atom, facts);
    const sdfg_sym *value = sdfg_fact_of(facts, atom->var).plain;
    bool modular = atom->var->type.scalar == SDFG_U64 || atom->var->type.scalar == SDFG_PTR;
    return modular ? sdfg_wrap(g, SDFG_I64, value) : value;
}

const sdfg_sym *sdfg_resolve(const sdfg_facts *facts, const sdfg_sym *sym)
{
    const sdfg_sym *resolved = sdfg_map_atoms(facts->g, sym, resolve_atom, (void *)facts);
    return resolved ? resolved : sym;
}

/* The value itself, rather than one that is equal modulo 2^64. */
static const sdfg_sym *whole(sdfg *g, sdfg_scalar type, const sdfg_sym *value)
{
    return type == SDFG_U64 ? sdfg_wrap(g, type, value) : value;
}

static const sdfg_sym *wrapped(sdfg *g, sdfg_scalar type, const sdfg_sym *value)
{
    return type == SDFG_U64 || type == SDFG_PTR ? sdfg_modular(g, value, 8)
                                                : sdfg_wrap(g, type, value);
}

/* The result of arithmetic, which in a signed type does not overflow. */
static const sdfg_sym *result(sdfg *g, sdfg_scalar type, const sdfg_sym *value)
{
    return sdfg_is_signed(type) ? value : wrapped(g, type, value);
}

static const sdfg_sym *power_of_two(sdfg *g, const sdfg_sym *exponent)
{
    int64_t count;
    bool known = sdfg_is_constant(exponent, &count) && count >= 0 && count < 62;
    return known ? sdfg_int(g, (int64_t)1 << count) : NULL;
}

static const sdfg_sym *low_bits(sdfg *g, const sdfg_sym *value, const sdfg_sym *mask)
{
    int64_t bits;
    if (!sdfg_is_constant(mask, &bits) || bits < 0 || bits > INT32_MAX || (bits & (bits + 1)))
        return NULL;
    return sdfg_mod(g, sdfg_wrap(g, SDFG_U32, value), sdfg_int(g, bits + 1));
}

static const sdfg_sym *apply(sdfg *g, const sdfg_node *node, const sdfg_sym *const *in)
{
    sdfg_scalar type = node->type.scalar, from = node->inputs[0]->type.scalar;
    const sdfg_sym *a = in[0], *b = in[1];
    bool logic = type == SDFG_BOOL;
    switch (node->op) {
    case SDFG_OP_ADD: return result(g, type, sdfg_add(g, a, b));
    case SDFG_OP_SUB: return result(g, type, sdfg_sub(g, a, b));
    case SDFG_OP_MUL: return result(g, type, sdfg_mul(g, a, b));
    case SDFG_OP_NEG: return result(g, type, sdfg_times(g, a, -1));
    case SDFG_OP_ABS: return sdfg_is_signed(type) && sdfg_size(type) < 8 ? sdfg_abs(g, a) : NULL;
    case SDFG_OP_DIV: return sdfg_div(g, whole(g, type, a), whole(g, type, b));
    case SDFG_OP_MOD: return sdfg_mod(g, whole(g, type, a), whole(g, type, b));
    case SDFG_OP_MIN: return sdfg_min(g, whole(g, type, a), whole(g, type, b));
    case SDFG_OP_MAX: return sdfg_max(g, whole(g, type, a), whole(g, type, b));
    case SDFG_OP_SHL: return wrapped(g, type, sdfg_mul(g, a, power_of_two(g, b)));
    case SDFG_OP_SHR: return sdfg_floordiv(g, whole(g, type, a), power_of_two(g, b));
    case SDFG_OP_AND: return logic ? sdfg_and(g, a, b) : low_bits(g, a, b);
    case SDFG_OP_OR: return logic ? sdfg_or(g, a, b) : NULL;
    case SDFG_OP_NOT:
        return logic ? sdfg_not(g, a) : result(g, type, sdfg_sub(g, sdfg_int(g, -1), a));
    case SDFG_OP_EQ: return sdfg_eq0(g, sdfg_wrap(g, SDFG_I64, sdfg_sub(g, a, b)));
    case SDFG_OP_NE: return sdfg_ne0(g, sdfg_wrap(g, SDFG_I64, sdfg_sub(g, a, b)));
    case SDFG_OP_LT:
    case SDFG_OP_LE: {
        const sdfg_sym *gap = sdfg_sub(g, whole(g, from, b), whole(g, from, a));
        gap = sdfg_plus(g, gap, node->op == SDFG_OP_LT ? -1 : 0);
        return sdfg_ge0(g, sdfg_size(from) == 8 ? sdfg_widen(g, gap) : gap);
    }
    case SDFG_OP_BLEND:
    case SDFG_OP_CHOOSE: return sdfg_select(g, a, b, in[2]);
    case SDFG_OP_CAST:
        return from != SDFG_PTR && sdfg_within(sdfg_values(from), sdfg_values(type))
                   ? a
                   : wrapped(g, type, a);
    default: return NULL;
    }
}

/* a < b or a <= b as u64, in terms of their bits as i64. Only values of one sign are subtracted. */
static const sdfg_sym *compare_unsigned(sdfg *g, const sdfg_sym *a, const sdfg_sym *b, bool strict)
{
    a = sdfg_wrap(g, SDFG_I64, a);
    b = sdfg_wrap(g, SDFG_I64, b);
    const sdfg_sym *small = sdfg_ge0(g, a), *below = (strict ? sdfg_lt : sdfg_le)(g, a, b);
    return sdfg_select(g, sdfg_ge0(g, b), sdfg_and(g, small, below), sdfg_or(g, small, below));
}

sdfg_fact sdfg_evaluate(const sdfg_facts *facts, const sdfg_node *node)
{
    sdfg *g = facts->g;
    const sdfg_sym *exact[3] = {0}, *plain[3] = {0};
    if (sdfg_is_float(node->type.scalar))
        return (sdfg_fact){0};
    if (node->kind == SDFG_READ)
        return sdfg_fact_of(facts, node->var);
    if (node->kind == SDFG_CONSTANT || node->kind == SDFG_SYMBOLIC) {
        const sdfg_sym *value =
            node->sym ? sdfg_resolve(facts, node->sym) : sdfg_int(g, (int64_t)node->bits);
        if (node->type.scalar == SDFG_U64 || node->type.scalar == SDFG_PTR)
            value = sdfg_modular(g, value, 8);
        return (sdfg_fact){value, value};
    }
    if (node->kind != SDFG_TASKLET || node->arity > 3)
        return (sdfg_fact){0};
    bool same = true;
    for (int i = 0; i < node->arity; i++) {
        sdfg_fact input = sdfg_evaluate(facts, node->inputs[i]);
        if (!input.exact)
            return input;
        exact[i] = input.exact;
        plain[i] = input.plain;
        same &= input.exact == input.plain;
    }
    sdfg_fact fact = {.exact = apply(g, node, exact)};
    fact.plain = same ? fact.exact : apply(g, node, plain);
    if (fact.plain && !fact.plain->computable && node->inputs[0]->type.scalar == SDFG_U64 &&
        (node->op == SDFG_OP_LT || node->op == SDFG_OP_LE))
        fact.plain = compare_unsigned(g, plain[0], plain[1], node->op == SDFG_OP_LT);
    if (fact.plain && !fact.plain->computable)
        fact.plain = NULL;
    return fact;
}
