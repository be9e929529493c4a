/* Lifting complex numbers, as their two parts. */
#include "plugin/lifter.h"

extern "C" {
#include "passes/library/complex.h"
}

std::vector<tree> lifter::parts_of(tree operand)
{
    tree type = TREE_TYPE(operand);
    if (!COMPLEX_FLOAT_TYPE_P(type))
        return {operand};
    if (TREE_CODE(operand) == COMPLEX_CST)
        return {TREE_REALPART(operand), TREE_IMAGPART(operand)};
    std::vector<tree> &own = parts[operand];
    if (own.empty())
        own = {build1(REALPART_EXPR, TREE_TYPE(type), operand),
               build1(IMAGPART_EXPR, TREE_TYPE(type), operand)};
    return own;
}

void lifter::lift_complex(gassign *stmt)
{
    tree_code code = gimple_assign_rhs_code(stmt);
    tree target = gimple_assign_lhs(stmt), real = TREE_TYPE(TREE_TYPE(target));
    std::vector<tree> a = parts_of(gimple_assign_rhs1(stmt)), b = a;
    if (gimple_assign_rhs2(stmt))
        b = parts_of(gimple_assign_rhs2(stmt));
    sdfg_complex z, w;
    for (int i = 0; i < 2; i++) {
        z.parts[i] = w.parts[i] = sdfg_hold(g, out, name_of(target), value(i ? a.back() : a[0]));
        if (b != a)
            w.parts[i] = value(i ? b.back() : b[0]);
    }
    if (may_fuse(real))
        refuse("GCC may fuse the operations on its complex numbers in ways of its own");
    else if (code == MULT_EXPR)
        z = sdfg_complex_product(g, out, z, w, flag_complex_method == 2 && HONOR_NANS(real));
    else if (code == COMPLEX_EXPR)
        z.parts[1] = w.parts[1];
    else if (code == CONJ_EXPR)
        z.parts[1] = sdfg_unary(g, SDFG_OP_NEG, z.parts[1]);
    else if (code == NEGATE_EXPR || code == PLUS_EXPR || code == MINUS_EXPR)
        for (int i = 0; i < 2; i++)
            z.parts[i] = operation(code, real, a[i], code == NEGATE_EXPR ? nullptr : b[i], nullptr);
    else if (!gimple_assign_single_p(stmt) && !CONVERT_EXPR_CODE_P(code))
        refuse("it divides complex numbers");
    for (int i = 0; i < 2; i++)
        assign(parts_of(target)[i], z.parts[i]);
}
