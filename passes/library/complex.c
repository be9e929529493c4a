#include "passes/library/complex.h"

static const sdfg_node *infinity(sdfg *g, sdfg_type type)
{
    return sdfg_constant(g, type, type.scalar == SDFG_F32 ? 0x7f800000 : 0x7ff0000000000000);
}

static const sdfg_node *is_infinite(sdfg *g, const sdfg_node *x)
{
    return sdfg_binary(g, SDFG_OP_EQ, sdfg_unary(g, SDFG_OP_ABS, x), infinity(g, x->type));
}

static const sdfg_node *is_nan(sdfg *g, const sdfg_node *x)
{
    return sdfg_binary(g, SDFG_OP_NE, x, x);
}

static const sdfg_node *has_infinity(sdfg *g, sdfg_complex z)
{
    return sdfg_binary(g, SDFG_OP_OR, is_infinite(g, z.parts[0]), is_infinite(g, z.parts[1]));
}

/* The two products that make each part. */
static void multiply(sdfg *g, sdfg_stmt *out, sdfg_complex z, sdfg_complex w, sdfg_complex terms[2])
{
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < 2; i++)
            terms[part].parts[i] = sdfg_hold(
                g, out, "product", sdfg_binary(g, SDFG_OP_MUL, z.parts[i], w.parts[i ^ part]));
}

static const sdfg_node *combine(sdfg *g, const sdfg_complex terms[2], int part)
{
    return sdfg_binary(g, part ? SDFG_OP_ADD : SDFG_OP_SUB, terms[part].parts[0],
                       terms[part].parts[1]);
}

/* An infinite number keeps only its direction, and any other loses its NaNs. */
static sdfg_complex direction(sdfg *g, sdfg_stmt *out, sdfg_complex z)
{
    const sdfg_node *infinite = sdfg_hold(g, out, "infinite", has_infinity(g, z));
    for (int part = 0; part < 2; part++) {
        const sdfg_node *x = z.parts[part], *zero = sdfg_number(g, x->type, 0);
        const sdfg_node *sign =
            sdfg_ternary(g, SDFG_OP_BLEND, sdfg_binary(g, SDFG_OP_EQ, x, infinity(g, x->type)),
                         sdfg_number(g, x->type, 1), sdfg_number(g, x->type, -1));
        const sdfg_node *unit = sdfg_ternary(g, SDFG_OP_BLEND, is_infinite(g, x), sign, zero);
        const sdfg_node *number = sdfg_ternary(g, SDFG_OP_BLEND, is_nan(g, x), zero, x);
        z.parts[part] =
            sdfg_hold(g, out, "direction", sdfg_ternary(g, SDFG_OP_BLEND, infinite, unit, number));
    }
    return z;
}

sdfg_complex sdfg_complex_product(sdfg *g, sdfg_stmt *out, sdfg_complex z, sdfg_complex w,
                                  bool keeps_infinities)
{
    sdfg_complex terms[2], result;
    multiply(g, out, z, w, terms);
    for (int part = 0; part < 2; part++) {
        sdfg_var *var = sdfg_new_var(g, "product", z.parts[0]->type, SDFG_MERGE);
        sdfg_append(out, sdfg_assign(g, var, combine(g, terms, part)));
        result.parts[part] = sdfg_read(g, var);
    }
    if (!keeps_infinities)
        return result;

    const sdfg_node *lost =
        sdfg_binary(g, SDFG_OP_AND, is_nan(g, result.parts[0]), is_nan(g, result.parts[1]));
    const sdfg_node *infinite = sdfg_binary(
        g, SDFG_OP_OR, sdfg_binary(g, SDFG_OP_OR, has_infinity(g, z), has_infinity(g, w)),
        sdfg_binary(g, SDFG_OP_OR, has_infinity(g, terms[0]), has_infinity(g, terms[1])));
    out = sdfg_append(sdfg_append(out, sdfg_if(g, lost))->first, sdfg_if(g, infinite))->first;
    z = direction(g, out, z);
    multiply(g, out, z, direction(g, out, w), terms);
    for (int part = 0; part < 2; part++) {
        sdfg_var *var = result.parts[part]->var;
        sdfg_append(out, sdfg_assign(g, var,
                                     sdfg_binary(g, SDFG_OP_MUL, infinity(g, var->type),
                                                 combine(g, terms, part))));
    }
    return result;
}
